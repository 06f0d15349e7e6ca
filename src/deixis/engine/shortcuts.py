"""Spare joins whose conclusions arrive another way, from the shape of the rules alone.

A rule that carries a statement along an edge, `Q(u), T(u, v) ⟹ Q(v)`, need not use an edge that T's own
transitivity derived: it arrives at the same place along the two edges that gave that one. Transitivity is such a
rule itself. This takes a chain of n classes from n³ joins to n². Nor need T's symmetry use such an edge: the way
back is there once the two edges have been turned round. And no such rule needs an edge from a symbol to itself.

Likewise a rule `Q(v), … ⟹ H(v)` need not use a `Q(v)` that was carried from `Q(u)`, if H is carried along the same
edges: it concludes `H(u)`, and `H(v)` follows.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from deixis.logic.rules import HIDDEN, Rule, is_variable
from deixis.logic.statements import PREDICATE, Statement

_MOST_CARRIERS_TRIED = 8  # for one cargo; to miss a shortcut is safe


class Skip(NamedTuple):
    """What a premise can ignore: the conclusions of a rule, and facts that repeat their first symbol in a column."""

    source: int
    loop: int = 0  # 0: there is no such column


class _Carry(NamedTuple):
    edge: int  # which premise is T
    cargo: int  # which premise is Q
    start: str  # u
    end: str  # v


def _replace(atom: Statement, old: str, new: str) -> Statement:
    return tuple(new if name == old else name for name in atom)


def _carries(rule: Rule) -> list[_Carry]:
    found = []
    for cargo, atom in enumerate(premises := rule.premises):
        changes = [pair for pair in zip(atom, rule.head, strict=True) if pair[0] != pair[1]]
        if len(changes) == 1 and all(map(is_variable, changes[0])):
            (start, end), names = changes[0], [name for atom in rule.body for name in atom]
            if names.count(start) == 2 and names.count(end) == 1:
                edges = (edge for edge, other in enumerate(premises) if edge != cargo and {start, end} <= {*other})
                found += [_Carry(edge, cargo, start, end) for edge in edges]
    return sorted(found)


def _relation(rule: Rule, carry: _Carry) -> Statement:
    """The edge with its two ends blanked out."""
    return _replace(_replace(rule.premises[carry.edge], carry.start, "?"), carry.end, "?")


def _edge_skip(rule: Rule, carry: _Carry, source: int) -> Skip:
    first, last = sorted(map(rule.premises[carry.edge].index, (carry.start, carry.end)))
    return Skip(source, 0 if first else last)


def _is_transitivity(rule: Rule, carry: _Carry) -> bool:
    edge, cargo = rule.premises[carry.edge], rule.premises[carry.cargo]
    origin = cargo[edge.index(carry.start)]
    if not is_variable(origin) or sum(atom.count(origin) for atom in rule.body) != 1:
        return False
    return _replace(_replace(edge, carry.start, origin), carry.end, carry.start) == cargo


def _blanked(relation: Statement) -> Statement:
    """With each variable named after its column."""
    return tuple(f"?{relation.index(name)}" if is_variable(name) and name != "?" else name for name in relation)


def _symmetries(rule: Rule) -> Iterator[tuple[int, Statement]]:
    """Each premise that the rule turns round, whatever its two ends are; and that premise with its ends blanked out."""
    for place, atom in enumerate(rule.premises):
        changes = [pair for pair in zip(atom, rule.head, strict=True) if pair[0] != pair[1]]
        if len(changes) == 2 and changes[0] == changes[1][::-1]:
            start, end = changes[0]
            if all(is_variable(name) and sum(other.count(name) for other in rule.body) == 1 for name in (start, end)):
                yield place, _blanked(_replace(_replace(atom, start, "?"), end, "?"))


def needless_edges(rules: Sequence[Rule]) -> dict[tuple[int, int], Skip]:
    """Map (rule, premise) to the transitivity rule whose conclusions that premise can ignore."""
    skips: dict[tuple[int, int], Skip] = {}
    transitive: dict[Statement, int] = {}
    transitive_if: dict[Statement, int] = {}  # these may have conditions, which their conclusions show to hold
    own = {}
    for number, rule in enumerate(rules):
        found = [carry for carry in _carries(rule) if _is_transitivity(rule, carry)]
        if found:
            # Grow a path at its far end, so that one subject's conclusions come together.
            own[number] = carry = min(found, key=lambda c: rule.premises[c.edge].index(c.start))
            skips[number, carry.edge] = _edge_skip(rule, carry, number)
            relation = _relation(rule, carry)
            transitive_if[_blanked(relation)] = number
            if all(name == "?" or not is_variable(name) for name in relation):
                transitive[relation] = number
    for number, rule in enumerate(rules):
        if number not in own:
            for carry in _carries(rule):
                if (source := transitive.get(_relation(rule, carry))) is not None:
                    skips[number, carry.edge] = _edge_skip(rule, carry, source)
                    break
            for place, relation in _symmetries(rule):
                if relation in transitive_if:
                    skips[number, place] = Skip(transitive_if[relation])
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
            edge, cargo = rule.premises[carry.edge], rule.premises[carry.cargo]
            if sum(map(is_variable, edge)) == 2:
                ends = {carry.start: "?u", carry.end: "?v"}
                yield _Carrier(number, tuple(ends.get(name, name) for name in edge), cargo, cargo.index(carry.start))


def _covers(pattern: Statement, atom: Statement) -> bool:
    if is_variable(pattern[PREDICATE]) and atom[PREDICATE].startswith(HIDDEN):
        return False
    binding: dict[str, str] = {}
    return all((binding.setdefault(p, a) if is_variable(p) else p) == a for p, a in zip(pattern, atom, strict=True))


class _Carriers:
    """Finds those that can carry an atom by its constants, and not by trying each of thousands."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._by_cargo: dict[Statement, list[_Carrier]] = {}
        for carrier in _carriers(rules):
            blanked = tuple("?" if is_variable(name) else name for name in carrier.cargo)
            self._by_cargo.setdefault(blanked, []).append(carrier)
        self._blanks = {tuple(map(is_variable, cargo)) for cargo in self._by_cargo}

    def of(self, atom: Statement) -> list[_Carrier]:
        cargoes = {tuple("?" if b else name for name, b in zip(atom, blanks, strict=True)) for blanks in self._blanks}
        found = (carrier for cargo in cargoes for carrier in self._by_cargo.get(cargo, ())[:_MOST_CARRIERS_TRIED])
        return sorted(carrier for carrier in found if _covers(carrier.cargo, atom))


def _inherited(rule: Rule, carriers: _Carriers, barred: Container[int]) -> Iterator[tuple[int, int]]:
    """Each premise that is carried as the conclusion is, with the rule that carries it."""
    names = [name for atom in rule.body for name in atom]
    of_head = [carrier for carrier in carriers.of(rule.head) if carrier.number not in barred]
    for place, premise in enumerate(rule.premises if of_head else ()):
        for before, after in product(carriers.of(premise), of_head):
            name = premise[before.column]
            alone = is_variable(name) and names.count(name) == rule.head.count(name) == 1
            same_way = before.path == after.path and rule.head[after.column] == name
            if alone and same_way and before.number not in barred:
                yield place, before.number


def needless_premises(rules: Sequence[Rule]) -> dict[tuple[int, int], Skip]:
    """Map (rule, premise) to what that premise can ignore."""
    skips = needless_edges(rules)
    linear = {number for number, _ in skips}
    carriers, barred = _Carriers(rules), set()
    for number, rule in enumerate(rules):
        barred.add(number)
        if number not in linear and (found := next(_inherited(rule, carriers, barred), None)):
            place, source = found
            # It stays barred, or two rules could each leave the work to the other.
            skips[number, place] = Skip(source)
        else:
            barred.remove(number)
    return skips
