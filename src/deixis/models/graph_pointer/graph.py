"""A growing set of edges, and the part of it that a look takes in.

A *look* starts from a subject and spreads for a few rounds. In each, every symbol that it has reached follows those of
its edges whose *gate* is open. There is a gate for each round, form and place in that form, with a hint and without.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deixis.logic.knowledge import Rows
from deixis.models.graph_pointer import walks
from deixis.models.graph_pointer.walks import Lists, Marks, Seen

Gates = NDArray[np.bool_]  # [without and with a hint, rounds, forms, 3]
_ROOM = 1 << 13  # nodes whose states fit in the processor's cache


class Sight(NamedTuple):
    """What some looks take in. A *node* is a symbol in one look, and nodes are in the order of the rounds."""

    looks: Rows  # [L, 3]
    owners: Rows  # [N] the look of each node
    symbols: Rows  # [N]
    reached: list[int]  # for each round, how many nodes there are by its end
    tags: Rows  # [T, form and node]: the edges that have one symbol
    edges: list[Rows]  # for each round, [E, form and three nodes]

    @property
    def taken(self) -> Rows:
        """The looks, less those that were left out."""
        return self.looks[self.owners[self.symbols == self.looks[self.owners, walks.SUBJECT]]]

    @property
    def work(self) -> int:
        """How many times a node is updated."""
        return sum(self.reached)


class Graph:
    """`hinting` marks the forms whose middle symbols are hints."""

    def __init__(self, symbols: int, hinting: NDArray[np.bool_]) -> None:
        self.size = self._groups = 0
        self._hinting = hinting
        edges, groups, links = (np.zeros(shape, np.int32) for shape in ((0, 4), (0, 3), 0))
        self._lists = Lists(edges, np.full(symbols, walks.END, np.int32), groups, links)
        self._marks = Marks(np.full(symbols, -1), np.full(0, -1), np.zeros(1, np.int64))

    def add(self, edges: Rows) -> None:
        start, self.size = self.size, self.size + len(edges)
        if self.size > len((old := self._lists).edges):
            room = max(self.size, 2 * start)
            grown = np.resize(old.edges, (room, 4)), old.first_group, np.resize(old.groups, (3 * room, 3))
            self._lists = Lists(*grown, np.resize(old.next_link, 3 * room))
            self._marks = self._marks._replace(edges=np.full(room, -1))
        self._lists.edges[start : self.size] = edges
        self._groups = walks.file_edges(self._lists, start, self.size, self._groups)

    def first_looks(self, subjects: Rows) -> Rows:
        """A plain look from each subject, and one for each of its hints."""
        return walks.first_looks(self._lists, subjects, self._hinting, self._marks.symbols, self._marks.clock)

    def sights(self, looks: Rows, gates: Gates, since: int = 0, room: int = _ROOM) -> Iterator[Sight]:
        """The looks, as many at a time as fit in `room`, less those that see no edge from number `since` on."""
        gates, parts = np.ascontiguousarray(gates), 1 + gates.shape[1]
        while len(looks):
            seen = Seen(np.empty((room, 3), np.int32), np.empty((parts, room, 4), np.int32), np.zeros(parts + 1, int))
            if done := walks.take_in(self._lists, looks, self._hinting, gates, since, self._marks, seen):
                reached, order = walks.by_round(seen)
                tags, *rounds = (part[:count] for part, count in zip(seen.edges, seen.counts[:-1], strict=True))
                owners, symbols = seen.nodes[order, 0], seen.nodes[order, 1]
                yield Sight(looks[:done], owners, symbols, reached[1:].tolist(), tags, rounds)
            looks, room = looks[done:], room if done else 4 * room

    def sight(self, looks: Rows, gates: Gates) -> Sight:
        """All the looks at once."""
        room = 16 * _ROOM
        while len((sight := next(self.sights(looks, gates, -1, room))).looks) < len(looks):
            room *= 4
        return sight

    def near(self, since: int, gates: Gates) -> Rows:
        """The subjects from which a look might see an edge from number `since` on."""
        return walks.near(self._lists, since, self.size, gates.any(0), self._marks.symbols, self._marks.clock)
