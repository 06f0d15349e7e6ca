"""Step two: join a fact with those before it. This writes to nothing but its own lane."""

from deixis.engine import layout as at
from deixis.engine.kernel.file import group_of
from deixis.engine.kernel.merge import find
from deixis.engine.kernel.tables import (
    Pointer,
    Tables,
    bit_of,
    gather,
    inline,
    keys_of,
    matches,
    part,
    prefetch,
    shard_of,
)

# A step's candidates are a link to the first of a list, ~fact if there is just that one, or 0 if there is none.

_UNKNOWN = 1 << 40  # as a number of candidates
_RENT_PER_FACT = 16  # every lane may be paying the same
_WORK_OF_AN_EQUATION = at.WORK_BETWEEN_PAUSES // 1000  # so it is merged soon, and retires facts that are yet to join


@inline
def differ(t: Tables, step: Pointer, frame: Pointer, horizon: int) -> bool:
    """A guard compares names, so a symbol that stands for two names differs from itself."""
    a, b = frame[step[at.KEY]], frame[step[at.KEY + 1]]
    if a != b or t.marks[at.UNIONS] == 0:
        return a != b
    cause = t.symbols[at.SYMBOL * a + at.FIRST_CAUSE] - 1
    return cause != at.NONE and (cause <= horizon or t.state[at.MODE] != at.EXPLAIN)  # a proof looks only back


@inline
def narrowest(t: Tables, first: int, choices: int, frame: Pointer, horizon: int) -> tuple[int, int]:
    """The step with the fewest candidates, and those candidates. The step is NONE if an index must be filled first."""
    step = part(t.steps, first)
    if step[at.INDEX] == at.GUARD:
        return first, ~horizon if differ(t, step, frame, horizon) else 0
    if step[at.INDEX] == at.WHOLE_ROW:
        fact = find(t, gather(frame, part(step, at.KEY)), t.state[at.COMPARED])
        return first, ~fact if fact <= horizon else 0

    best, best_link, best_size, behind = first, 0, _UNKNOWN, at.NONE
    for choice in range(first, first + at.STEP * choices, at.STEP):
        step = part(t.steps, choice)
        index, shard = frame[step[at.INDEX]], shard_of(step, frame)
        if t.filed[shard] <= horizon:
            behind = shard if behind == at.NONE else behind
            continue
        a, b = keys_of(t, frame[step[at.KEY]]), keys_of(t, frame[step[at.KEY + 1]])
        if step[at.KEY + 1] != at.ZERO and not a[0] & b[0] & bit_of(index):  # far quicker than a look in the hash table
            return choice, 0
        group = group_of(t, step, frame)
        if group[at.FIRST] == 0:
            return choice, 0
        if group[at.SIZE] < best_size:
            best, best_link, best_size = choice, group[at.FIRST], group[at.SIZE]
    if behind != at.NONE:  # do without that index until this has cost about as much as to fill it
        t.lane[at.RENT] += best_size - 1
        if t.lane[at.RENT] * _RENT_PER_FACT > horizon - t.filed[behind]:
            t.lane[at.WANTED], t.lane[at.RENT] = behind + 1, 0
            return at.NONE, 0
    return best, best_link


@inline
def report(t: Tables, step: Pointer, frame: Pointer, fact: int, depth: int) -> int:
    """Put a match in the buffer: its conclusion, or else its premises; then its rule. Returns the work it counts as."""
    work = 0
    record, length = part(t.buffer, t.lane[at.FOUND]), t.lane[at.RECORD]
    if t.state[at.MODE] == at.DERIVE:
        record[0], record[1], record[2], record[3] = gather(frame, part(step, at.HEAD))
        work = _WORK_OF_AN_EQUATION if record[1] == t.marks[at.SAME] and record[0] != record[2] else 0
    else:
        record[step[at.PREMISE]] = fact
        for level in range(at.STACK, depth, at.LEVEL):
            record[t.steps[t.lane[level] + at.PREMISE]] = t.lane[level + 2]
    record[length - 1] = frame[at.RULE] + t.state[at.RULES_BEFORE]
    t.lane[at.FOUND] += length
    return work


@inline
def search(t: Tables, frame: Pointer, place: int, link: int, depth: int, horizon: int) -> bool:
    """Match the rest of a rule's body, depth first, from a step and its candidates. False if it has to pause."""
    lane, work, compared = t.lane, t.lane[at.WORK], t.state[at.COMPARED]
    while link or depth > at.STACK:
        if link == 0:
            depth -= at.LEVEL
            place, link = lane[depth], lane[depth + 1]
            continue
        if work > at.WORK_BETWEEN_PAUSES:
            break
        work += 1
        step = part(t.steps, place)
        fact, rest = (~link, 0) if link < 0 else (t.links[2 * link], t.links[2 * link + 1])
        prefetch(part(t.links, 2 * rest))
        if link > 0 and fact > horizon:
            link = 0
        elif not matches(step, frame, part(t.rows, at.WIDTH * fact), compared):
            link = rest
        elif step[at.CHOICES]:
            following, candidates = narrowest(t, place + step[at.NEXT], step[at.CHOICES], frame, horizon)
            if following == at.NONE:
                break
            link = rest
            if candidates:
                lane[depth], lane[depth + 1], lane[depth + 2] = place, rest, fact
                place, link, depth = following, candidates, depth + at.LEVEL
        elif lane[at.FOUND] == lane[at.ROOM]:
            break
        else:
            work += report(t, step, frame, fact, depth)
            link, depth = (0, at.STACK) if t.state[at.MODE] == at.EXPLAIN else (rest, depth)
    lane[at.WORK] = work
    if link:
        lane[at.AT_STEP], lane[at.AT_LINK], lane[at.DEPTH], lane[at.HORIZON] = place, link, depth, horizon
    return link == 0
