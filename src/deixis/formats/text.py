"""One statement as one line of text: an N-Triples line, or an axiom such as `C1 ⊑ ∃R2.C3`."""

import re
from collections.abc import Sequence
from functools import lru_cache

import pyoxigraph as ox

from deixis.formats.read import describe_fault
from deixis.logic.statements import (
    FORMS,
    PREDICATE,
    SUB,
    SUBROLE,
    Language,
    Sort,
    Statement,
    axiom,
    axiom_names,
    sorted_names,
)

_NAME = r"\s*([^\s⊑⊓∃∘.?][^\s⊑⊓∃∘.]*)\s*"
_PATTERNS = {
    name: r"\s*".join(re.escape(part).replace(r"\{\}", _NAME) for part in form.template.split())
    for name, form in FORMS.items()
    if name != SUBROLE
}


def format_statement(statement: Statement) -> str:
    if len(statement) == Language.RDF.width:
        return " ".join(statement) + " ."
    form = FORMS.get(statement[PREDICATE]) if len(statement) == Language.EL.width else None
    if form is None or len([name for name in statement if name]) != len(form.sorts) + 1:
        return f"malformed({', '.join(statement)})"  # only a badly trained network writes one
    return form.template.format(*axiom_names(statement))


def language_of(line: str) -> Language:
    return Language.EL if "⊑" in line and not line.rstrip().endswith(".") else Language.RDF


def parse_statements(parts: Sequence[Sequence[str]], language: Language) -> list[list[Statement]]:
    """Parse lists of lines that share their names. Raises `ValueError`."""
    if language is Language.RDF:
        return [list(map(_parse_triple, lines)) for lines in parts]
    axioms = [list(map(_parse_axiom, lines)) for lines in parts]
    roles = _roles([statement for part in axioms for statement in part])
    return [[axiom(SUBROLE, s[0], s[2]) if s[PREDICATE] == SUB and s[0] in roles else s for s in p] for p in axioms]


@lru_cache(1 << 18)
def _parse_triple(line: str) -> Statement:
    try:
        quads = list(ox.parse(line if line.rstrip().endswith(".") else line + " .", ox.RdfFormat.N_TRIPLES))
    except SyntaxError as error:
        raise ValueError(f"{line!r} is not an N-Triples line: {describe_fault(error)}") from None
    if len(quads) != 1:
        raise ValueError(f"{line!r} is not one triple")
    return tuple(map(str, quads[0].triple))


@lru_cache(1 << 18)
def _parse_axiom(line: str) -> Statement:
    for form, pattern in _PATTERNS.items():
        if found := re.fullmatch(pattern, line.strip()):
            return axiom(form, *found.groups())
    raise ValueError(f"{line!r} is not an EL+ axiom in normal form")


def _roles(axioms: list[Statement]) -> set[str]:
    """`X ⊑ Y` looks the same for classes and roles. The names' other uses decide, or else a name like `R1`."""
    sorts = dict(sorted_names(s for s in axioms if s[PREDICATE] != SUB))
    undecided = [(s[0], s[2]) for s in axioms if s[PREDICATE] == SUB]
    while True:
        waiting = []
        for lower, upper in undecided:
            if sort := sorts.get(lower) or sorts.get(upper):
                sorts.setdefault(lower, sort)
                sorts.setdefault(upper, sort)
            else:
                waiting.append((lower, upper))
        if len(waiting) == len(undecided):
            break
        undecided = waiting
    named_as_roles = {lower for lower, _ in undecided if re.fullmatch(r"R\d+", lower)}
    return {name for name, sort in sorts.items() if sort is Sort.ROLE} | named_as_roles
