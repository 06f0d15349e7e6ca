"""What there is to learn from a pair: the states between its input and its completion."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from deixis.learning.datasets.examples import Example
from deixis.logic.statements import PREDICATE, Statement
from deixis.models.graph_pointer.deduction import Chosen, Deduction
from deixis.models.graph_pointer.forms import NOBODY, Forms
from deixis.models.graph_pointer.network import Pointer

Shown = NDArray[np.bool_]  # for each statement of a pair
_FEWEST_WHEN_STUCK, _MOST_WHEN_STUCK = 10, 30  # cases


class Pair:
    """An example as edges. Its statements are numbered, those of the input first."""

    def __init__(self, example: Example, forms: Forms, is_left_out: Callable[[Statement], bool]) -> None:
        self._forms, self._is_left_out = forms, is_left_out
        self.rows, self.symbols = forms.encode([*example.input, *example.target])
        self.given = len(set(example.input))
        spoken_of = np.zeros(len(self.symbols), bool)
        spoken_of[self.rows[: self.given, ::2]] = True
        self.edges, self.sources = forms.edges(self.rows, spoken_of[self.rows[:, PREDICATE]])

    @property
    def start(self) -> Shown:
        return np.arange(len(self.rows)) < self.given

    def start_for(self, subjects: Chosen) -> Shown:
        """The input, and what follows about all other symbols."""
        shown = np.ones(len(self.rows), bool)
        shown[self.sources[subjects[self.edges[:, 1]]]] = False
        return shown | self.start

    @cached_property
    def degrees(self) -> NDArray[np.int64]:
        return np.bincount(self.edges[:, 1], minlength=len(self.symbols) + 1)

    @cached_property
    def used(self) -> NDArray[np.int64]:
        """The symbols that are in some edge. A pair without edges still needs a symbol to look from."""
        found = np.flatnonzero(np.bincount(self.edges[:, 1:].ravel() - NOBODY)[1:])
        return found if len(found) else np.array(self.symbols.intern([""]))

    def is_false(self, row: Sequence[int]) -> bool:
        """Of a statement that the pair lacks. It is not, if the target would lack it even if it followed."""
        return not self._is_left_out(self._forms.decode(row, self.symbols))


class Case(NamedTuple):
    """A state, and a subject to look from. Whatever the pair lacks is false, and what the state lacks is wanted."""

    pair: Pair
    shown: Shown
    subject: int
    weight: float = 0.0  # of each wanted statement, although it may not follow from this state in one step
    is_sure: bool = False  # one of them does follow in one step, so the best is wanted outright

    @property
    def edges(self) -> int:
        """Those of the subject, plus one: a measure of what the case costs."""
        return self.pair.degrees.item(self.subject) + 1


def _any(items: NDArray[np.integer], rng: Generator) -> int:
    return int(items[rng.integers(len(items))])


def any_subject(pair: Pair, rng: Generator) -> int:
    """Mostly one of which something follows. Each has the same chance, since a hub's many statements are all alike."""
    wanting = np.unique(pair.edges[pair.sources >= pair.given, 1])
    return _any(wanting if len(wanting) and rng.random() < 0.7 else pair.used, rng)


def part_way(pair: Pair, subject: int, weight: float, rng: Generator) -> Case:
    """The input and a share of the target: none, a uniform share, or the root of one."""
    shown = rng.random(len(pair.rows)) < (0, rng.random(), rng.random() ** 0.5)[rng.integers(3)]
    shown[: pair.given] = True
    return Case(pair, shown, subject, weight)


def nearly_done(pair: Pair, subject: int, rng: Generator) -> Case:
    """The completion, less some like statements of the subject. The first of those to be derived needs no other."""
    targets = np.flatnonzero((pair.sources >= pair.given) & (pair.edges[:, 1] == subject))
    shown = np.ones(len(pair.rows), bool)
    if not len(targets):
        return Case(pair, shown, subject)
    edge = pair.edges[chosen := _any(targets, rng)]
    head = 2 if edge[3] == NOBODY else 3
    is_like = (pair.edges[targets, :head] == edge[:head]).all(1) & (rng.random(len(targets)) < rng.random())
    shown[pair.sources[targets[is_like]]] = shown[pair.sources[chosen]] = False
    return Case(pair, shown, subject, is_sure=True)


def any_part(pair: Pair, rng: Generator) -> Shown:
    """Of the completion. Nothing false follows from it, which teaches the network to conclude nothing from absence."""
    shown = rng.random(len(pair.rows)) < rng.uniform(0.2, 1) ** 0.5
    shown[pair.given :] &= rng.random(len(shown) - pair.given) < rng.random()
    return shown


class Trial(NamedTuple):
    """How the network fared on a pair, when only the true statements that it wrote were added."""

    pair: Pair
    shown: Shown  # where it came to a stop
    slips: list[Case]  # where it wrote something false

    @property
    def faults(self) -> int:
        return len(self.slips) + int((~self.shown).sum())

    def stuck(self, rng: Generator) -> list[Case]:
        """Something follows in one step from where it stopped, and the network does not know it yet."""
        missing = self.pair.edges[~self.shown[self.pair.sources]]
        if not len(subjects := np.unique(missing[:, 1])):
            return []
        is_sure = len(subjects) == 1 and len(np.unique(missing[missing[:, 3] != NOBODY, 2])) <= 1
        count = min(_FEWEST_WHEN_STUCK + len(missing), _MOST_WHEN_STUCK)
        return [Case(self.pair, self.shown, _any(subjects, rng), 1.0, is_sure) for _ in range(count)]


def try_out(
    pointer: Pointer,
    pairs: Sequence[Pair],
    margin: float,
    starts: Sequence[Shown] = (),
    subjects: Sequence[Chosen] = (),
) -> list[Trial]:
    """A true statement must score above `margin`, and a false one below minus that. By default, from the inputs."""
    numbers = [{row: n for n, row in enumerate(map(tuple, pair.rows.tolist()))} for pair in pairs]
    trials = [Trial(pair, shown, []) for pair, shown in zip(pairs, starts or [p.start for p in pairs], strict=True)]
    deduction = Deduction(pointer, [trial.pair.rows[trial.shown] for trial in trials], subjects)

    def is_accepted(owner: int, row: list[int], score: float) -> bool:
        pair, shown, slips = trials[owner]
        if tuple(row) in numbers[owner]:
            return score > margin
        if pair.is_false(row):
            slips.append(Case(pair, shown.copy(), row[0]))
        return False

    for found in deduction.rounds(is_accepted, -margin):
        for owner, row in zip(found.owners.tolist(), found.rows.tolist(), strict=True):
            trials[owner].shown[numbers[owner][tuple(row)]] = True
    return trials
