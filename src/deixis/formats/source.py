"""An open input file, with its syntax and its base IRI."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from deixis.errors import InputError
from deixis.formats import syntaxes
from deixis.formats.syntaxes import Syntax
from deixis.system import files

_OPENING_BYTES = 1 << 16


@dataclass
class Source:
    path: Path
    syntax: Syntax
    base: str
    _unread: bytes
    _stream: BinaryIO

    def read(self, size: int = -1) -> bytes:
        if size < 0:
            data, self._unread = self._unread + self._stream.read(), b""
            return data
        data, self._unread = self._unread[:size], self._unread[size:]
        return data or self._stream.read(size)

    def blocks(self, size: int) -> Iterator[bytes]:
        """Whole lines, about `size` bytes at a time."""
        opening, self._unread = self._unread, b""
        while block := b"".join((opening, self._stream.read(size), self._stream.readline())):
            yield block
            opening = b""

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"{self.path}:{line}: {message}" if line else f"{self.path}: {message}")


@contextmanager
def open_source(path: files.PathLike, format: str | None = None, base: str | None = None) -> Iterator[Source]:
    """`format` is for standard input and for files whose extension does not name a syntax."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Name the files in it.")
    syntax = syntaxes.named(path, None if files.extension(path) in syntaxes.NAMES else format)
    with files.reading(path, compressed=path == files.STDIN and files.is_gzip(format or "")) as stream:
        opening = stream.read(_OPENING_BYTES).removeprefix(codecs.BOM_UTF8)
        syntaxes.refuse_html(path, opening)
        syntax = syntax or syntaxes.recognise(path, opening)
        if syntax not in (Syntax.RDF_XML, Syntax.OWL_XML) and opening.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise InputError(f"{path}:1: this is UTF-16, which only XML may be. Save the file as UTF-8.")
        if opening.startswith(b"\x1f\x8b"):
            raise InputError(f"{path}: this is gzipped, so its name (or --format) must end in .gz.")
        # A compressed file has the relative IRIs of the file that it holds.
        location = path.with_suffix("") if files.is_gzip(path) else path
        yield Source(path, syntax, base or location.absolute().as_uri(), opening, stream)
