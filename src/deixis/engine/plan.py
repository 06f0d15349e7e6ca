"""Turn rules into the tables that the kernel runs. They name no symbol, so one plan serves any knowledge base."""

from collections.abc import Mapping, Sequence

import numpy as np

from deixis.engine import layout as at
from deixis.engine.agenda import Agenda, Entry, Pattern, families
from deixis.engine.shortcuts import Skip
from deixis.engine.steps import Atom, Shape, Steps, steps_for
from deixis.errors import LimitError, UsageError
from deixis.logic.rules import FALSE, HIDDEN, MAX_PREMISES, Rule, is_variable
from deixis.logic.statements import PREDICATE, Statement
from deixis.system import memory

_FEW_INDEXES = 16
_NO_SKIP = Skip(at.NO_RULE)


class Plan:
    """`skips` maps (rule, premise) to what it ignores. The kernel numbers the rules from 1."""

    @memory.without_collection()
    def __init__(self, rules: Sequence[Rule], mode: int, skips: Mapping[tuple[int, int], Skip]) -> None:
        self.mode = mode
        self.depth = max((len(rule.body) for rule in rules), default=0) + 1
        self._skips = {place: Skip(source + 1, loop) for place, (source, loop) in skips.items()}
        self._slots: dict[str, int] = {}  # the constants, numbered from 1
        self._starts: dict[Steps, int] = {}
        self._length = 0
        self._frames: list[int] = []
        self._constant_registers: list[int] = []
        self._indexes: dict[tuple[Pattern, tuple[int, ...], Skip], int] = {}
        self._filings: list[Entry] = []

        triggers = [entry for number, rule in enumerate(rules) for entry in self._add(number, rule)]
        scouts = self._add_scouts(triggers) if mode != at.EXPLAIN else []
        # To fill an index on demand takes a pass over the facts: worth it if there are few, or if it would hold all.
        for filing in self._filings if len(self._filings) <= _FEW_INDEXES else ():
            filing.pattern = ()
        self.filed = np.array([*(at.ALWAYS_FILED if filing.pattern else 0 for filing in self._filings), 0], np.int32)
        self.agenda = Agenda.of(self._filings + triggers, scouts, len(self._slots) + 1)
        self.steps = np.concatenate([*(steps.table for steps in self._starts), np.zeros(1, np.int32)])
        self.constants = list(self._slots)
        self.slots = np.arange(1, len(self.constants) + 1, dtype=np.int32)
        self.frames = np.array([*self._frames, 0], np.int32)
        self.constant_registers = np.array(self._constant_registers, np.intp)
        self.constant_numbers = self.frames[self.constant_registers].astype(np.intp) - 1

    def _add(self, number: int, rule: Rule, start_at: int | None = None) -> list[Entry]:
        """Give the rule its frame and its indexes, and return its triggers."""
        names = _names(rule)
        premises, guards = rule.premises, [(a, b) for a, _, b in rule.guards]
        if not premises or any(a == b for a, b in guards):
            return []
        if self.mode == at.EXPLAIN:  # the conclusion is matched first, as one more premise
            premises, start_at = (*premises, rule.head), len(premises)
        register = {name: at.FIRST_NAME + i for i, name in enumerate(names)}
        slots = {name: self._slots.setdefault(name, len(self._slots) + 1) for name in names if not is_variable(name)}
        patterns = [tuple((column, slots[n]) for column, n in enumerate(atom) if n in slots) for atom in premises]
        if self.mode == at.LIST and start_at is None:  # all the facts are there, so one start finds each match, once
            start_at = max(range(len(premises)), key=lambda premise: len(patterns[premise]))
        steps = steps_for(
            Shape(
                tuple(_registers(atom, register) for atom in premises),
                tuple((register[a], register[b]) for a, b in guards),
                _registers(rule.head, register),
                tuple(name not in slots for name in names),
                range(len(premises)) if start_at is None else (start_at,),
            )
        )
        if steps not in self._starts:
            self._starts[steps] = self._length
            self._length += len(steps.table)

        start, frame = self._starts[steps], len(self._frames)
        self._frames += [0] * at.FIRST_NAME + [slots.get(name, 0) for name in names]
        self._frames[frame + at.ONE], self._frames[frame + at.RULE] = 1, number + 1
        self._constant_registers += [frame + register[name] for name in slots]
        skips = [self._skips.get((number, premise), _NO_SKIP) for premise in range(len(premises))]
        for (premise, key), step in steps.filings.items():
            index = self._indexes.setdefault((patterns[premise], key, skips[premise]), len(self._indexes))
            if index == len(self._filings):
                self._filings.append(Entry(at.FILINGS, start + step, frame, skips[premise], patterns[premise]))
            self._frames.append(index)

        body, triggers = list(zip(premises, patterns, strict=True)), []
        for premise, step in steps.triggers.items():
            needs = [0] * at.WIDTH
            for column, index_register in steps.needs[premise]:
                needs[column] |= 1 << self._frames[frame + index_register] % at.KEY_BITS
            entry = Entry(at.TRIGGERS, start + step, frame, skips[premise], patterns[premise], needs, premise, body)
            triggers.append(entry)
        return triggers

    def _add_scouts(self, triggers: Sequence[Entry]) -> list[Entry]:
        """A family's scout is the trigger of a rule that has only what the members have in common."""
        scouts: list[Entry] = []
        for (trigger, general, column), members in families(triggers).items():
            scouts += self._add(at.NONE, Rule("scout", (trigger, general), FALSE), start_at=0)
            scouts[-1].slot = column
            for member, slot in members:
                member.scout, member.slot = len(scouts), slot
        return scouts


def _names(rule: Rule) -> list[str]:
    """Its distinct constants and variables, if it is a rule that can run."""
    if len(rule.body) > MAX_PREMISES:
        raise LimitError(f"{rule.name} has {len(rule.body)} premises, and the limit is {MAX_PREMISES}")
    matched = dict.fromkeys(name for atom in rule.premises for name in atom)
    others = dict.fromkeys(name for atom in (*(g[::2] for g in rule.guards), rule.head) for name in atom)
    if unbound := [name for name in others if is_variable(name) and name not in matched]:
        raise UsageError(f"{rule.name}: {unbound[0]} is in no premise that a statement can match")
    return list(matched | others)


def _registers(atom: Statement, register: Mapping[str, int]) -> Atom:
    hidden = 0 < len(atom) < at.WIDTH and atom[PREDICATE].startswith(HIDDEN)
    return (*[register[name] for name in atom], *[at.ONE] * hidden)
