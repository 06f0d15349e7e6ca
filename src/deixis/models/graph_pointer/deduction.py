"""Let the network write statements, and add them, until nothing is new."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from deixis.logic.knowledge import Rows
from deixis.logic.statements import PREDICATE
from deixis.models.graph_pointer.forms import NOBODY, Indices
from deixis.models.graph_pointer.graph import Graph
from deixis.models.graph_pointer.network import Pointer
from deixis.models.graph_pointer.walks import SUBJECT
from deixis.models.graph_pointer.writing import both, meaningful, second_looks, spelled

Scores = NDArray[np.float32]
Chosen = NDArray[np.bool_]  # for each symbol of a knowledge base
Judge = Callable[[int, list[int], float], bool]  # of a knowledge base's number, a row and its score
_Written = tuple[Rows, Scores]  # edges
_CROWD = 8  # second looks of one first look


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
        self._backlog = _Backlog()
        self.running = np.ones(len(inputs), bool)
        self.add(owners, rows)

    def add(self, owners: Indices, rows: Rows) -> None:
        self._known.update(_keys(owners, rows))
        edges, sources = self._forms.edges(rows, self._spoken_of[rows[:, PREDICATE] + self._ids.starts[owners]])
        self._graph.add(self._ids.joined(edges, owners[sources]))

    def rounds(self, is_wanted: Judge, threshold: float = 0.0) -> Iterator[Proposals]:
        """What each round adds. All its looks see the same statements, so their order is of no account.

        Where a first look asks for a crowd of second looks, those wait until nothing else is new.
        """

        def wanted(written: Iterable[_Written]) -> Proposals:
            found = self._unknown(written)
            return found.where(np.array(list(map(is_wanted, *(part.tolist() for part in found))), bool))

        while True:
            found = wanted(self._first_looks(self._outdated(), threshold))
            if not len(found.rows) and not len((found := wanted(self._waiting_looks(threshold))).rows):
                return
            self.add(found.owners, found.rows)
            yield found

    def propose(self, threshold: float = 0.0, subjects: Rows | None = None) -> Proposals:
        """The unknown statements that score above `threshold` in one step.

        `subjects` [knowledge bases, any number] limits the symbols to look from.
        """
        starts = self._outdated() if subjects is None else np.unique(subjects + self._ids.starts[:-1, None])
        return self._unknown([*self._first_looks(starts, threshold), *self._waiting_looks(threshold)])

    def seen_from(self, subjects: Rows) -> Rows:
        """The symbols that the looks from these take in."""
        return self._graph.sight(self._graph.first_looks(np.unique(subjects)), self._pointer.gates).symbols

    def _outdated(self) -> Rows:
        """The subjects whose looks may have something new to see."""
        near = self._graph.near(self._seen, self._pointer.gates)
        return near[self.running[self._ids.owners(near)] & self._is_subject[near]]

    @torch.inference_mode()
    def _first_looks(self, subjects: Rows, threshold: float) -> Iterator[_Written]:
        graph, forms = self._graph, self._forms
        for sight in graph.sights(graph.first_looks(subjects), self._pointer.gates, self._seen):
            logits = self._pointer(sight).numpy()
            nodes, columns = np.nonzero((logits > threshold) & meaningful(sight, forms))
            is_whole = forms.arity[columns] < 3
            middles, nodes, columns = np.unique(nodes[~is_whole]), nodes[is_whole], columns[is_whole]
            yield spelled(sight, nodes, columns, forms), logits[nodes, columns]
            is_crowded = np.bincount(owners := sight.owners[middles])[owners] > _CROWD
            now, later = middles[~is_crowded], middles[is_crowded]
            self._backlog.replace(sight.taken, second_looks(sight, later), logits[later])
            yield from self._second_looks(second_looks(sight, now), logits[now], threshold)
        self._seen = graph.size

    def _waiting_looks(self, threshold: float) -> Iterator[_Written]:
        for looks, logits in self._backlog.take():
            is_running = self.running[self._ids.owners(looks[:, SUBJECT])]
            yield from self._second_looks(looks[is_running], logits[is_running], threshold)

    @torch.inference_mode()
    def _second_looks(self, looks: Rows, first: Scores, threshold: float) -> Iterator[_Written]:
        for sight in self._graph.sights(looks, self._pointer.gates):
            scores = both(torch.from_numpy(first[sight.owners]), self._pointer(sight)).numpy()
            nodes, columns = np.nonzero((scores > threshold) & meaningful(sight, self._forms))
            yield spelled(sight, nodes, columns, self._forms), scores[nodes, columns]
            first = first[len(sight.looks) :]

    def _unknown(self, written: Iterable[_Written]) -> Proposals:
        """Each once, with its best score."""
        nothing = np.zeros((0, 4), np.int32), np.zeros(0, np.float32)
        edges, scores = map(np.concatenate, zip(nothing, *written, strict=True))
        ascending = np.argsort(scores)
        edges, owners = self._ids.apart(edges[ascending])
        rows = self._forms.rows(edges)
        best = dict(zip(_keys(owners, rows), range(len(rows)), strict=True))
        unknown = [number for key, number in best.items() if key not in self._known]
        return Proposals(owners, rows, scores[ascending]).where(unknown)


class _Backlog:
    """Second looks that wait, each with the scores that its first look gave it."""

    def __init__(self) -> None:
        self._waiting: dict[tuple[int, int], tuple[Rows, Scores]] = {}

    def replace(self, taken: Rows, asked: Rows, logits: Scores) -> None:
        """The first looks `taken` now ask for these, and no longer for any others."""
        for subject, hint, _ in taken.tolist() if self._waiting else ():
            self._waiting.pop((subject, hint), None)
        places = defaultdict(list)
        for place, (subject, hint, _) in enumerate(asked.tolist()):
            places[subject, hint].append(place)
        self._waiting |= {look: (asked[chosen], logits[chosen]) for look, chosen in places.items()}

    def take(self) -> Iterator[tuple[Rows, Scores]]:
        if self._waiting:
            (looks, logits), self._waiting = zip(*self._waiting.values(), strict=True), {}
            yield np.concatenate(looks), np.concatenate(logits)


def _keys(owners: Indices, rows: Rows) -> list[bytes]:
    table = np.column_stack([owners, rows]).astype(np.int32)
    return table.view(f"V{4 * table.shape[1]}").ravel().tolist()
