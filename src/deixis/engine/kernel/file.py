"""Step one: put facts in the indexes."""

from numba import int32

from deixis.engine import layout as at
from deixis.engine.kernel.tables import (
    Pointer,
    Tables,
    bit_of,
    compiled,
    gather,
    ignores,
    inline,
    keys_of,
    listed,
    matches,
    mix,
    part,
    shard_of,
)
from deixis.logic.statements import PREDICATE


@inline
def tag_of(step: Pointer, frame: Pointer) -> int:
    # The first column is not mixed, so that the groups of neighbouring symbols share cache lines.
    a, b, c, _ = gather(frame, part(step, at.KEY))
    return int32(a + (mix(b, c, frame[step[at.INDEX]], 1) >> 32))


@inline
def hashed_group(t: Tables, shard: int, tag: int) -> Pointer:
    """The group, or the empty place where it belongs."""
    mask = t.state[at.GROUP_CAPACITY] - 1
    place = tag & mask
    group = part(t.groups, at.GROUP * place)
    while group[at.FIRST] and (group[at.TAG] != tag or group[at.OWNER] != shard):
        place = (place + (0x9E3779B9 * mask >> 32 | 1)) & mask  # far enough to leave a run of neighbours
        group = part(t.groups, at.GROUP * place)
    return group


@inline
def is_direct(t: Tables, step: Pointer, frame: Pointer) -> bool:
    return step[at.KEY + 1] == at.ZERO and frame[step[at.KEY]] < t.state[at.DIRECT]


@inline
def group_of(t: Tables, step: Pointer, frame: Pointer) -> Pointer:
    index = frame[step[at.INDEX]]
    if is_direct(t, step, frame):
        return part(t.direct, at.DIRECT_GROUP * (index * t.state[at.DIRECT] + frame[step[at.KEY]]))
    return hashed_group(t, shard_of(step, frame), tag_of(step, frame))


@inline
def mark_key(t: Tables, step: Pointer, frame: Pointer) -> None:
    """Note that the index has the key's symbols. A join that needs any other symbol there gives up without a look."""
    for column in range(at.WIDTH - 1):
        if step[at.KEY + column] != at.ZERO:
            keys_of(t, frame[step[at.KEY + column]])[0] |= bit_of(frame[step[at.INDEX]])


@inline
def sweep(t: Tables, group: Pointer) -> None:
    """Take retired facts out of the middle of a list. Their links still lead on, as a join may be paused at one."""
    link = group[at.FIRST]
    while link != group[at.LAST]:
        following = t.links[2 * link + 1]
        if t.rows[at.WIDTH * t.links[2 * following] + 3] & at.RETIRED & t.state[at.COMPARED]:
            t.links[2 * link + 1] = t.links[2 * following + 1]
            group[at.SIZE] -= 1
        else:
            link = following


@inline
def put(t: Tables, index: int, fact: int) -> int:
    """Append the fact to its group in the index, if it belongs there and is not there yet."""
    entry, state = part(t.entries, at.ENTRY * index), t.state
    step, frame = part(t.steps, entry[at.FIRST_STEP]), part(t.registers, entry[at.FRAME])
    if ignores(t, entry, fact) or not matches(step, frame, part(t.rows, at.WIDTH * fact), state[at.COMPARED]):
        return at.FINISHED
    link = state[at.LINKS] + 1
    if link == state[at.LINK_CAPACITY]:
        return at.LINKS_FULL
    group, hashed = group_of(t, step, frame), not is_direct(t, step, frame)
    if group[at.FIRST] == 0 or hashed:  # keys with the same hash share a group, so this one may be new in an old group
        mark_key(t, step, frame)
    if group[at.FIRST] == 0:
        if hashed:
            if 2 * state[at.GROUPS] >= state[at.GROUP_CAPACITY]:
                return at.GROUPS_FULL
            state[at.GROUPS] += 1
            group[at.TAG], group[at.OWNER] = tag_of(step, frame), shard_of(step, frame)
        group[at.FIRST] = link
    elif fact == state[at.FILED] and t.links[2 * group[at.LAST]] == fact:  # before a pause for room
        return at.FINISHED
    else:
        t.links[2 * group[at.LAST] + 1] = link
    t.links[2 * link], t.links[2 * link + 1] = fact, 0
    state[at.LINKS] = group[at.LAST] = link
    group[at.SIZE] += 1
    if t.marks[at.UNIONS] and (mix(link, 0, 0, 0) >> 32) % group[at.SIZE] == 0:
        sweep(t, group)  # by lot, and so seldom that it costs about one step for each link
    return at.FINISHED


@compiled
def fill(t: Tables, shard: int, end: int) -> int:
    """Bring a shard of an index that is filled on demand up to `end`."""
    entry = part(t.entries, at.ENTRY * (shard // at.SHARDS))
    step = part(t.steps, entry[at.FIRST_STEP])
    predicate, compared = shard, at.SHARDS - 1 if step[at.SHARD] != at.ZERO else 0
    if step[at.EXPECT + PREDICATE] >= at.FIRST_NAME:
        predicate, compared = t.registers[entry[at.FRAME] + step[at.EXPECT + PREDICATE]], ~0
    for fact in range(t.filed[shard], end):
        if (t.rows[at.WIDTH * fact + PREDICATE] ^ predicate) & compared == 0:
            status = put(t, shard // at.SHARDS, fact)
            if status:
                t.filed[shard] = fact
                return status
    t.filed[shard], t.lane[at.WANTED] = max(t.filed[shard], end), 0
    return at.FINISHED


@compiled
def file(t: Tables) -> int:
    """File the new facts in the indexes that are kept up to date, and fill the one that the lane waits for."""
    end = min(t.marks[at.COUNT], t.state[at.STOP])
    columns = t.state[at.COLUMNS] >> at.FILINGS & (1 << at.WIDTH) - 1
    for fact in range(t.state[at.FILED] if columns else end, end):
        for column in range(at.WIDTH):
            if columns >> column & 1:
                first, last = listed(t, at.FILINGS, column, fact)
                for place in range(first, last):
                    status = put(t, t.agenda[place], fact)
                    if status:
                        t.state[at.FILED] = fact
                        return status
    t.state[at.FILED] = end
    # Twice what is needed, so that the join seldom waits, and yet a schema that comes first never indexes the data.
    return fill(t, t.lane[at.WANTED] - 1, min(2 * t.lane[at.HORIZON] + 1024, end)) if t.lane[at.WANTED] else at.FINISHED


@compiled
def regroup(t: Tables) -> int:
    """Move the groups of a smaller table, which is given as the buffer."""
    for place in range(0, t.lane[at.FOUND], at.GROUP):
        old = part(t.buffer, place)
        if old[at.FIRST]:
            new = hashed_group(t, old[at.OWNER], old[at.TAG])
            for field in range(at.GROUP):
                new[field] = old[field]
    return at.FINISHED
