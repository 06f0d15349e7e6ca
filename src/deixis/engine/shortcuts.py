"""Spare joins whose conclusions arrive another way, from the shape of the rules alone.

A rule that carries a statement along an edge, `Q(u), T(u, v) ⟹ Q(v)`, need not use an edge that T's own
transitivity derived: it arrives at the same place along the two edges that gave that one. Transitivity is such a
rule itself. This takes a chain of n classes from n³ joins to n².

Likewise a rule `Q(v), … ⟹ H(v)` need not use a `Q(v)` that was carried from `Q(u)`, if H is carried along the same
edges: it concludes `H(u)`, and `H(v)` follows.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

from deixis.logic.rules import Rule, is_variable
from deixis.logic.statements import Statement


class _Carry(NamedTuple):
    edge: int  # which premise is T
    cargo: int  # which premise is Q
    start: str  # u
    end: str  # v


def _replace(atom: Statement, old: str, new: str) -> Statement:
    return tuple(new if name == old else name for name in atom)


def _carries(rule: Rule) -> Iterator[_Carry]:
    names = [name for atom in rule.body for name in atom]
    for edge, cargo in permutations(range(len(rule.body)), 2):
        for start, end in permutations(filter(is_variable, rule.body[edge]), 2):
            alone = names.count(start) == 2 and names.count(end) == 1 and start in rule.body[cargo]
            if alone and _replace(rule.body[cargo], start, end) == rule.head:
                yield _Carry(edge, cargo, start, end)


def _relation(rule: Rule, carry: _Carry) -> Statement:
    """The edge with its two ends blanked out."""
    return _replace(_replace(rule.body[carry.edge], carry.start, "?"), carry.end, "?")


def _is_transitivity(rule: Rule, carry: _Carry) -> bool:
    edge, cargo = rule.body[carry.edge], rule.body[carry.cargo]
    origin = cargo[edge.index(carry.start)]
    if not is_variable(origin) or sum(atom.count(origin) for atom in rule.body) != 1:
        return False
    return _replace(_replace(edge, carry.start, origin), carry.end, carry.start) == cargo


def needless_edges(rules: Sequence[Rule]) -> dict[tuple[int, int], int]:
    """Map (rule, premise) to the transitivity rule whose conclusions that premise can ignore."""
    skips: dict[tuple[int, int], int] = {}
    transitive: dict[Statement, int] = {}
    own = {}
    for number, rule in enumerate(rules):
        found = [carry for carry in _carries(rule) if _is_transitivity(rule, carry)]
        if found:
            # Grow a path at its far end, so that one subject's conclusions come together.
            own[number] = carry = min(found, key=lambda c: rule.body[c.edge].index(c.start))
            skips[number, carry.edge] = number
            relation = _relation(rule, carry)
            if all(name == "?" or not is_variable(name) for name in relation):
                transitive[relation] = number
    for number, rule in enumerate(rules):
        if number not in own:
            for carry in _carries(rule):
                if (source := transitive.get(_relation(rule, carry))) is not None:
                    skips[number, carry.edge] = source
                    break
    return skips


class _Carrier(NamedTuple):
    number: int
    path: Statement  # the edge, with "?u" and "?v" at its ends
    cargo: Statement
    column: int  # where the cargo has u


def _carriers(rules: Sequence[Rule]) -> Iterator[_Carrier]:
    """The rules that carry along every edge of one fixed relation."""
    for number, rule in enumerate(rules):
        for carry in _carries(rule) if len(rule.body) == 2 else ():
            edge, cargo = rule.body[carry.edge], rule.body[carry.cargo]
            if sum(map(is_variable, edge)) == 2:
                ends = {carry.start: "?u", carry.end: "?v"}
                yield _Carrier(number, tuple(ends.get(name, name) for name in edge), cargo, cargo.index(carry.start))


def _covers(pattern: Statement, atom: Statement) -> bool:
    binding: dict[str, str] = {}
    return all((binding.setdefault(p, a) if is_variable(p) else p) == a for p, a in zip(pattern, atom, strict=True))


def _inherited(rule: Rule, carriers: Sequence[_Carrier]) -> Iterator[tuple[int, int]]:
    """Each premise that is carried as the conclusion is, with the rule that carries it."""
    names = [name for atom in rule.body for name in atom]
    for (place, premise), before, after in product(enumerate(rule.body), carriers, carriers):
        name = premise[before.column]
        alone = is_variable(name) and names.count(name) == rule.head.count(name) == 1
        same_way = before.path == after.path and rule.head[after.column] == name
        if alone and same_way and _covers(before.cargo, premise) and _covers(after.cargo, rule.head):
            yield place, before.number


def needless_premises(rules: Sequence[Rule]) -> dict[tuple[int, int], int]:
    """Map (rule, premise) to a rule whose conclusions that premise can ignore."""
    skips = needless_edges(rules)
    linear = {number for number, _ in skips}
    carriers = list(_carriers(rules))
    for number, rule in enumerate(rules):
        others = [carrier for carrier in carriers if carrier.number != number]
        if number not in linear and (found := next(_inherited(rule, others), None)):
            place, source = found
            skips[number, place] = source
            carriers = others  # or two rules could each leave the work to the other
    return skips
