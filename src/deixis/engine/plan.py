"""Turn rules into the steps and indexes that the kernel runs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deixis.engine import layout as at
from deixis.engine.shortcuts import needless_premises
from deixis.errors import LimitError
from deixis.logic.rules import Rule, is_variable
from deixis.logic.statements import PREDICATE

Atom = tuple[int, ...]  # a register for each column
Step = list[int]


class _Index(NamedTuple):
    constants: tuple[int | None, ...]  # the facts that belong in it
    key: tuple[int, ...]  # the columns by which they are found
    skip: int


class _Premise(NamedTuple):
    atom: Atom
    position: int
    skip: int


class Plan:
    """For each premise of each rule, a tree of the ways to join the others. The kernel takes the narrowest."""

    def __init__(self, rules: Sequence[Rule], *, shortcuts: bool) -> None:
        self.constants = list(dict.fromkeys(name for rule in rules for name in rule.constants))
        self.premises = max((len(rule.body) for rule in rules), default=1)
        if self.premises > at.MAX_PREMISES:
            raise LimitError(f"a rule has {self.premises} premises, and the limit is {at.MAX_PREMISES}")
        self._first_variable = at.FIRST_CONSTANT + len(self.constants)
        self.registers = self._first_variable + at.WIDTH * self.premises
        self._steps: list[Step] = []
        self._indexes: dict[_Index, int] = {}

        skips = needless_premises(rules) if shortcuts else {}
        triggers = []
        for number, rule in enumerate(rules):
            *body, head = self._atoms(rule)
            premises = [_Premise(atom, i, skips.get((number, i), at.NO_RULE - 1) + 1) for i, atom in enumerate(body)]
            triggers += [self._join(first, premises, set(), head, number + 1, trigger=True) for first in premises]
        filings = [self._filing(index, number) for index, number in self._indexes.items()]

        agenda = []
        for predicate in (None, *range(at.FIRST_CONSTANT, self._first_variable)):
            for group in (filings, triggers):
                agenda.append(len(self._steps))
                self._steps += [step for step in group if self._suits(step, predicate)]
            agenda.append(len(self._steps))
        self.agenda = np.array(agenda, np.int64) * at.STEP
        self._sized: dict[tuple[int, int], tuple[NDArray[np.int64], int]] = {}

    def sized(self, symbols: int, capacity: int) -> tuple[NDArray[np.int64], int]:
        """The steps, and how many buckets they use, for two sizes that are powers of two."""
        if (symbols, capacity) not in self._sized:
            sizes = np.array([(1, symbols, capacity // 4)[min(len(i.key), 2)] for i in self._indexes], np.int64)
            steps = np.array([*self._steps, [0] * at.STEP], np.int64)
            indexed = steps[:, at.MASK] > 0
            index = steps[indexed, at.TABLE]
            steps[indexed, at.TABLE] = (sizes.cumsum() - sizes)[index]
            steps[indexed, at.MASK] = sizes[index] - 1
            self._sized[symbols, capacity] = steps, int(sizes.sum()) + 1
        return self._sized[symbols, capacity]

    def _atoms(self, rule: Rule) -> list[Atom]:
        variables = dict.fromkeys(name for atom in rule.body for name in atom if is_variable(name))
        register = {name: at.FIRST_CONSTANT + i for i, name in enumerate((*self.constants, *variables))}
        return [_pad([register[name] for name in atom]) for atom in (*rule.body, rule.head)]

    def _is_variable(self, register: int) -> bool:
        return register >= self._first_variable

    def _suits(self, step: Step, predicate: int | None) -> bool:
        wanted = step[at.EXPECT + PREDICATE]
        return wanted == predicate or self._is_variable(wanted)

    def _match(self, atom: Atom, bound: set[int], skip: int) -> Step:
        step = [0] * at.STEP
        for column, register in enumerate(atom):
            binds = self._is_variable(register) and register not in bound and register not in atom[:column]
            step[at.WRITE + column] = register if binds else at.SCRATCH
            step[at.EXPECT + column] = register
        step[at.SKIP] = skip
        return step

    def _join(
        self, premise: _Premise, left: list[_Premise], bound: set[int], head: Atom, rule: int, *, trigger: bool = False
    ) -> Step:
        step = self._match(premise.atom, bound, premise.skip)
        step[at.RULE], step[at.PREMISE] = rule, premise.position
        step[at.HEAD : at.HEAD + at.WIDTH] = head
        if not trigger:
            self._look_up(step, premise, bound)

        bound = bound | {register for register in premise.atom if self._is_variable(register)}
        left = sorted((p for p in left if p is not premise), key=lambda p: -len(bound.intersection(p.atom)))
        # Only the last two premises are ordered at run time: more would multiply the indexes.
        choices = [p for p in left if bound.intersection(p.atom)] if len(left) == 2 else []
        following = [self._join(choice, left, bound, head, rule) for choice in choices or left[:1]]
        step[at.NEXT], step[at.CHOICES] = len(self._steps) * at.STEP, len(following)
        self._steps += following
        return step

    def _look_up(self, step: Step, premise: _Premise, bound: set[int]) -> None:
        atom = premise.atom
        if all(register in bound for register in atom if self._is_variable(register)):
            step[at.KEY : at.KEY + at.WIDTH] = atom
            step[at.TABLE] = at.WHOLE_ROW
        else:
            key = tuple(column for column, register in enumerate(atom) if register in bound)
            index = _Index(tuple(None if self._is_variable(r) else r for r in atom), key, premise.skip)
            _use_index(step, self._indexes.setdefault(index, len(self._indexes)), [atom[column] for column in key])

    def _filing(self, index: _Index, number: int) -> Step:
        atom = tuple(self._first_variable + i if r is None else r for i, r in enumerate(index.constants))
        step = self._match(atom, set(), index.skip)
        _use_index(step, number, [atom[column] for column in index.key])
        return step


def _pad(registers: list[int]) -> Atom:
    return (*registers, *[at.ZERO] * (at.WIDTH - len(registers)))


def _use_index(step: Step, number: int, key: list[int]) -> None:
    """Until `Plan.sized` knows the sizes, TABLE holds the index's number and MASK only marks the step."""
    step[at.KEY : at.KEY + at.WIDTH] = _pad(key)
    step[at.TABLE], step[at.MASK] = number, 1
