"""Terms as rdflib and pyoxigraph objects, to N-Triples text and back."""

import sys
from collections.abc import Iterable
from typing import Any

import pyoxigraph as ox

from deixis.errors import InputError, UsageError
from deixis.formats.names import parse_term
from deixis.logic.statements import Statement
from deixis.logic.vocabulary import XSD

_OXIGRAPH_TERMS = (ox.NamedNode, ox.BlankNode, ox.Literal)


def is_rdflib(thing: object, kind: str) -> bool:
    """Without importing rdflib: whoever has one of its objects has done that."""
    return "rdflib" in sys.modules and isinstance(thing, getattr(sys.modules["rdflib"], kind))


def to_oxigraph(text: str) -> Any:
    (quad,) = ox.parse(f"<a:s> <a:p> {text} .", ox.RdfFormat.N_TRIPLES, lenient=True)
    return quad.object


def to_rdflib(text: str) -> Any:
    import rdflib

    term = to_oxigraph(text)
    if isinstance(term, ox.Literal):
        datatype = None if text.endswith('"') or term.language else term.datatype.value
        return rdflib.Literal(term.value, term.language, datatype, normalize=False)
    return rdflib.BNode(term.value) if isinstance(term, ox.BlankNode) else rdflib.URIRef(term.value)


def rdflib_text(term: Any) -> str:
    """An IRI or a literal, in canonical N-Triples. Raises `ValueError` if it is not valid."""
    if not is_rdflib(term, "Literal"):
        return str(ox.NamedNode(str(term)))
    datatype = ox.NamedNode(str(term.datatype)) if term.datatype else None
    return str(ox.Literal(str(term), language=term.language, datatype=datatype))


class CallerTerms:
    """Remembers the caller's objects, so that results hold the very blank nodes and literals that came in."""

    def __init__(self, prefixes: dict[str, str]) -> None:
        self.prefixes = prefixes
        self._texts: dict[Any, str] = {}
        self._objects: dict[str, Any] = {}

    def triples(self, source: Iterable[Any]) -> list[Statement]:
        texts = self._texts
        triples = []
        for item in source:
            terms = () if isinstance(item, str) or not isinstance(item, Iterable) else tuple(item)
            if len(terms) not in (3, 4):
                raise InputError(f"expected a triple of terms, but got {item!r}")
            triples.append(tuple([texts.get(term) or self._learn(term) for term in terms[:3]]))
        return triples

    def text(self, term: Any) -> str:
        if term in self._texts:
            return self._texts[term]
        try:
            if isinstance(term, _OXIGRAPH_TERMS):
                return str(term)
            if is_rdflib(term, "BNode"):
                return "_:r" + str(term).encode().hex()  # rdflib allows labels that N-Triples does not
            if is_rdflib(term, "URIRef") or is_rdflib(term, "Literal"):
                return rdflib_text(term)
            if type(term) is str:
                return parse_term(term, self.prefixes)
        except (ValueError, UsageError) as error:
            raise InputError(f"{term!r} is not a valid RDF term: {error}") from None
        raise InputError(f"{term!r} is not an RDF term: use rdflib's, pyoxigraph's or N-Triples text")

    def own(self, text: str) -> Any:
        """The caller's object for a term; for a new term, one of the kind that the caller uses."""
        if text not in self._objects:
            sample = next(iter(self._texts), "")
            convert = str if type(sample) is str else to_oxigraph if isinstance(sample, _OXIGRAPH_TERMS) else to_rdflib
            self._objects[text] = convert(text)
        return self._objects[text]

    def rdflib(self, text: str) -> Any:
        known = self._objects.get(text)
        return known if isinstance(known, str) and type(known) is not str else to_rdflib(text)

    def _learn(self, term: Any) -> str:
        text = self.text(term)
        if is_rdflib(term, "Literal") and is_rdflib(self._objects.get(text), "Literal") and text.endswith('"'):
            text += f"^^<{XSD}string>"  # one term in RDF, but rdflib keeps "a" and "a"^^xsd:string apart
        self._texts[term] = text
        self._objects.setdefault(text, text if type(term) is str else term)
        return text
