"""Input that names its faults, and output that appears whole or not at all."""

import gzip
import os
import shutil
import signal
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from deixis.errors import InputError, OutputError, UsageError

PathLike = str | os.PathLike[str]
STDIN = Path("-")


def extension(name: PathLike) -> str:
    """`ttl` for `data.TTL.gz`."""
    return Path(Path(name).name.lower().removesuffix(".gz")).suffix.removeprefix(".")


def is_gzip(name: PathLike) -> bool:
    return str(name).lower().endswith(".gz")


@contextmanager
def reading(path: Path, *, compressed: bool = False) -> Iterator[BinaryIO]:
    if hasattr(signal, "siginterrupt") and not path.is_file():
        signal.siginterrupt(signal.SIGINT, True)  # importing polars stops Ctrl-C from ending a wait on a pipe
    try:
        with open(sys.stdin.fileno(), "rb", closefd=False) if path == STDIN else path.open("rb") as stream:
            yield cast(BinaryIO, gzip.GzipFile(fileobj=stream)) if compressed or is_gzip(path) else stream
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: the gzip stream is cut short or damaged ({error})") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None


def decode(data: bytes, name: PathLike) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}:{line}: not UTF-8 text. Save the file as UTF-8.") from None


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
    with _output_faults(path):
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            with path.open("wb") as stream:
                yield stream
            return
        final = path.resolve()
        partial = _beside(final, "partial")
        try:
            with partial.open("xb") as stream:
                if final.exists():
                    shutil.copymode(final, partial)
                if is_gzip(path):
                    with gzip.GzipFile("", "wb", compresslevel=3, fileobj=stream, mtime=0) as packed:
                        yield cast(BinaryIO, packed)
                else:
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
    if output.is_dir():
        raise OutputError(f"cannot write {output}: it is a folder")
    if not output.parent.is_dir():
        raise OutputError(f"cannot write {output}: there is no folder {output.parent}")
    if output.is_file() and any(Path(path).is_file() and output.samefile(path) for path in inputs):
        raise UsageError(f"{output} is also an input. Choose another name for the output.")
