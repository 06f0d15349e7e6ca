"""An RDF graph in bulk: rows of ids, and a column of N-Triples terms. No triple is a Python object."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from deixis.logic.knowledge import KnowledgeBase, Rows, Symbols, decode, encode
from deixis.logic.statements import PREDICATE, Statement

COLUMNS = ("subject", "predicate", "object")


class Terms:
    """A symbol table that is a polars column."""

    def __init__(self, column: pl.Series) -> None:
        self.column = column

    def __len__(self) -> int:
        return len(self.column)

    def find(self, names: Iterable[str]) -> dict[str, int]:
        """The ids of those names that occur."""
        ids = self.column.is_in(list(names)).arg_true()
        return dict(zip(self.column.gather(ids), ids, strict=True))

    def intern(self, names: Sequence[str]) -> list[int]:
        ids = self.find(set(names))
        if missing := [name for name in dict.fromkeys(names) if name not in ids]:
            ids.update(zip(missing, range(len(self), len(self) + len(missing)), strict=True))
            self.column = pl.concat([self.column, pl.Series(self.column.name, missing, pl.String)])
        return [ids[name] for name in names]

    def names(self, ids: Sequence[int]) -> list[str]:
        return self.column.gather(np.array(ids, np.uint32)).to_list()

    def matching(self, pattern: str) -> list[str]:
        return self.column.filter(self.column.str.contains(pattern)).to_list()

    def starting(self, prefix: str) -> NDArray[np.bool_]:
        return self.column.str.starts_with(prefix).to_numpy()


@dataclass
class Graph:
    rows: Rows
    terms: Terms
    prefixes: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, triples: Iterable[Statement]) -> "Graph":
        symbols = Symbols()
        rows = encode(triples, symbols, len(COLUMNS))
        return cls(rows, Terms(pl.Series("term", symbols.names(range(len(symbols))), pl.String)))

    @classmethod
    def merge(cls, graphs: Sequence["Graph"]) -> "Graph":
        """All the rows, in order, over one table of terms."""
        graphs = [graph for graph in graphs if len(graph.terms)]
        if len(graphs) <= 1:
            return graphs[0] if graphs else cls.of([])
        column = pl.concat([graph.terms.column for graph in graphs])
        ids = column.cast(pl.Categorical(pl.Categories.random())).to_physical().to_numpy().astype(np.int32)
        places = np.zeros(ids.max(initial=-1) + 1, np.uint32)
        places[ids] = np.arange(len(ids))
        rows = np.empty((sum(len(graph.rows) for graph in graphs), len(COLUMNS)), np.int32)
        row = term = 0
        for graph in graphs:
            np.take(ids[term:], graph.rows, out=rows[row : row + len(graph.rows)], mode="clip")
            row, term = row + len(graph.rows), term + len(graph.terms)
        prefixes = {name: iri for graph in reversed(graphs) for name, iri in graph.prefixes.items()}
        return cls(rows, Terms(column.gather(places)), prefixes)

    def __sizeof__(self) -> int:
        """Dask goes by this to decide what to spill to disk."""
        return self.rows.nbytes + int(self.terms.column.estimated_size()) + 16 * len(self.terms)

    @property
    def kb(self) -> KnowledgeBase:
        return KnowledgeBase(self.rows, self.terms)

    def having(self, rows: Rows) -> "Graph":
        return Graph(rows, self.terms, self.prefixes)

    def valid(self) -> "Graph":
        """Without the generalised triples, which no RDF syntax can write."""
        wrong = self.terms.starting('"')[self.rows[:, 0]] | ~self.terms.starting("<")[self.rows[:, PREDICATE]]
        return self.having(self.rows[~wrong] if wrong.any() else self.rows)

    def with_predicates(self, predicates: Iterable[str]) -> "Graph":
        wanted = np.zeros(len(self.terms), bool)
        wanted[list(self.terms.find(predicates).values())] = True
        return self.having(self.rows[wanted[self.rows[:, PREDICATE]]])

    def compact(self) -> "Graph":
        """With a table of its own, of only the terms that it uses."""
        used, rows = np.unique(self.rows.ravel(), return_inverse=True)
        column = self.terms.column.gather(used) + ""  # the sum copies the text out of the larger table
        return Graph(rows.reshape(self.rows.shape).astype(np.int32), Terms(column), self.prefixes)

    def triples(self) -> list[Statement]:
        if self.rows.size < len(self.terms):
            return decode(self.rows, self.terms)
        names = np.array(self.terms.column.to_list(), object)  # one string for each term, not for each use
        return list(zip(*names[self.rows.T].tolist(), strict=True))


def difference(rows: Rows, others: Rows) -> Rows:
    """The distinct rows that are not among the others, in order."""
    first, second = (pl.DataFrame(part, COLUMNS, orient="row") for part in (rows, others))
    kept = first.unique(maintain_order=True).join(second, on=COLUMNS, how="anti", maintain_order="left")
    return kept.to_numpy(order="c")
