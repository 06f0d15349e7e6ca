"""Input that names its faults, and output that appears whole or not at all."""

import os
import re
import shutil
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from deixis.errors import InputError, OutputError, UsageError
from deixis.system.compression import KINDS, packing, unpacked

PathLike = str | os.PathLike[str]
NOT_UTF8 = "not UTF-8 text. Save the file as UTF-8."
STDIN = Path("-")
_DESCRIPTOR = re.compile(r"/(?:dev|proc/(?P<process>\d+)(?:/task/\d+)?)/fd/(?P<number>\d+)")


def compression(name: PathLike) -> str | None:
    """`gz` for `data.ttl.GZ`."""
    kind = Path(name).suffix.lower().removeprefix(".")
    return kind if kind in KINDS else None


def unpacked_name(name: PathLike) -> Path:
    return Path(name).with_suffix("") if compression(name) else Path(name)


def extension(name: PathLike) -> str:
    """`ttl` for `data.TTL.gz`."""
    return unpacked_name(name).suffix.lower().removeprefix(".")


@contextmanager
def reading(path: Path, packed_as: str | None = None) -> Iterator[BinaryIO]:
    """`packed_as` is the compression of a file whose name does not tell it."""
    try:
        if hasattr(signal, "siginterrupt") and not path.is_file():
            signal.siginterrupt(signal.SIGINT, True)  # importing polars stops Ctrl-C from ending a wait on a pipe
        with open(0, "rb", closefd=False) if path == STDIN else path.open("rb") as stream:
            yield unpacked(stream, kind) if (kind := compression(path) or packed_as) else stream
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None


def decode(data: bytes, name: PathLike) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}:{line}: {NOT_UTF8}") from None


def read_text(path: Path) -> str:
    with reading(path) as stream:
        return decode(stream.read(), path)


@contextmanager
def _output_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from None


def _beside(path: Path, purpose: str) -> Path:
    return path.with_name(f".{path.name[:100]}.{os.urandom(4).hex()}.{purpose}")


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Write to a temporary file, which replaces `path` only if the block succeeds."""
    kind = compression(path)
    with (
        _output_faults(path),
        _open_in_place(path) or _replacing(path) as stream,
        packing(stream, kind, path.stem) if kind else nullcontext(stream) as packed,
    ):
        yield packed


def _follow(path: Path) -> Path:
    """Where the symbolic links lead, but no further than a file descriptor."""
    with suppress(FileNotFoundError):
        path.stat()  # raises for a loop
    while (path := path.parent.resolve() / path.name).is_symlink() and not _DESCRIPTOR.fullmatch(str(path)):
        path = path.parent / path.readlink()
    return path


def _open_in_place(path: Path) -> BinaryIO | None:
    """A device or a pipe must not be replaced, nor must the file behind `/dev/stdout`, which may be a log."""
    descriptor = _DESCRIPTOR.fullmatch(str(_follow(path)))
    if descriptor and descriptor["process"] in (None, str(os.getpid())):
        sys.stdout.flush()
        return open(int(descriptor["number"]), "wb", closefd=False)
    return path.open("ab") if descriptor or (path.exists() and not path.is_file()) else None


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    final = _follow(path)
    partial = _beside(final, "partial")
    try:
        with partial.open("xb") as stream:
            if final.exists():
                shutil.copymode(final, partial)
            yield stream
        partial.replace(final)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with writing(path) as stream:
        stream.write(data)


def make_folder(path: Path) -> None:
    with _output_faults(path):
        path.mkdir(parents=True, exist_ok=True)


def write_folder(folder: Path, contents: dict[str, bytes]) -> None:
    """Write all the files aside, then move them in, so that a full disk leaves the old ones as they were."""
    make_folder(folder)
    partials = {name: _beside(folder / name, "partial") for name in contents}
    with _output_faults(folder):
        try:
            for name, partial in partials.items():
                partial.write_bytes(contents[name])
            for name, partial in partials.items():
                partial.replace(folder / name)
        finally:
            for partial in partials.values():
                partial.unlink(missing_ok=True)


def check_output(output: Path, inputs: Iterable[PathLike]) -> None:
    """Refuse, before any work is done, an output file that is an input or that has nowhere to go."""
    with _output_faults(output):
        folder = _follow(output).parent
        if output.is_dir():
            raise OutputError(f"cannot write {output}: it is a folder")
        if not folder.is_dir():
            raise OutputError(f"cannot write {output}: there is no folder {folder}")
    if output.is_file() and any(_is_same_file(output, Path(path)) for path in inputs):
        raise UsageError(f"{output} is also an input. Choose another name for the output.")


def _is_same_file(output: Path, source: Path) -> bool:
    try:
        return os.path.samestat(output.stat(), os.fstat(0) if source == STDIN else source.stat())
    except OSError:
        return False
