"""Split N-Triples into ids with polars, and leave all judgement of syntax to pyoxigraph.

A block is taken at face value only if each of its distinct terms is already in canonical form. Otherwise pyoxigraph
rewrites it, or says what is wrong with it.
"""

from collections.abc import Iterable

import numpy as np
import polars as pl
import pyoxigraph as ox
from numpy.typing import NDArray

from deixis.formats.graph import COLUMNS, Graph, Terms
from deixis.logic.statements import PREDICATE

# Terms that are plainly valid and canonical. Any others take a round trip through pyoxigraph.
_PATH = r"(?:[A-Za-z0-9._~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*"
_PLAIN = rf"""^(?:<https?://[A-Za-z0-9.-]+(?:/{_PATH})?(?:#{_PATH})?>|"[ !#-\[\]-~]*"(?:@[a-z]{{2}})?)$"""
_OBJECT_BEFORE_GRAPH = r'^("(?:[^"\\]|\\.)*"\S*|\S+)'


def _split(text: bytes, *, quads: bool = False) -> Graph | None:
    interned = pl.Categorical(pl.Categories.random())
    subject, predicate, rest = map(pl.col, COLUMNS)
    value = rest.str.strip_suffix(" .")
    if quads:
        value = value.str.extract(_OBJECT_BEFORE_GRAPH)
    frame = (
        pl.scan_lines(text)
        .filter((pl.col("line") != "") & ~pl.col("line").str.starts_with("#"))
        .select(pl.col("line").str.splitn(" ", 3).struct.rename_fields(COLUMNS).struct.unnest())
        .select(subject, predicate, pl.when(rest.str.ends_with(" .")).then(value))
        .cast(interned)
        .collect(engine="streaming")
    )
    if any(column.has_nulls() for column in frame):
        return None
    rows = frame.select(pl.all().to_physical()).to_numpy(order="c").astype(np.int32)
    ids = pl.int_range(rows.max(initial=-1) + 1, dtype=pl.UInt32, eager=True).alias("term")
    return Graph(rows, Terms(ids.cat.to(interned).cast(pl.String)))


def _survive_round_trip(terms: pl.Series) -> bool:
    text = ("<a:s> <a:p> " + terms + " .\n").str.join("").item().encode()
    try:
        return ox.serialize(ox.parse(text, ox.RdfFormat.N_TRIPLES), format=ox.RdfFormat.N_TRIPLES) == text
    except SyntaxError:
        return False


def well_formed(terms: Terms) -> NDArray[np.bool_]:
    """For each term, whether it is valid and canonical."""
    good = terms.column.str.contains(_PLAIN).to_numpy(writable=True)
    doubtful = [np.flatnonzero(~good)]
    while doubtful:
        ids = doubtful.pop()
        if _survive_round_trip(terms.column.gather(ids)):
            good[ids] = True
        elif len(ids) > 1:
            doubtful += np.array_split(ids, 2)
    return good


def _is_canonical(graph: Graph) -> bool:
    column = graph.terms.column
    if not _survive_round_trip(column.filter(~column.str.contains(_PLAIN))):
        return False
    literal, iri = graph.terms.starting('"'), graph.terms.starting("<")
    misplaced = literal[graph.rows[:, 0]].any() or not iri[graph.rows[:, PREDICATE]].all()
    return not misplaced and not graph.terms.starting("<<").any()


def from_quads(quads: Iterable[ox.Quad]) -> Graph:
    """The general path: whatever pyoxigraph parsed, with its named graphs merged."""
    text = ox.serialize(quads, format=ox.RdfFormat.N_QUADS)
    graph = _split(text, quads=True) if text else Graph.of([])
    assert graph
    if graph.terms.starting("<<").any():
        raise SyntaxError("triple terms (RDF 1.2) are not supported")
    return graph


def from_lines(text: bytes, syntax: ox.RdfFormat) -> Graph:
    """Raises `SyntaxError`, with a line number that counts from the start of `text`."""
    # polars would take some first bytes for compression, and a lone CR would end a comment.
    if syntax == ox.RdfFormat.N_TRIPLES and text.startswith((b"<", b"_", b"#")) and not _has_lone_return(text):
        try:
            graph = _split(text)
        except pl.exceptions.ComputeError:  # not UTF-8
            graph = None
        if graph and _is_canonical(graph):
            return graph
    return from_quads(ox.parse(text, syntax))


def _has_lone_return(text: bytes) -> bool:
    return b"\r" in text and text.count(b"\r") != text.count(b"\r\n")


def with_own_blank_nodes(graph: Graph, document: int, *, renumber: bool) -> Graph:
    """Keep one document's blank nodes apart from another's. Renumbering replaces a parser's random labels."""
    blank = graph.terms.starting("_:")
    if not blank.any():
        return graph
    if renumber:
        ids = pl.Series(graph.rows[blank[graph.rows]]).unique(maintain_order=True)
        labels = pl.int_range(len(ids), eager=True).cast(pl.String)
    else:
        ids = pl.Series(np.flatnonzero(blank))
        labels = graph.terms.column.gather(ids).str.slice(2)
    return Graph(graph.rows, Terms(graph.terms.column.clone().scatter(ids, f"_:f{document}_" + labels)), graph.prefixes)
