"""A release: the ontology's own document, with the inferred axioms added and the redundant ones dropped.

The document's text is edited in place, so all that no edit touches stays as it was, byte for byte.
"""

import io
from pathlib import Path
from typing import BinaryIO

from deixis.errors import OutputError, UsageError
from deixis.formats.graph import Graph
from deixis.formats.read import read_source
from deixis.formats.source import Source
from deixis.formats.syntaxes import Syntax
from deixis.formats.write import write_graph
from deixis.owl.el.hierarchy import Hierarchy
from deixis.owl.names import counted
from deixis.owl.release.axioms import edit_functional, edit_owl_xml
from deixis.owl.release.changes import plan
from deixis.owl.release.jsonld import edit_json_ld
from deixis.owl.release.lines import edit_lines
from deixis.owl.release.obo import edit_obo
from deixis.owl.release.output import TITLES, check_graphs, check_release, output_syntax
from deixis.owl.release.rdfxml import edit_rdf_xml
from deixis.owl.release.text import CannotEditError, Text
from deixis.owl.release.triples import depends_on_location
from deixis.owl.release.turtle import edit_turtle
from deixis.system import files, memory, progress
from deixis.system.files import PathLike
from deixis.system.text import write_safely

__all__ = ["Release", "check_release"]

_EDITORS = {
    Syntax.OBO: edit_obo,
    Syntax.FUNCTIONAL: edit_functional,
    Syntax.OWL_XML: edit_owl_xml,
    Syntax.N_TRIPLES: edit_lines,
    Syntax.N_QUADS: edit_lines,
    Syntax.TURTLE: edit_turtle,
    Syntax.TRIG: edit_turtle,
    Syntax.RDF_XML: edit_rdf_xml,
    Syntax.JSON_LD: edit_json_ld,
}


class Release:
    """Of the one document that imports all the others. Its imports stay imports."""

    def __init__(
        self, hierarchy: Hierarchy, *, direct: bool = False, reduce: bool = False, types: bool = False
    ) -> None:
        self._document, *others = hierarchy.ontology.roots
        if others:
            raise UsageError(
                f"a release is of one ontology and what it imports, but neither of {self._document} and {others[0]} "
                "imports the other. Add the import, or release each on its own."
            )
        progress.report("preparing the release")
        with memory.without_collection():
            self._changes = plan(hierarchy, direct=direct, reduce=reduce, types=types)
        self._dropped = 0
        self._remark = ""

    @property
    def summary(self) -> str:
        """Once it is written."""
        return f"{counted(self._changes.added_count, 'axiom')} added, {self._dropped:,} dropped{self._remark}"

    def save(self, path: PathLike) -> None:
        syntax = output_syntax(self._document.path, self._document.syntax, path)
        files.write_bytes(Path(path), self._content(syntax))
        if files.extension(path) == "owl" and syntax is not Syntax.RDF_XML:
            self._remark += f"; in {TITLES[syntax]}, as the input is"

    def write(self, stream: BinaryIO) -> None:
        """In the document's own syntax."""
        write_safely(stream, self._content(self._document.syntax))

    def _content(self, syntax: Syntax) -> bytes:
        document = self._document
        if isinstance(document.content, Graph):
            return self._rewritten(document.content, syntax)
        if syntax is not document.syntax:
            return self._rewritten(read_source(document.source()), syntax)
        try:
            return self._edited(document.content, syntax)
        except CannotEditError as error:
            if not syntax.is_rdf:
                raise OutputError(f"cannot make a release of {document}, because {error}") from None
            content = self._rewritten(read_source(document.source()), syntax)
            if not (self._changes.added or self._dropped or depends_on_location(document)):
                return document.content
            self._remark = f"; written afresh from its triples, because {error}"
            return content

    def _edited(self, content: bytes, syntax: Syntax) -> bytes:
        with memory.without_collection():
            text = Text(content)
            self._dropped = _EDITORS[syntax](text, self._document, self._changes)
            return text.content()

    def _rewritten(self, graph: Graph, syntax: Syntax) -> bytes:
        """Every triple stays, but not the comments and the layout of a file."""
        check_graphs(self._document, graph, syntax)
        content = self._edited(_serialised(graph, Syntax.N_QUADS), Syntax.N_QUADS)
        if syntax.is_lines:
            return content
        edited = read_source(Source.of(content, Path("the release"), Syntax.N_QUADS, "deixis:"))
        edited.prefixes = graph.prefixes
        return _serialised(edited, syntax)


def _serialised(graph: Graph, syntax: Syntax) -> bytes:
    write_graph(graph, stream := io.BytesIO(), syntax)
    return stream.getvalue()
