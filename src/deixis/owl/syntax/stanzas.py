"""Split an OBO file into stanzas, clauses and words."""

import re
from collections.abc import Iterator, Mapping, Set
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from deixis.formats.source import Source
from deixis.system.files import NOT_UTF8

Clause = tuple[str, str, int]  # tag, value, line

_BLOCK_BYTES = 1 << 18
_TAG = re.compile(r"[\w.-]+")
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_VALUE = re.compile(rf'((?:{_QUOTED}|[^\\!{{]|\\.)*+)((?:\{{(?:[^"}}]|{_QUOTED})*+\}}\s*)*+)(?:!.*)?')
_WORD = re.compile(rf"{_QUOTED}|(?:[^\s\\]|\\.)++")
_QUALIFIER = re.compile(rf'([^\s=,"{{}}]++)\s*=\s*({_QUOTED}|[^\s,}}]+)')
_NAME = re.compile(r"((?:[^\\]|\\.)*?)(?:\s*+\{\s*[^\s=,{}]+\s*=.*\}(?:\s*+!.*)?|\s++!.*)")
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_ESCAPED = str.maketrans(
    {mark: f"\\{mark}" for mark in '\\!{}"'} | {blank: f"\\{key}" for key, blank in _ESCAPES.items()}
)


class Stanza(NamedTuple):
    kind: str
    line: int
    clauses: list[Clause]


def read_stanzas(source: Source, wanted: Mapping[str, Set[str]]) -> list[Stanza]:
    """The header, then each stanza with those of its clauses whose tags are wanted in its kind."""
    stanzas = [Stanza("header", 1, [])]
    clauses = stanzas[0].clauses
    unwanted: dict[str, set[str]] = {kind: set() for kind in wanted}  # the tags that were met so far
    keep: Set[str] = set()
    skip: set[str] = set()
    for number, line in enumerate(chain.from_iterable(_lines(source)), 1):
        tag, colon, value = line.partition(":")
        if (tag in skip and colon) or not line:
            continue
        if tag in keep and colon:
            clauses.append((tag, value, number))
        elif (kind := _heading(line)) in wanted:
            clauses, keep, skip = [], wanted[kind], unwanted[kind]
            stanzas.append(Stanza(kind, number, clauses))
        elif colon and _TAG.fullmatch(tag := tag.strip()):
            if tag in keep or len(stanzas) == 1:
                clauses.append((tag, value, number))
            else:
                skip.add(tag)
        elif line.strip() and not line.lstrip().startswith("!"):
            expected = "`tag: value`, [Term], [Typedef] or [Instance]"
            raise source.error(f"expected {expected}, but found {line[:80]!r}", number)
    return stanzas


def _lines(source: Source) -> Iterator[list[str]]:
    count = 0
    for block in source.blocks(_BLOCK_BYTES):
        try:
            text = block.decode()
        except UnicodeDecodeError as error:
            line = count + block.count(b"\n", 0, error.start) + 1
            raise source.error(NOT_UTF8, line) from None
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        lines = text.removesuffix("\n").split("\n")
        count += len(lines)
        yield lines


@lru_cache(16)
def _heading(line: str) -> str:
    text = line.partition("!")[0].strip()
    return text[1:-1] if text[:1] == "[" and text[-1] == "]" else ""


def split_value(value: str) -> tuple[list[str], dict[str, str]]:
    """The words of a value and its qualifiers, without its comment. A quoted text is one word, with its quotes."""
    text = value.partition("!")[0]
    if "{" not in text and "\\" not in text and '"' not in text:
        return text.split(), {}
    if not (found := _VALUE.fullmatch(value)):
        raise ValueError(f"cannot read {value.strip()[:80]!r}: is a brace or a quotation mark missing?")
    qualifiers = {
        key: unescaped(text.removeprefix('"').removesuffix('"')) for key, text in _QUALIFIER.findall(found[2])
    }
    return list(map(unescaped, _WORD.findall(found[1]))), qualifiers


def free_text(value: str) -> str:
    """A value such as a name. People leave its braces and exclamation marks unescaped."""
    value = value.strip()
    if ("!" in value or value.endswith("}")) and (found := _NAME.fullmatch(value)):
        value = found[1]
    return unescaped(value) if "\\" in value else value


def unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text) if "\\" in text else text


def escaped(text: str) -> str:
    return text.translate(_ESCAPED)
