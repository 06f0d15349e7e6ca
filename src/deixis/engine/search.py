"""Run one plan over the facts: drive the kernel, give it room, and share large joins among threads."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deixis.engine import layout as at
from deixis.engine.facts import MAX_STATEMENTS, Facts, grown, power_of_two
from deixis.engine.plan import Plan
from deixis.errors import LimitError
from deixis.logic.knowledge import Rows, SymbolTable
from deixis.system import memory, native, progress, threads

# How the facts are cut up never depends on the number of threads, so neither does the order of the conclusions.
_LANES = 16
_MOST_FACTS_IN_A_LANE = 1 << 15
_RECORDS, _RECORDS_OF_A_SHARED_LANE = 1 << 12, 1 << 16


class _Lane(NamedTuple):
    cursor: NDArray[np.int64]
    registers: Rows
    buffer: Rows

    @property
    def busy(self) -> bool:
        return bool(self.cursor[at.CURRENT] < self.cursor[at.END])


class Search:
    """The indexes of a plan, and how far its joins have got. Any number of searches can share the facts."""

    def __init__(self, plan: Plan, facts: Facts, symbols: SymbolTable, rules_before: int = 0) -> None:
        self._plan, self._facts = plan, facts
        ids = symbols.intern(plan.constants)
        self.constants = np.array(ids, np.int32)
        self._slots = np.zeros(max(ids, default=0) + 1, np.int32)
        self._slots.put(self.constants, plan.slots)
        self._filed = plan.filed.repeat(at.SHARDS)
        capacity, indexes = len(facts.rows), len(plan.filed)
        direct = min(len(symbols), 2 * capacity // indexes)
        self._keys = np.zeros(min(power_of_two(len(symbols)), 4 * capacity), np.int32)
        self._direct = np.zeros(indexes * direct * at.DIRECT_GROUP + 1, np.int32)
        self._groups = np.zeros((min(capacity, 1 << 12), at.GROUP), np.int32)
        self._links = np.empty((min(4 * capacity, 1 << 22), 2), np.int32)

        state = [0] * at.STATE
        state[at.MODE], state[at.COMPARED] = plan.mode, ~at.RETIRED if plan.mode == at.EXPLAIN else ~0
        state[at.STOP], state[at.RULES_BEFORE] = MAX_STATEMENTS, rules_before
        state[at.LINK_CAPACITY], state[at.GROUP_CAPACITY] = len(self._links), len(self._groups)
        state[at.SLOTS], state[at.CONSTANTS], state[at.COLUMNS] = len(self._slots), len(ids) + 1, plan.agenda.columns
        state[at.KEY_MASK], state[at.DIRECT] = len(self._keys) - 1, direct
        self._state = np.array(state, np.int64)
        self._lane = self._new_lane(_RECORDS)

    @property
    def finished(self) -> bool:
        return self._state.item(at.DONE) == len(self._facts)

    def load(self, rows: Rows) -> None:
        """Add rows of input to the facts."""
        if len(rows):
            self._perform(at.MERGE, self._reading(rows))

    def find(self, row: Rows) -> int:
        """The number of the oldest such fact, retired or not; or NONE."""
        return self._call(at.FIND, self._reading(row))

    def saturate(self, stop: int = MAX_STATEMENTS) -> None:
        """Draw the conclusions of the first `stop` facts."""
        self._state[at.STOP] = stop
        lanes: list[_Lane] = []
        while (status := self._perform(at.SATURATE, self._lane)) != at.FINISHED:
            if status == at.MANY_WAITING:
                self._share(lanes)
            self._report()

    def matches(self, start: int, end: int, ceiling: int = MAX_STATEMENTS) -> Iterator[Rows]:
        """What the facts from `start` to `end` trigger: for each match its premises, and last its rule's number."""
        cursor, _, buffer = self._lane
        cursor[at.CURRENT], cursor[at.END], cursor[at.CEILING], cursor[at.PLACE] = start, end, ceiling, 0
        while self._lane.busy:
            cursor[at.FOUND] = 0
            self._perform(at.FILE_AND_JOIN, self._lane)
            yield buffer[: cursor[at.FOUND]].reshape(-1, cursor[at.RECORD])

    def _share(self, lanes: list[_Lane]) -> None:
        """Join the waiting facts in several lanes at once, and merge their buffers in order.

        A merge only adds facts that no join looks at yet, so it need not wait for the later lanes. All else must.
        """
        with ThreadPoolExecutor(count) if (count := threads.count()) > 1 else nullcontext() as pool:
            # Sifting pays if the merge cannot keep up. Once facts can retire, it has a say in the order of the rows.
            task = at.JOIN_AND_SIFT if count > 2 or self._facts.has_equality else at.JOIN
            while busy := self._deal(lanes):
                while busy:
                    joins, can_merge = (pool.map if pool else map)(partial(self._call, task), busy), True
                    for lane, _ in zip(busy, joins, strict=True):
                        can_merge = can_merge and self._call(at.MERGE, lane) == at.FINISHED
                    for lane in busy:
                        self._perform(at.SETTLE, lane)
                    busy = [lane for lane in busy if lane.busy]
                    self._report()

    def _deal(self, lanes: list[_Lane]) -> list[_Lane]:
        """The lanes among which the next facts have been shared out; none if too few are waiting."""
        start = self._state.item(at.DONE)
        waiting = min(self._state.item(at.FILED) - start, _LANES * _MOST_FACTS_IN_A_LANE)
        if waiting < at.MANY:
            return []
        count = min(2 * waiting // at.MANY, _LANES)
        lanes += [self._new_lane(_RECORDS_OF_A_SHARED_LANE, at.RECENT) for _ in range(len(lanes), count)]
        for lane, span in zip(lanes, pairwise(start + waiting * i // count for i in range(count + 1)), strict=False):
            lane.cursor[at.CURRENT], lane.cursor[at.END] = span
        self._state[at.DONE] = start + waiting
        return lanes[:count]

    def _new_lane(self, records: int, recent: int = 0) -> _Lane:
        plan = self._plan
        cursor = np.zeros(at.STACK + at.LEVEL * plan.depth, np.int64)
        cursor[at.RECORD] = length = at.CONCLUSION if plan.mode == at.DERIVE else plan.depth + 1
        cursor[at.ROOM] = length * records
        registers = plan.frames.copy()
        registers.put(plan.constant_registers, self.constants.take(plan.constant_numbers))
        return _Lane(cursor, registers, (np.zeros if recent else np.empty)(length * records + recent, np.int32))

    def _reading(self, rows: Rows) -> _Lane:
        """A lane that has these rows in its buffer."""
        cursor = np.zeros(at.STACK, np.int64)
        cursor[at.RECORD], cursor[at.FOUND] = rows.shape[-1], rows.size
        return _Lane(cursor, self._lane.registers, np.ascontiguousarray(rows, np.int32))

    def _report(self) -> None:
        progress.report("reasoning", detail=f"{len(self._facts):,} statements")

    def _perform(self, task: int, lane: _Lane) -> int:
        while (status := self._call(task, lane)) >= at.FACTS_FULL:
            if status == at.FACTS_FULL:
                self._facts.grow()
            elif status == at.LINKS_FULL:
                self._grow_links()
            else:
                self._grow_groups()
        return status

    def _grow_links(self) -> None:
        size = 2 * len(self._links)
        if size >= 1 << 31:
            raise LimitError(f"the indexes are past the limit of {size // 2:,} entries. {memory.ADVICE}")
        memory.require(2 * self._links.nbytes, "an index")
        self._links = grown(self._links, size)
        self._state[at.LINK_CAPACITY] = size

    def _grow_groups(self) -> None:
        old = self._groups
        factor = 4 if len(old) < 1 << 20 else 2
        memory.require(factor * old.nbytes, "an index")
        self._groups = np.zeros((factor * len(old), at.GROUP), np.int32)
        self._state[at.GROUP_CAPACITY] = len(self._groups)
        self._call(at.REGROUP, self._reading(old))

    def _call(self, task: int, lane: _Lane) -> int:
        facts, plan = self._facts, self._plan
        lane.cursor[at.TASK] = task
        return native.load("deixis.engine.kernel")(
            facts.marks, self._state, lane.cursor,
            facts.rows, facts.origins, facts.known, facts.symbols, facts.uses,
            plan.steps, plan.agenda.entries, plan.agenda.lists, self._slots,
            self._filed, self._keys, self._direct, self._groups, self._links,
            lane.registers, lane.buffer,
        )  # fmt: skip
