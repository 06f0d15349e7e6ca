"""Run rules over a knowledge base until nothing is new."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from deixis.engine import layout as at
from deixis.engine.plan import Plan
from deixis.errors import LimitError
from deixis.logic.knowledge import KnowledgeBase, Rows
from deixis.logic.rules import Rule
from deixis.system import memory, native, progress

MAX_STATEMENTS = 1 << 29
_BYTES_PER_STATEMENT = 56


@dataclass(frozen=True)
class Closure:
    """The distinct input rows, then the seeds, then what follows, each after its premises."""

    rows: Rows
    given: int
    seeded: int
    origins: Rows  # for each row, its rule's place in `rules` plus one; 0 for input and seeds
    premises: Rows  # for each row, the rows that it came from; empty unless proofs were asked for
    round_ends: list[int]  # where each round's conclusions end; empty unless rounds were asked for
    rules: Sequence[Rule]

    @property
    def new(self) -> Rows:
        return self.rows[self.given :]

    def derivation(self, row: int) -> tuple[Rule | None, list[int]]:
        if self.origins[row] == at.GIVEN:
            return None, []
        rule = self.rules[self.origins[row] - 1]
        return rule, self.premises[row, : len(rule.body)].tolist()

    def support(self, rows: Sequence[int]) -> list[int]:
        """The input rows on which these rest, in the order in which a proof uses them."""
        seen: dict[int, None] = {}
        pending = list(reversed(rows))
        while pending:
            if (row := pending.pop()) not in seen:
                seen[row] = None
                pending += reversed(self.derivation(row)[1])
        return [row for row in seen if row < self.given]

    def find(self, row: Sequence[int]) -> int | None:
        candidates = np.flatnonzero(self.rows[:, 0] == row[0])
        found = candidates[(self.rows[candidates] == row).all(axis=1)]
        return int(found[0]) if len(found) else None


class Program:
    """Rules, ready to run on any number of knowledge bases."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = tuple(rules)

    @cached_property
    def _fast_plan(self) -> Plan:
        return Plan(self.rules, shortcuts=True)

    @cached_property
    def _literal_plan(self) -> Plan:
        return Plan(self.rules, shortcuts=False)

    def run(
        self, kb: KnowledgeBase, seeds: Rows | None = None, *, rounds: int | None = None, proofs: bool = False
    ) -> Closure:
        """Close `kb`. With `rounds`, apply the rules as they are written, at most that many times."""
        seeds = kb.rows[:0] if seeds is None else seeds
        plan = self._fast_plan if rounds is None else self._literal_plan
        tables = _Tables(plan, kb, len(kb.rows) + len(seeds), plan.premises if proofs else 0)
        given, seeded = tables.load(kb.rows), tables.load(seeds)
        round_ends: list[int] = []
        if rounds is None:
            tables.work(MAX_STATEMENTS)
        else:
            end = seeded
            while len(round_ends) < rounds and tables.work(end) > end:
                round_ends.append(end := tables.count)
        count = tables.count
        rows = tables.rows[:count, : kb.rows.shape[1]]
        return Closure(rows, given, seeded, tables.origins[:count], tables.proofs[:count], round_ends, self.rules)


def _power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


class _Tables:
    """The kernel's memory. Pages of zeros cost nothing until they are written, so it is sized generously."""

    def __init__(self, plan: Plan, kb: KnowledgeBase, expected: int, proof_width: int) -> None:
        self._kernel = native.load("deixis.engine.kernel")
        self._plan = plan
        constants = kb.symbols.intern(plan.constants)
        self._registers = np.zeros(plan.registers, np.int32)
        self._registers[at.FIRST_CONSTANT : at.FIRST_CONSTANT + len(constants)] = constants
        self._slots = np.zeros(_power_of_two(len(kb.symbols) + 1), np.int32)
        self._slots[constants] = np.arange(1, len(constants) + 1)
        self._stack = np.zeros(3 * plan.premises, np.int64)
        self._state = np.zeros(at.STATE, np.int64)
        self._state[at.PROOF_WIDTH] = proof_width
        self.rows = np.zeros((0, at.WIDTH), np.int32)
        self.origins = np.zeros(0, np.int32)
        self.proofs = np.zeros((0, max(proof_width, 1)), np.int32)
        self._links = np.zeros((0, 2), np.int32)
        headroom = 8 if expected < 1 << 18 else 1.4
        self._resize(_power_of_two(max(int(headroom * expected), 128)))

    @property
    def count(self) -> int:
        return int(self._state[at.COUNT])

    def load(self, rows: Rows) -> int:
        if len(rows):
            start = self.count
            self.rows[start : start + len(rows), : rows.shape[1]] = rows
            self._state[at.PENDING] = start + len(rows)
            self._call()
        return self.count

    def work(self, stop: int) -> int:
        """Draw the conclusions of the first `stop` facts."""
        self._state[at.STOP] = stop
        while (status := self._call()) != at.FINISHED:
            progress.report("reasoning", detail=f"{self.count:,} statements")
            if status == at.FACTS_FULL:
                self._resize(len(self.rows) * (4 if len(self.rows) < 1 << 23 else 2))
            elif status == at.LINKS_FULL:
                self._grow_links(2 * len(self._links))
        return self.count

    def _resize(self, capacity: int) -> None:
        if capacity > MAX_STATEMENTS:
            raise LimitError(f"the closure is past the limit of {MAX_STATEMENTS:,} statements. {memory.ADVICE}")
        count, state = self.count, self._state
        memory.require((capacity - count) * _BYTES_PER_STATEMENT, f"room for {capacity:,} statements")
        self._steps, buckets = self._plan.sized(len(self._slots), capacity)
        self._known, self._chain = np.zeros(capacity, np.int32), np.zeros(capacity, np.int32)
        self._buckets = np.zeros(2 * buckets, np.int32)
        self.rows, self.origins = _grown(self.rows, capacity), _grown(self.origins, capacity)
        self.proofs = _grown(self.proofs, capacity if state[at.PROOF_WIDTH] else 1)
        # The kernel hashes and files the facts again, and goes on from DONE.
        state[at.COUNT] = state[at.FILED] = state[at.LINKS] = 0
        state[at.PENDING], state[at.CAPACITY] = count, capacity
        self._grow_links(max(2 * capacity, len(self._links)))

    def _grow_links(self, size: int) -> None:
        if size >= 1 << 31:
            raise LimitError(f"the indexes are past the limit of {1 << 31:,} entries. {memory.ADVICE}")
        memory.require(8 * size, "an index")
        self._links = _grown(self._links[: self._state[at.LINKS] + 1], size)
        self._state[at.LINK_CAPACITY] = size

    def _call(self) -> int:
        return self._kernel(
            *(self._state, self._steps, self._plan.agenda, self._stack, self._registers, self._slots),
            *(self.rows, self.origins, self.proofs, self._known, self._chain, self._buckets, self._links),
        )


def _grown(array: Rows, length: int) -> Rows:
    larger = np.zeros((length, *array.shape[1:]), np.int32)
    larger[: len(array)] = array
    return larger
