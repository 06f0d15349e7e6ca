"""Terms as people write them: with prefixes."""

import re
from collections.abc import Mapping

import pyoxigraph as ox

from deixis.errors import UsageError
from deixis.logic.statements import Statement
from deixis.logic.vocabulary import PREFIXES

_TERM = re.compile(r'"(?:[^"\\]|\\.)*"\S*|\S+')


def shorten(term: str, prefixes: Mapping[str, str]) -> str:
    if term.startswith("<"):
        for name, namespace in sorted({**PREFIXES, **prefixes}.items(), key=lambda pair: -len(pair[1])):
            local = term[1 + len(namespace) : -1]
            if term.startswith(namespace, 1) and re.fullmatch(r"\w([\w.-]*[\w-])?", local):
                return f"{name}:{local}"
    return term


def show_triple(triple: Statement, prefixes: Mapping[str, str]) -> str:
    return " ".join(shorten(term, prefixes) for term in triple)


def parse_term(text: str, prefixes: Mapping[str, str]) -> str:
    """The N-Triples form of a term written as in Turtle, or of a bare IRI."""
    known = {**PREFIXES, **prefixes}
    if text.startswith("_:"):
        return text
    if text == "a":
        text = "rdf:type"
    if not text.startswith('"') and (name := re.fullmatch(r"([\w.-]*):(?!//)(.*)", text)) and name[1] in known:
        text = f"<{known[name[1]]}{name[2]}>"
    elif re.match(r"[A-Za-z][\w+.-]*://|urn:|mailto:", text):
        text = f"<{text}>"
    elif (datatype := re.fullmatch(r'(".*")\^\^([^<"][^"]*)', text)) is not None:
        text = f"{datatype[1]}^^{parse_term(datatype[2], known)}"
    try:
        (quad,) = ox.parse(f"<a:s> <a:p> {text} .", ox.RdfFormat.TURTLE)
    except (SyntaxError, ValueError):
        raise UsageError(
            f"cannot read {text!r} as a term. Write a full IRI, or use one of the prefixes {', '.join(sorted(known))}."
        ) from None
    return str(quad.object)


def parse_triple(text: str, prefixes: Mapping[str, str]) -> Statement:
    terms = _TERM.findall(text.strip().removesuffix(" ."))
    if len(terms) != 3:
        raise UsageError(f'expected three terms, as in "ex:rex rdf:type ex:Animal", but got {text!r}')
    return tuple(parse_term(term, prefixes) for term in terms)
