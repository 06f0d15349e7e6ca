"""Which entries a fact must try. With thousands of rules, it must be few of them.

An entry is listed under its rarest constant. That leaves crowds where many rules share a whole premise, as in
`?x type Person, ?x code 17`. Such triggers form a family: the kernel looks up which codes this `?x` has, and tries only
the members that name one of them.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deixis.engine import layout as at
from deixis.engine.shortcuts import Skip
from deixis.logic.rules import HIDDEN, is_variable
from deixis.logic.statements import PREDICATE, Statement

Pattern = tuple[tuple[int, int], ...]  # the columns that hold a constant, each with the constant's slot
_CROWD = 16


class Kinship(NamedTuple):
    trigger: Statement
    general: Statement  # another premise, with variables for the constants that vary
    column: int  # where it has the constant that tells the members apart


@dataclass(slots=True)
class Entry:
    """A filing, which has only the first five fields, or a trigger: one `premise` of a `body`."""

    kind: int
    step: int
    frame: int
    skip: Skip
    pattern: Pattern
    needs: Sequence[int] = (0,) * at.WIDTH
    premise: int = 0
    body: Sequence[tuple[Statement, Pattern]] = ()
    scout: int = 0
    slot: int = 0


def _places(entries: Sequence[Entry]) -> tuple[list[tuple[int, int]], Counter[tuple[int, int]]]:
    """The list of each entry, as a kind of column and a slot; and how many entries have each constant."""
    uses = Counter(constant for entry in entries for constant in entry.pattern)
    rarity = {constant: (count, constant[0] != PREDICATE) for constant, count in uses.items()}
    rarest = (min(entry.pattern, key=rarity.__getitem__, default=(at.ANY_FACT, 0)) for entry in entries)
    return [(entry.kind + column, slot) for entry, (column, slot) in zip(entries, rarest, strict=True)], uses


def families(triggers: Sequence[Entry]) -> dict[Kinship, list[tuple[Entry, int]]]:
    """The members of each, with the slots of the constants that tell them apart."""
    places, uses = _places(triggers)
    sizes = Counter(places)
    found: dict[Kinship, list[tuple[Entry, int]]] = {}
    for entry, place in zip(triggers, places, strict=True):
        if sizes[place] < _CROWD:
            continue
        trigger = entry.body[entry.premise][0]
        shared = {name: f"?{column}" for column, name in enumerate(trigger) if is_variable(name)}
        near = [(atom, pattern) for atom, pattern in entry.body if not shared.keys().isdisjoint(atom)]
        options = [(uses[constant], constant, atom, pattern) for atom, pattern in near for constant in pattern]
        if options and 4 * min(options)[0] <= sizes[place]:
            _, (varying, slot), atom, pattern = min(options)
            common = {column for column, other in pattern if column != varying and uses[column, other] >= _CROWD}
            if atom[PREDICATE].startswith(HIDDEN) and PREDICATE not in common:
                continue  # a variable would not match it
            general = tuple(name if c in common else shared.get(name, f"?any{c}") for c, name in enumerate(atom))
            kinship = Kinship(tuple(shared.get(name, name) for name in trigger), general, varying)
            found.setdefault(kinship, []).append((entry, slot))
    return {kinship: members for kinship, members in found.items() if 2 * len(members) >= _CROWD}


class Agenda(NamedTuple):
    entries: NDArray[np.int32]
    lists: NDArray[np.int32]
    columns: int  # a bit for each kind of column that has a list

    @classmethod
    def of(cls, listed: Sequence[Entry], scouts: Sequence[Entry], slots: int) -> "Agenda":
        """The scouts, which look for a family's members, are numbered from 1. They come last, and are in no list."""
        places, _ = _places(listed)
        entries = np.array(
            [(e.step, e.frame, *e.skip, e.scout, e.slot, *e.needs) for e in (*listed, *scouts)], np.int32
        ).reshape(-1, at.ENTRY)
        numbers = np.array([column * slots + slot for column, slot in places], np.intp)
        starts = np.bincount(numbers + 1, minlength=2 * at.TRIGGERS * slots + 1).cumsum()
        scout_of, slot_of = entries[: len(listed), at.SCOUT], entries[: len(listed), at.SLOT]
        order = np.lexsort((slot_of, scout_of, numbers))
        if scouts:
            scout_of[scout_of > 0] += len(listed) - 1
            members = np.flatnonzero(scout_of[order])
            np.maximum.at(entries[:, at.FAMILY_END], scout_of[order[members]], len(starts) + members + 1)
        lists = np.concatenate([len(starts) + starts, order]).astype(np.int32)
        return cls(entries, lists, sum({1 << column for column, _ in places}))
