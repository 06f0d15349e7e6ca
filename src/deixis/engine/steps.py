"""The ways to join the body of a rule. They depend on its shape alone, so they are worked out once for each shape."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deixis.engine import layout as at
from deixis.logic.statements import PREDICATE

Atom = tuple[int, ...]  # a register for each column
_MOST_IN_ANY_ORDER = 8  # a longer body has one order for each trigger: all orders would be too many steps


class Shape(NamedTuple):
    premises: tuple[Atom, ...]
    guards: tuple[Atom, ...]
    head: Atom
    variables: tuple[bool, ...]  # for each register from FIRST_NAME on, whether it is one
    triggers: Sequence[int]  # the premises at which a join may start


class Lookup(NamedTuple):
    premise: int
    key: tuple[int, ...]  # the columns that hold a bound variable


class Steps:
    """For each trigger, a graph of the orders in which to match the rest. The kernel takes the narrowest way."""

    def __init__(self, shape: Shape) -> None:
        self._shape = shape
        self._atoms = (*shape.premises, *shape.guards)
        # Sets of variables are bit masks over the registers.
        self._variables = sum(1 << at.FIRST_NAME + i for i, variable in enumerate(shape.variables) if variable)
        self._masks = [sum(1 << register for register in set(atom)) & self._variables for atom in self._atoms]
        self._short = sum(map(bool, self._masks[: len(shape.premises)])) <= _MOST_IN_ANY_ORDER
        self._rows: list[list[int]] = []
        self._index_registers: dict[Lookup, int] = {}

        self.triggers = {premise: self._add(premise, 0) for premise in shape.triggers}
        self._link()
        self.needs = {premise: list(self._needs(premise, place)) for premise, place in self.triggers.items()}
        self.filings = {lookup: self._add_filing(lookup) for lookup in self._index_registers}
        self.table: NDArray[np.int32] = np.array(self._rows, np.int32).ravel()

    def _link(self) -> None:
        """Give each step those that may follow it. Orders that have matched the same premises go on together."""
        following: dict[tuple[int, ...], list[int]] = {}
        pending = [(place, tuple(range(len(self._atoms))), 0) for place in self.triggers.values()]
        while pending:
            place, left, bound = pending.pop()
            step = self._rows[place // at.STEP]
            matched = left.index(step[at.PREMISE])
            left, bound = left[:matched] + left[matched + 1 :], bound | self._masks[step[at.PREMISE]]
            if left and left not in following:
                following[left] = [self._add_lookup(choice, bound) for choice in self._choices(left, bound)]
                pending += [(choice, left, bound) for choice in following[left]]
            if left:
                step[at.NEXT], step[at.CHOICES] = following[left][0] - place, len(following[left])

    def _needs(self, premise: int, place: int) -> Iterator[tuple[int, int]]:
        """Each column of a trigger that is looked up next, with the register of the index."""
        trigger = self._rows[place // at.STEP]
        first = (place + trigger[at.NEXT]) // at.STEP
        for step in self._rows[first : first + trigger[at.CHOICES]]:
            for register in step[at.KEY : at.HEAD]:
                if step[at.INDEX] > 0 and register != at.ZERO:
                    yield self._atoms[premise].index(register), step[at.INDEX]

    def _choices(self, left: tuple[int, ...], bound: int) -> list[int]:
        """A test if there is one, guards first; or else the premises that share a variable with those matched."""
        masks, count = self._masks, len(self._shape.premises)
        if tests := [atom for atom in left if masks[atom] & bound == masks[atom]]:
            return [tests[-1] if tests[-1] >= count else tests[0]]
        connected = [atom for atom in left if masks[atom] & bound and atom < count]
        connected.sort(key=lambda atom: -(masks[atom] & bound).bit_count())
        return (connected if self._short or len(left) == 2 else connected[:1]) or [left[0]]

    def _add(self, premise: int, bound: int) -> int:
        atom = self._atoms[premise]
        free = self._variables & ~bound
        write = [r if free >> r & 1 and r not in atom[:column] else at.SCRATCH for column, r in enumerate(atom)]
        step = [0] * at.STEP
        step[at.WRITE : at.EXPECT] = write + [at.SCRATCH] * (at.WIDTH - len(atom))
        _put(step, at.EXPECT, atom)
        _put(step, at.HEAD, self._shape.head)
        step[at.PREMISE] = premise
        self._rows.append(step)
        return (len(self._rows) - 1) * at.STEP

    def _add_lookup(self, premise: int, bound: int) -> int:
        place, atom = self._add(premise, bound), self._atoms[premise]
        step = self._rows[-1]
        if premise >= len(self._shape.premises):
            step[at.INDEX] = at.GUARD
            _put(step, at.KEY, atom)
            _put(step, at.EXPECT, [at.SCRATCH] * at.WIDTH)  # whatever fact it is shown will do
        elif self._masks[premise] & ~bound == 0:
            step[at.INDEX] = at.WHOLE_ROW
            _put(step, at.KEY, atom)
        else:
            key = tuple(column for column, register in enumerate(atom) if bound >> register & 1)
            unused = at.FIRST_NAME + len(self._shape.variables) + len(self._index_registers)
            step[at.INDEX] = self._index_registers.setdefault(Lookup(premise, key), unused)
            _put_key(step, key, atom)
        return place

    def _add_filing(self, lookup: Lookup) -> int:
        """It binds only scratch registers, since a join may be paused in the same frame."""
        atom, step = self._atoms[lookup.premise], [0] * at.STEP
        scratch = range(at.SCRATCH, at.SCRATCH + at.WIDTH)
        _put(step, at.WRITE, scratch)
        _put(step, at.EXPECT, [scratch[column] if self._variables >> r & 1 else r for column, r in enumerate(atom)])
        _put_key(step, lookup.key, scratch)
        step[at.INDEX] = self._index_registers[lookup]
        self._rows.append(step)
        return (len(self._rows) - 1) * at.STEP


def _put(step: list[int], field: int, registers: Sequence[int]) -> None:
    """The field's other places stay ZERO."""
    step[field : field + len(registers)] = registers


def _put_key(step: list[int], key: tuple[int, ...], registers: Sequence[int]) -> None:
    """`registers` has one for each column. An index on one column is so quick to fill that it needs no shards."""
    _put(step, at.KEY, [registers[column] for column in key])
    step[at.SHARD] = registers[PREDICATE] if PREDICATE in key and len(key) > 1 else at.ZERO


steps_for = lru_cache(maxsize=4096)(Steps)
