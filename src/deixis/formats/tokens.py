"""The tokens of Turtle and its kin, found by polars. Each distinct token is stored once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from deixis.formats import pieces
from deixis.formats.graph import number
from deixis.formats.terms import IRI, NUMBER, STRING, TAG
from deixis.logic.knowledge import Rows
from deixis.system.files import NOT_UTF8

# Names end where the grammar ends them, but may have any letter here: `read_term` judges those.
_START = r"A-Za-z0-9_\x{80}-\x{10FFFF}"
_LETTER = rf"[{_START}-]"
_LABEL = rf"{_LETTER}(?:\.*{_LETTER})*"
_NAME = rf"(?:{_LABEL})?:(?:(?:[{_START}:%]|\\.)(?:\.*(?:[{_START}:%-]|\\.))*)?"
_LONG_STRINGS = "|".join(rf"{q}(?s:[^\\]|\\.)*?(?:{q}|\z)" for q in ('"""', "'''"))
_STRINGS = f"{_LONG_STRINGS}|{STRING}|" + STRING.replace('"', "'")
_SHARED = rf"#[^\r\n]*|{IRI}|_:{_LABEL}"
# A tag or a datatype is part of its literal only if it touches it, so no token of Turtle holds white space of its own.
_LITERAL = rf"(?:{_STRINGS})(?:{TAG}|\^\^(?:{IRI}|{_NAME}))?"
_TURTLE = rf"{_SHARED}|{_LITERAL}|{NUMBER}|{_NAME}|{_LETTER}+|[.,;\[\](){{}}]|{TAG}|\^\^"
_REST_OF_LINE = r"[^ \t\r\n][^\r\n]*"  # what is no token

LINES = rf"{_SHARED}|{STRING}(?:[ \t]*(?:{TAG}|\^\^[ \t]*{IRI}))?|\.|\r\n|[\r\n]|{_REST_OF_LINE}"
TURTLE = rf"{_TURTLE}|{_REST_OF_LINE}"
N3 = rf"<=\B|{_TURTLE}|\?{_LETTER}+|=>?|[!^]|{_REST_OF_LINE}"

# A token's kind is one character: I for an IRI or any other word, B for a blank node, L for a literal, T for the ^^
# before a datatype, or itself.
_BY_FIRST_CHARACTER = dict.fromkeys("\"'+-.0123456789", "L") | {"_": "B", "\r": "\n"} | {c: c for c in "\n#@?=!^"}
_BY_TEXT = {"true": "L", "false": "L", "<=": "=", "^^": "T"} | {c: c for c in "a.,;[](){}"}


class BrokenTextError(Exception):
    """`line` counts from the start of the text at hand."""

    def __init__(self, message: str, line: int) -> None:
        self.message, self.line = message, line


def count_lines(text: bytes) -> int:
    """Faster than `bytes.count`, and other threads can run."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


def _as_text(block: bytes) -> pl.Series:
    """A series of one string."""
    try:
        return pl.Series("term", [block], pl.Binary).cast(pl.String)
    except pl.exceptions.PolarsError:
        valid = block.decode(errors="surrogateescape").encode(errors="replace")
        wrong = int(np.argmax(np.frombuffer(valid, np.uint8) != np.frombuffer(block, np.uint8)))
        raise BrokenTextError(NOT_UTF8, block.count(b"\n", 0, wrong) + 1) from None


def _by_pieces(text: bytes) -> tuple[Rows, pl.Series] | None:
    """Search only the distinct pieces of the text."""
    if not (found := pieces.cut(text, turtle=True)):
        return None
    places, distinct = found
    lists = distinct.str.extract_all(TURTLE)
    ids, table = number(lists.explode(empty_as_null=False))
    sizes = lists.list.len().to_numpy().astype(np.int32)
    counts = sizes[places]
    shifts = np.cumsum(sizes, dtype=np.int32)[places] - np.cumsum(counts, dtype=np.int32)
    return ids[np.repeat(shifts, counts) + np.arange(counts.sum(), dtype=np.int32)], table


@dataclass
class Tokens:
    text: bytes
    table: pl.Series  # the distinct tokens
    ids: Rows  # each token's place in the table, without the comments
    kinds: bytes
    _with_comments: Rows

    @classmethod
    def of(cls, text: bytes, pattern: str) -> "Tokens":
        ids, table = (pattern == TURTLE and _by_pieces(text)) or number(
            _as_text(text).str.extract_all(pattern).explode(empty_as_null=False)
        )
        kinds = table.str.head(1).replace_strict(_BY_FIRST_CHARACTER, default="I", return_dtype=pl.String)
        kinds = table.replace_strict(_BY_TEXT, default=kinds, return_dtype=pl.String)
        each = np.frombuffer(kinds.str.join("").item().encode(), np.uint8)[ids]
        kept = each != ord("#")
        return cls(text, table, ids[kept], each[kept].tobytes(), ids)

    @cached_property
    def words(self) -> list[str]:
        return self.table.to_list()

    def word(self, index: int) -> str:
        return self.words[self.ids[index]] if index < len(self.ids) else ""

    def offset(self, index: int) -> int:
        """Where a token starts in the text; past the last token, where that one starts. This is slow."""
        words = [word.encode() for word in self.words]
        start = end = 0
        for word in map(words.__getitem__, self._with_comments.tolist()):
            found = self.text.index(word, end)
            end = found + len(word)
            if not word.startswith(b"#"):
                start, index = found, index - 1
                if index < 0:
                    break
        return start

    def line(self, index: int) -> int:
        return len((self.text[: self.offset(index)] + b".").splitlines())
