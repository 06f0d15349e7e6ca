"""The inner loop. It is imported only to be compiled: see `deixis.system.native`.

Facts are taken in the order in which they became known. Each is filed in the indexes and joined with the facts
before it, so a rule instance is found once, when its last premise comes up.
"""

from typing import Any

from numba import cfunc, njit
from numba.types import CPointer, int32, int64

from deixis.engine import layout as at

Pointer = Any
inline = njit(forceinline=True, no_cpython_wrapper=True, error_model="numpy", _nrt=False)
WORK_BETWEEN_PAUSES = 30_000_000  # Python gets to see Ctrl-C and show progress


@inline
def spread(a: int, b: int, c: int, d: int) -> int:
    # The first column is not mixed, so that facts about neighbouring symbols share cache lines.
    mixed = b * 0x1E3779B97F4A7C15 + c * 0x42B2AE3D27D4EB4F + d * 0x165667B19E3779F9
    return a + (((mixed ^ (mixed >> 29)) * 0x3F58476D1CE4E5B9) >> 32)


@inline
def key_hash(steps: Pointer, step: int, registers: Pointer) -> int:
    key = step + at.KEY
    if steps[key + 1] == at.ZERO:  # the commonest case: one symbol is its own hash
        return registers[steps[key]]
    return spread(
        registers[steps[key]], registers[steps[key + 1]], registers[steps[key + 2]], registers[steps[key + 3]]
    )


@inline
def matches(steps: Pointer, step: int, registers: Pointer, rows: Pointer, fact: int) -> bool:
    difference = 0
    for column in range(at.WIDTH):
        value = rows[at.WIDTH * fact + column]
        registers[steps[step + at.WRITE + column]] = value
        difference |= registers[steps[step + at.EXPECT + column]] ^ value
    return difference == 0


@inline
def add(rows: Pointer, known: Pointer, chain: Pointer, mask: int, count: int, a: int, b: int, c: int, d: int) -> bool:
    """Store a fact as number `count`, unless it is known. Links hold a number plus one, and 0 ends a chain."""
    bucket = spread(a, b, c, d) & mask
    link = known[bucket]
    while link:
        row = at.WIDTH * (link - 1)
        if (rows[row] ^ a) | (rows[row + 1] ^ b) | (rows[row + 2] ^ c) | (rows[row + 3] ^ d) == 0:
            return False
        link = chain[link - 1]
    row = at.WIDTH * count
    rows[row], rows[row + 1], rows[row + 2], rows[row + 3] = a, b, c, d
    chain[count] = known[bucket]
    known[bucket] = count + 1
    return True


@inline
def narrowest(
    steps: Pointer, step: int, registers: Pointer, buckets: Pointer, known: Pointer, mask: int
) -> tuple[int, int]:
    """Of the steps that may follow, the one with the fewest candidates, and the link to its first."""
    best, best_link, best_size = 0, 0, 1 << 40
    choice = steps[step + at.NEXT]
    for _ in range(steps[step + at.CHOICES]):
        key = key_hash(steps, choice, registers)
        if steps[choice + at.TABLE] == at.WHOLE_ROW:
            link, size = known[key & mask], 1
        else:
            bucket = 2 * (steps[choice + at.TABLE] + (key & steps[choice + at.MASK]))
            link, size = buckets[bucket], buckets[bucket + 1]
        if link == 0:
            return choice, 0
        if size < best_size:
            best, best_link, best_size = choice, link, size
        choice += at.STEP
    return best, best_link


@cfunc(int64(*[CPointer(int64)] * 4, *[CPointer(int32)] * 9), error_model="numpy", _nrt=False)
def kernel(
    state: Pointer,
    steps: Pointer,
    agenda: Pointer,  # for each slot: its first filing step, its first joining step, and the end
    stack: Pointer,  # for each depth of a join: its step, its next link and its fact
    registers: Pointer,
    slots: Pointer,  # for each symbol, the agenda of the facts that have it as predicate
    rows: Pointer,
    origins: Pointer,  # for each fact, the rule that derived it
    proofs: Pointer,  # for each fact, its premises
    known: Pointer,  # a chained hash set of all facts
    chain: Pointer,
    buckets: Pointer,  # the indexes: first link and size
    links: Pointer,  # fact and next link
) -> int:
    count, current, used = state[at.COUNT], state[at.DONE], state[at.LINKS]
    filed, mask = state[at.FILED], state[at.CAPACITY] - 1

    for row in range(at.WIDTH * count, at.WIDTH * state[at.PENDING], at.WIDTH):
        count += add(rows, known, chain, mask, count, rows[row], rows[row + 1], rows[row + 2], rows[row + 3])

    status, work = at.FINISHED, 0
    while status == at.FINISHED and current < min(count, state[at.STOP]):
        while filed <= current:  # more than once only after the tables have grown
            slot = 3 * slots[rows[at.WIDTH * filed + 1]]
            if used + (agenda[slot + 1] - agenda[slot]) // at.STEP >= state[at.LINK_CAPACITY]:
                status = at.LINKS_FULL
                break
            for step in range(agenda[slot], agenda[slot + 1], at.STEP):
                if origins[filed] != steps[step + at.SKIP] and matches(steps, step, registers, rows, filed):
                    bucket = 2 * (steps[step + at.TABLE] + (key_hash(steps, step, registers) & steps[step + at.MASK]))
                    used += 1
                    links[2 * used], links[2 * used + 1] = filed, buckets[bucket]
                    buckets[bucket] = used
                    buckets[bucket + 1] += 1
            filed += 1

        slot = 3 * slots[rows[at.WIDTH * current + 1]]
        for trigger in range(agenda[slot + 1], agenda[slot + 2], at.STEP):
            if status != at.FINISHED or origins[current] == steps[trigger + at.SKIP]:
                continue
            step, fact, link, depth = trigger, current, 0, 0
            while True:
                work += 1
                if fact <= current and matches(steps, step, registers, rows, fact):
                    if steps[step + at.CHOICES]:
                        following, first = narrowest(steps, step, registers, buckets, known, mask)
                        if first:
                            stack[depth], stack[depth + 1], stack[depth + 2] = step, link, fact
                            step, link, depth = following, first, depth + 3
                    elif count > mask:
                        status = at.FACTS_FULL
                        break
                    else:
                        head = step + at.HEAD
                        a, b = registers[steps[head]], registers[steps[head + 1]]
                        c, d = registers[steps[head + 2]], registers[steps[head + 3]]
                        if add(rows, known, chain, mask, count, a, b, c, d):
                            origins[count] = steps[step + at.RULE]
                            proof = state[at.PROOF_WIDTH] * count
                            if proof:
                                proofs[proof + steps[step + at.PREMISE]] = fact
                                for level in range(0, depth, 3):
                                    proofs[proof + steps[stack[level] + at.PREMISE]] = stack[level + 2]
                            count += 1
                while link == 0 and depth:
                    depth -= 3
                    step, link = stack[depth], stack[depth + 1]
                if link == 0:
                    break
                if steps[step + at.TABLE] == at.WHOLE_ROW:
                    fact, link = link - 1, chain[link - 1]
                else:
                    fact, link = links[2 * link], links[2 * link + 1]

        if status == at.FINISHED:
            current += 1
            if work > WORK_BETWEEN_PAUSES:
                status = at.PAUSED

    state[at.COUNT] = state[at.PENDING] = count
    state[at.FILED], state[at.DONE], state[at.LINKS] = filed, current, used
    return status
