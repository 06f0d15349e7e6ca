"""Close knowledge bases of named statements with the network, and keep the round in which each statement came."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from deixis.logic.knowledge import Rows, Symbols
from deixis.logic.statements import Statement
from deixis.models.graph_pointer.deduction import Deduction
from deixis.models.graph_pointer.network import Pointer
from deixis.system import progress

Filter = Callable[[Statement], bool]


@dataclass
class Closed:
    symbols: Symbols
    rounds: list[Rows]  # the input, then what each round added
    is_whole: bool = True  # False: it grew past the limit

    def state(self, rounds: int | None = None) -> Rows:
        return np.concatenate(self.rounds[:rounds])


def close(
    pointer: Pointer, inputs: Sequence[Sequence[Statement]], untaught: Sequence[Filter], max_growth: float = np.inf
) -> list[Closed]:
    """`untaught` says, for each input, which statements the network's answers about are worth nothing."""
    closed = [Closed(symbols, [rows]) for rows, symbols in map(pointer.forms.encode, inputs)]
    deduction, given = Deduction(pointer, [one.rounds[0] for one in closed]), np.array(list(map(len, inputs)))
    added = np.zeros(len(inputs), int)

    def is_taught(owner: int, row: list[int], _: float) -> bool:
        return not untaught[owner](pointer.forms.decode(row, closed[owner].symbols))

    for found in deduction.rounds(is_taught):
        for owner in np.unique(found.owners):
            closed[owner].rounds.append(found.rows[found.owners == owner])
        added += np.bincount(found.owners, minlength=len(inputs))
        deduction.running &= added / np.maximum(given, 1) <= max_growth
        if len(inputs) == 1:
            progress.report("pointing", detail=f"{added[0]:,} new statements")
    for one, is_whole in zip(closed, deduction.running, strict=True):
        one.is_whole = is_whole
    return closed
