"""Write RDF straight from id arrays."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl
import pyoxigraph as ox

from deixis.errors import OutputError, UsageError
from deixis.formats.graph import COLUMNS, Graph
from deixis.formats.read import rdf_format
from deixis.formats.syntaxes import NAMES, Syntax
from deixis.logic.statements import PREDICATE
from deixis.logic.vocabulary import PREFIXES
from deixis.system import files, progress
from deixis.system.threads import map_ahead

_ROWS_PER_BLOCK = 25_000
_OUTPUTS = {name: s for name, s in NAMES.items() if s.is_rdf} | {"owl": Syntax.RDF_XML, "xml": Syntax.RDF_XML}


def output_syntax(path: files.PathLike) -> Syntax:
    extension = files.extension(path)
    if extension and extension not in _OUTPUTS:
        known = ", ".join(f".{syntax}" for syntax in Syntax if syntax.is_rdf)
        raise UsageError(f"cannot write RDF as .{extension}. End the output's name in one of {known}.")
    return _OUTPUTS.get(extension, Syntax.N_TRIPLES)


def _blocks(graph: Graph) -> Iterator[bytes]:
    def text(start: int) -> bytes:
        rows = graph.rows[start : start + _ROWS_PER_BLOCK]
        frame = pl.DataFrame({name: graph.terms.column.gather(rows[:, i]) for i, name in enumerate(COLUMNS)})
        block = io.BytesIO()
        frame.write_csv(block, include_header=False, separator=" ", line_terminator=" .\n", quote_style="never")
        return block.getvalue()

    starts = range(0, len(graph.rows), _ROWS_PER_BLOCK)
    return progress.track(map_ahead(text, starts), "writing", len(starts))


def write_graph(graph: Graph, stream: BinaryIO, syntax: Syntax = Syntax.N_TRIPLES) -> None:
    if syntax.is_lines:
        for block in _blocks(graph):
            stream.write(block)
        return
    if syntax is Syntax.RDF_XML:
        _check_fits_xml(graph)
    by_subject = graph.having(graph.rows[np.argsort(graph.rows[:, 0], kind="stable")])
    quads = (quad for block in _blocks(by_subject) for quad in ox.parse(block, ox.RdfFormat.N_TRIPLES, lenient=True))
    ox.serialize(quads, stream, rdf_format(syntax), prefixes=_usable(PREFIXES | graph.prefixes))


def save_graph(graph: Graph, path: files.PathLike, inputs: Iterable[files.PathLike] = ()) -> None:
    syntax = output_syntax(path)
    files.check_output(Path(path), inputs)
    with files.writing(Path(path)) as stream:
        write_graph(graph, stream, syntax)


def _usable(prefixes: dict[str, str]) -> dict[str, str]:
    """Those that every syntax can declare: XML allows namespaces and names that Turtle does not."""

    def is_iri(text: str) -> bool:
        try:
            return bool(ox.NamedNode(text))
        except ValueError:
            return False

    return {name: iri for name, iri in prefixes.items() if re.fullmatch(r"[A-Za-z][\w-]*", name, re.A) and is_iri(iri)}


def _check_fits_xml(graph: Graph) -> None:
    predicates = graph.terms.column.gather(np.unique(graph.rows[:, PREDICATE]))
    unfit = predicates.filter(~predicates.str.contains(r"[\p{L}_][\w.-]*>$")).to_list()
    objects = graph.terms.column.gather(np.unique(graph.rows[:, 2]))
    unfit += objects.filter(objects.str.contains(r"(?:^|[^\\])(?:\\\\)*\\(?:[bf]|u00[01]|uFFF[EF])")).to_list()
    if unfit:
        raise OutputError(f"RDF/XML cannot express {unfit[0][:200]}. Choose another syntax, such as .ttl.")
