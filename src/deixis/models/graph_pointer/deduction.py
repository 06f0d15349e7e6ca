"""Let the network write statements, and add them, until nothing is new."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from deixis.logic.knowledge import Rows
from deixis.logic.statements import PREDICATE
from deixis.models.graph_pointer.forms import NOBODY, Indices
from deixis.models.graph_pointer.graph import Graph
from deixis.models.graph_pointer.network import Pointer
from deixis.models.graph_pointer.writing import both, meaningful, second_looks, spelled

Scores = NDArray[np.float32]
Chosen = NDArray[np.bool_]  # for each symbol of a knowledge base


class Proposals(NamedTuple):
    owners: Indices  # the knowledge base of each
    rows: Rows
    scores: Scores

    def where(self, chosen: Sequence[int] | NDArray[np.bool_]) -> "Proposals":
        return Proposals(self.owners[chosen], self.rows[chosen], self.scores[chosen])


class SideBySide:
    """Gives the symbols of several knowledge bases one range of ids."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.starts = np.cumsum([0, *sizes]).astype(np.int32)

    def owners(self, symbols: Rows) -> Indices:
        return np.searchsorted(self.starts, symbols, side="right") - 1

    def joined(self, edges: Rows, owners: Indices) -> Rows:
        return np.column_stack([edges[:, 0], edges[:, 1:] + self.starts[owners, None] * (edges[:, 1:] != NOBODY)])

    def apart(self, edges: Rows) -> tuple[Rows, Indices]:
        owners = self.owners(edges[:, 1])
        local = edges[:, 1:] - self.starts[owners, None] * (edges[:, 1:] != NOBODY)
        return np.column_stack([edges[:, 0], local]), owners


class Deduction:
    """Any number of knowledge bases, each as distinct rows, in one graph. `subjects` limits where looks start."""

    def __init__(self, pointer: Pointer, inputs: Sequence[Rows], subjects: Sequence[Chosen] = ()) -> None:
        self._pointer, self._forms = pointer, pointer.forms
        self._ids = SideBySide([max(rows.max(initial=0) + 1, len(self._forms.keywords)) for rows in inputs])
        rows, owners = np.concatenate(inputs), np.repeat(np.arange(len(inputs)), list(map(len, inputs)))
        self._spoken_of = np.zeros(self._ids.starts[-1], bool)
        self._spoken_of[rows[:, ::2] + self._ids.starts[owners, None]] = True
        self._is_subject = np.ones_like(self._spoken_of)
        for chosen, start, end in zip(subjects, self._ids.starts, self._ids.starts[1:], strict=False):
            self._is_subject[start:end] = chosen[: end - start]
        self._known: set[bytes] = set()
        self._graph = Graph(len(self._spoken_of), self._forms.hinting)
        self._seen = 0  # the edges that every look has taken into account
        self.running = np.ones(len(inputs), bool)
        self.add(owners, rows)

    def add(self, owners: Indices, rows: Rows) -> None:
        self._known.update(_keys(owners, rows))
        edges, sources = self._forms.edges(rows, self._spoken_of[rows[:, PREDICATE] + self._ids.starts[owners]])
        self._graph.add(self._ids.joined(edges, owners[sources]))

    def rounds(self, is_wanted: Callable[[int, list[int]], bool]) -> Iterator[Proposals]:
        """What each round adds. All its looks see the same statements, so their order is of no account."""
        while True:
            found = self.propose()
            found = found.where(np.array(list(map(is_wanted, found.owners.tolist(), found.rows.tolist())), bool))
            if not len(found.rows):
                return
            self.add(found.owners, found.rows)
            yield found

    @torch.inference_mode()
    def propose(self, threshold: float = 0.0, subjects: Rows | None = None) -> Proposals:
        """The unknown statements that score above `threshold`, from the looks that have something new to see.

        `subjects` [knowledge bases, any number] limits the symbols to look from.
        """
        if subjects is None:
            starts = self._graph.near(self._seen, self._pointer.gates)
            starts = starts[self.running[self._ids.owners(starts)] & self._is_subject[starts]]
        else:
            starts = np.unique(subjects + self._ids.starts[:-1, None])
        found = [(np.zeros((0, 4), np.int32), np.zeros(0, np.float32)), *self._point(starts, threshold)]
        edges, scores = (np.concatenate(part) for part in zip(*found, strict=True))
        self._seen = self._graph.size
        ascending = np.argsort(scores)
        edges, owners = self._ids.apart(edges[ascending])
        rows = self._forms.rows(edges)
        best = dict(zip(_keys(owners, rows), range(len(rows)), strict=True))
        return Proposals(owners, rows, scores[ascending]).where(
            [n for key, n in best.items() if key not in self._known]
        )

    def seen_from(self, subjects: Rows) -> Rows:
        """The symbols that the looks from these take in."""
        return self._graph.sight(self._graph.first_looks(np.unique(subjects)), self._pointer.gates).symbols

    def _point(self, subjects: Rows, threshold: float) -> Iterator[tuple[Rows, Scores]]:
        graph, forms, gates = self._graph, self._forms, self._pointer.gates
        for sight in graph.sights(graph.first_looks(subjects), gates, self._seen):
            logits = self._pointer(sight)
            nodes, columns = np.nonzero((logits.numpy() > threshold) & meaningful(sight, forms))
            is_whole = forms.arity[columns] < 3
            middles, nodes, columns = np.unique(nodes[~is_whole]), nodes[is_whole], columns[is_whole]
            yield spelled(sight, nodes, columns, forms), logits.numpy()[nodes, columns]
            for second in graph.sights(second_looks(sight, middles), gates):
                scores = both(logits[middles[second.owners]], self._pointer(second)).numpy()
                nodes, columns = np.nonzero((scores > threshold) & meaningful(second, forms))
                yield spelled(second, nodes, columns, forms), scores[nodes, columns]
                middles = middles[len(second.looks) :]


def _keys(owners: Indices, rows: Rows) -> list[bytes]:
    table = np.column_stack([owners, rows]).astype(np.int32)
    return table.view(f"V{4 * table.shape[1]}").ravel().tolist()
