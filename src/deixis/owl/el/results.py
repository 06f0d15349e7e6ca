"""A classification as RDF, or as a table with labels."""

from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import polars as pl

from deixis.errors import UsageError
from deixis.formats.graph import Graph, Terms
from deixis.formats.syntaxes import Syntax
from deixis.formats.terms import iri_of
from deixis.formats.write import output_syntax, write_graph
from deixis.logic.knowledge import Rows
from deixis.logic.vocabulary import SUBCLASS, TYPE, term
from deixis.owl.el.hierarchy import Hierarchy
from deixis.owl.el.pairs import Pairs
from deixis.system import files
from deixis.system.text import cell

_ROWS_PER_BLOCK = 100_000
_VOCABULARY = (SUBCLASS, TYPE, term("owl:Restriction"), term("owl:onProperty"), term("owl:someValuesFrom"))


def result_syntax(path: files.PathLike) -> Syntax | None:
    """None stands for the table."""
    try:
        return None if files.extension(path) == "tsv" else output_syntax(path)
    except UsageError as error:
        raise UsageError(f"{error} For a table with labels, end it in .tsv.") from None


def check_choice(*, new: bool, all: bool, reduce: bool) -> None:
    if all and new:
        raise UsageError("--all keeps what the ontology asserts, and --new leaves it out. Choose one.")
    if reduce and not all:
        raise UsageError("--reduce drops axioms from a release, so it needs --all.")


class Group(NamedTuple):
    predicate: str
    pairs: Pairs
    role: int | None = None  # for a relation


class Results:
    def __init__(self, hierarchy: Hierarchy, *, direct: bool, new: bool, types: bool) -> None:
        self._hierarchy = hierarchy

        def unstated(pairs: Pairs, relation: int | None = None) -> Pairs:
            return pairs - hierarchy.asserted[relation] if new else pairs

        subsumptions = hierarchy.parents | hierarchy.equivalents if direct else hierarchy.subsumptions
        self.groups = [Group(SUBCLASS, unstated(subsumptions | hierarchy.unsatisfiable))]
        if types:
            self.groups.append(Group(TYPE, unstated(hierarchy.direct_types if direct else hierarchy.types)))
        for role, pairs in hierarchy.relations.items():
            chosen = pairs.most_specific(hierarchy.ancestors) if direct else pairs
            self.groups.append(Group(str(hierarchy.ontology.nodes[role]), unstated(chosen, role), role))

    def write(self, stream: BinaryIO) -> None:
        write_graph(self._graph(), stream)

    def save(self, path: files.PathLike) -> None:
        syntax = result_syntax(path)
        with files.writing(Path(path)) as stream:
            if syntax is None:
                self._write_table(stream)
            else:
                write_graph(self._graph(), stream, syntax)

    def _graph(self) -> Graph:
        """`A ⊑ ∃R.B` is written as OWL has it: A is a subclass of a restriction, which is a blank node."""
        terms = Terms(self._hierarchy.terms)
        subclass, type_, restriction, on_property, some_values = terms.intern(_VOCABULARY)
        predicates = terms.intern([group.predicate for group in self.groups])
        parts, count = [], len(terms)
        for predicate, (_, pairs, role) in zip(predicates, self.groups, strict=True):
            columns: list[Rows | int] = [pairs.subjects, predicate, pairs.objects]
            if role is not None:
                blank = np.arange(count, count := count + len(pairs), dtype=np.int32)
                columns = [pairs.subjects, subclass, blank, blank, type_, restriction]
                columns += [blank, on_property, predicate, blank, some_values, pairs.objects]
            rows = np.empty((len(pairs), len(columns)), np.int32)
            for place, column in enumerate(columns):
                rows[:, place] = column
            parts.append(rows.reshape(-1, 3))
        blanks = "_:r" + pl.int_range(len(terms), count, eager=True).cast(pl.String)
        return Graph(
            np.concatenate(parts),
            Terms(pl.concat([terms.column, blanks], rechunk=True)),
            self._hierarchy.ontology.prefixes,
        )

    def _write_table(self, stream: BinaryIO) -> None:
        terms, labels = self._hierarchy.terms, self._hierarchy.ontology.labels
        iris = pl.Series([cell(iri_of(term)) for term in terms], dtype=pl.String)
        names = pl.Series([cell(labels.get(term, "")) or None for term in terms], dtype=pl.String)
        stream.write(b"subject\tsubject_label\tpredicate\tobject\tobject_label\n")
        for predicate, pairs, _ in self.groups:
            subjects, objects = pairs.subjects, pairs.objects
            for start in range(0, len(pairs), _ROWS_PER_BLOCK):
                lower, upper = subjects[start : start + _ROWS_PER_BLOCK], objects[start : start + _ROWS_PER_BLOCK]
                frame = pl.select(
                    a=iris.gather(lower),
                    b=names.gather(lower),
                    c=pl.lit(cell(iri_of(predicate))),
                    d=iris.gather(upper),
                    e=names.gather(upper),
                )
                stream.write(frame.write_csv(include_header=False, separator="\t").encode())
