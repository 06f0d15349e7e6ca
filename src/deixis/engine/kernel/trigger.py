"""Step two begins here: of all the joins that there are, start those in which a fact may have a part."""

from deixis.engine import layout as at
from deixis.engine.kernel.file import group_of
from deixis.engine.kernel.join import search
from deixis.engine.kernel.tables import (
    Pointer,
    Tables,
    bit_of,
    compiled,
    ignores,
    inline,
    keys_of,
    listed,
    matches,
    part,
    shard_of,
    slot_of,
)
from deixis.logic.statements import PREDICATE

_NO_SLOT = 1 << 40
_LINKS_PER_TRY = 32  # so many links are walked in the time that it takes to try a rule


@inline
def horizon_of(t: Tables, step: Pointer, frame: Pointer, fact: int) -> int:
    """The last fact that a join may use."""
    if t.state[at.MODE] == at.EXPLAIN:
        return min(fact - 1, t.lane[at.CEILING])
    # A rule that makes names equal looks ahead too: the first of n names then retires all, before n² pairs are tried.
    if t.state[at.MODE] == at.LIST or frame[step[at.HEAD + PREDICATE]] == t.marks[at.SAME]:
        return t.state[at.FILED] - 1
    return fact


@inline
def unfilled(t: Tables) -> int:
    """The bits of the indexes that may not have seen all the lane's facts."""
    first, last = listed(t, at.FILINGS, at.ON_DEMAND, 0)
    bits = 0
    for place in range(first, last):
        index = t.agenda[place]
        has_shards = t.steps[t.entries[at.ENTRY * index + at.FIRST_STEP] + at.SHARD] != at.ZERO
        if has_shards or t.filed[at.SHARDS * index] < t.lane[at.END]:
            bits |= bit_of(index)
    return bits


@inline
def missing_keys(t: Tables, fact: int, unknown: int) -> tuple[int, int, int, int]:
    """For each column, the bits of the indexes that surely have nothing under its symbol."""
    row = part(t.rows, at.WIDTH * fact)
    a, b, c, d = keys_of(t, row[0]), keys_of(t, row[1]), keys_of(t, row[2]), keys_of(t, row[3])
    return ~(a[0] | unknown), ~(b[0] | unknown), ~(c[0] | unknown), ~(d[0] | unknown)


@compiled
def next_member(t: Tables, place: int, fact: int) -> int:
    """The first of a family, from this one on, that the fact may suit. NONE if an index must be filled first."""
    member = part(t.entries, at.ENTRY * t.agenda[place])
    scout = part(t.entries, at.ENTRY * member[at.SCOUT])
    step, frame, end = part(t.steps, scout[at.FIRST_STEP]), part(t.registers, scout[at.FRAME]), scout[at.FAMILY_END]
    if not matches(step, frame, part(t.rows, at.WIDTH * fact), t.state[at.COMPARED]):
        return end
    horizon, lookup = horizon_of(t, step, frame, fact), part(step, step[at.NEXT])
    if t.filed[shard_of(lookup, frame)] <= horizon:
        t.lane[at.WANTED], t.lane[at.HORIZON], t.lane[at.AT_LINK] = shard_of(lookup, frame) + 1, horizon, 0
        return at.NONE
    group = group_of(t, lookup, frame)
    if group[at.SIZE] * group[at.SIZE] > _LINKS_PER_TRY * (end - place):
        return place
    link, least = group[at.FIRST], _NO_SLOT
    while link:
        slot = slot_of(t, t.links[2 * link], scout[at.COLUMN])
        link, least = t.links[2 * link + 1], slot if member[at.SLOT] <= slot < least else least
    while place < end:  # the members are in the order of their slots
        middle = (place + end) // 2
        place, end = (middle + 1, end) if t.entries[at.ENTRY * t.agenda[middle] + at.SLOT] < least else (place, middle)
    return place


@inline
def try_entry(t: Tables, entry: Pointer, fact: int, resume: bool) -> bool:
    """False if the join has to pause."""
    lane, frame, origin = t.lane, part(t.registers, entry[at.FRAME]), t.origins[fact] - t.state[at.RULES_BEFORE]
    if (origin != frame[at.RULE]) if t.state[at.MODE] == at.EXPLAIN else ignores(t, entry, fact):
        return True
    step, link, depth = entry[at.FIRST_STEP], ~fact, at.STACK
    horizon = horizon_of(t, part(t.steps, step), frame, fact)
    if resume and lane[at.AT_LINK]:
        step, link, depth, horizon = lane[at.AT_STEP], lane[at.AT_LINK], lane[at.DEPTH], lane[at.HORIZON]
    return search(t, frame, step, link, depth, horizon)


@compiled
def join(t: Tables) -> int:
    """Go through the lane's facts until they are done, the buffer is full, or it is time to pause."""
    lane, columns, unknown = t.lane, t.state[at.COLUMNS] >> at.TRIGGERS, unfilled(t)
    paused = lane[at.PLACE]  # the agenda has a fact's lists in rising order, so one place in it says how far we were
    for fact in range(lane[at.CURRENT], lane[at.END]):
        a, b, c, d = missing_keys(t, fact, unknown)
        for column in range(at.ANY_FACT + 1):
            first, last = listed(t, at.TRIGGERS, column, fact) if columns >> column & 1 else (0, 0)
            place = max(first, paused)
            while place < last:
                entry = part(t.entries, at.ENTRY * t.agenda[place])
                needs = part(entry, at.NEEDS)
                suited = next_member(t, place, fact) if entry[at.SCOUT] and place != paused else place
                if suited > place:
                    place = suited
                elif suited == place and (
                    needs[0] & a | needs[1] & b | needs[2] & c | needs[3] & d  # most joins end here
                    or try_entry(t, entry, fact, place == paused)
                ):
                    place += 1
                else:
                    lane[at.CURRENT], lane[at.PLACE] = fact, place
                    return at.PAUSED
        paused = 0
    lane[at.CURRENT], lane[at.PLACE] = lane[at.END], 0
    return at.FINISHED
