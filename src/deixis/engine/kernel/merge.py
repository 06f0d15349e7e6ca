"""Step three: add to the facts what is new in a buffer.

The set of known facts is a hash table that is at most half full. A slot holds a fact's number plus one, and in its
spare high bits some of the hash, which saves a look at most of the facts that are not the one sought.
"""

from numba import int32

from deixis.engine import layout as at
from deixis.engine.kernel.tables import Pointer, Tables, compiled, inline, mix, part, prefetch, root

Fact = tuple[int, int, int, int]
_AHEAD = 16  # so many records' slots are on their way from memory at once


@inline
def read(record: Pointer, length: int) -> Fact:
    return record[0], record[1], record[2], int32(record[3] & ~at.RETIRED if length > 3 else 0)


@inline
def home(t: Tables, fact: Fact) -> tuple[int, int]:
    """The first slot to try, and the high bits."""
    hashed, mask = mix(*fact), 2 * t.marks[at.CAPACITY] - 1
    return hashed >> 34 & mask, hashed >> 3 & 0x7FFFFFFF & ~mask


@inline
def difference(row: Pointer, fact: Fact) -> int:
    return (row[0] ^ fact[0]) | (row[1] ^ fact[1]) | (row[2] ^ fact[2]) | (row[3] ^ fact[3])


@inline
def probe(t: Tables, fact: Fact, compared: int) -> tuple[int, int]:
    """The number of the oldest such fact, or NONE; and the slot at which the search ended."""
    (slot, high), mask = home(t, fact), 2 * t.marks[at.CAPACITY] - 1
    while t.known[slot]:
        number = (t.known[slot] & mask) - 1
        if t.known[slot] & ~mask == high and difference(part(t.rows, at.WIDTH * number), fact) & compared == 0:
            return number, slot
        slot = (slot + 1) & mask
    return at.NONE, slot


@inline
def find(t: Tables, fact: Fact, compared: int) -> int:
    return probe(t, fact, compared)[0]


@inline
def add(t: Tables, fact: Fact, origin: int) -> None:
    """Store a fact, unless it is known and not retired."""
    number, slot = probe(t, fact, ~0)
    if number == at.NONE:
        count = t.marks[at.COUNT]
        row = part(t.rows, at.WIDTH * count)
        row[0], row[1], row[2], row[3] = fact
        t.origins[count] = origin
        t.known[slot] = home(t, fact)[1] | count + 1
        t.marks[at.COUNT] = t.marks[at.HASHED] = count + 1


@inline
def look_ahead(t: Tables, records: Pointer, place: int, end: int, length: int) -> None:
    if place + _AHEAD * length < end:
        prefetch(part(t.known, home(t, read(part(records, place + _AHEAD * length), length))[0]))


@compiled
def rehash(t: Tables) -> None:
    """Enter the facts in a set that has been replaced by a larger one."""
    count, mask = t.marks[at.COUNT], 2 * t.marks[at.CAPACITY] - 1
    for number in range(t.marks[at.HASHED], count):
        look_ahead(t, t.rows, at.WIDTH * number, at.WIDTH * count, at.WIDTH)
        slot, high = home(t, read(part(t.rows, at.WIDTH * number), at.WIDTH))
        while t.known[slot]:
            slot = (slot + 1) & mask
        t.known[slot] = high | number + 1
    t.marks[at.HASHED] = count


@compiled
def merge(t: Tables) -> int:
    """The buffer holds conclusions, or else rows of input."""
    rehash(t)
    length, place, end = t.lane[at.RECORD], t.lane[at.MERGED], t.lane[at.FOUND]
    while place < end:
        if t.marks[at.COUNT] == t.marks[at.CAPACITY]:
            t.lane[at.MERGED] = place
            return at.FACTS_FULL
        look_ahead(t, t.buffer, place, end, length)
        record, place = part(t.buffer, place), place + length
        # An equation takes effect at once, so that of the n² among n names only n are stored.
        equation = record[1] == t.marks[at.SAME] and record[0] != record[2] and length == at.CONCLUSION
        if not equation or root(t, record[0]) != root(t, record[2]):
            add(t, read(record, length), record[at.WIDTH] if length == at.CONCLUSION else at.GIVEN)
            if equation:
                t.lane[at.MERGED] = place
                return at.NEW_EQUATION
    t.lane[at.MERGED] = t.lane[at.FOUND] = 0
    return at.FINISHED


@compiled
def sift(t: Tables) -> None:
    """Drop conclusions that are filed, or that came just before. Unlike a merge, all lanes can do it at once."""
    recent, kept, end = part(t.buffer, t.lane[at.ROOM]), 0, t.lane[at.FOUND]
    for place in range(0, end, at.CONCLUSION):
        look_ahead(t, t.buffer, place, end, at.CONCLUSION)
        fact = read(part(t.buffer, place), at.WIDTH)
        slot = home(t, fact)[0] & at.RECENT - 1
        repeated = recent[slot] < kept and difference(part(t.buffer, recent[slot]), fact) == 0
        if not repeated and not 0 <= find(t, fact, ~0) < t.state[at.FILED]:
            for field in range(at.CONCLUSION):
                t.buffer[kept + field] = t.buffer[place + field]
            recent[slot] = kept
            kept += at.CONCLUSION
    t.lane[at.FOUND] = kept
