"""A statement is a tuple of names, with its predicate or its form second."""

from collections.abc import Iterable, Iterator
from enum import Enum, StrEnum
from typing import NamedTuple

Statement = tuple[str, ...]
PREDICATE = 1
UNUSED = ""  # fills the last place of an axiom that has only two names


class Language(StrEnum):
    RDF = "rdf"
    EL = "el"

    @property
    def width(self) -> int:
        return 3 if self is Language.RDF else 4


class Sort(Enum):
    """What a place in a statement holds. Symbols of different sorts never coincide."""

    TERM = 0
    CLASS = 1
    ROLE = 2


class Form(NamedTuple):
    """An EL+ normal form. The axiom `A ⊑ ∃R.B` is the statement `(A, "⊑∃", R, B)`."""

    template: str
    sorts: tuple[Sort, ...]


SUB, AND_SUB, SUB_SOME, SOME_SUB, SUBROLE, CHAIN = "⊑", "⊓⊑", "⊑∃", "∃⊑", "⊑ᵣ", "∘⊑"
FORMS = {
    SUB: Form("{} ⊑ {}", (Sort.CLASS, Sort.CLASS)),
    AND_SUB: Form("{} ⊓ {} ⊑ {}", (Sort.CLASS, Sort.CLASS, Sort.CLASS)),
    SUB_SOME: Form("{} ⊑ ∃{}.{}", (Sort.CLASS, Sort.ROLE, Sort.CLASS)),
    SOME_SUB: Form("∃{}.{} ⊑ {}", (Sort.ROLE, Sort.CLASS, Sort.CLASS)),
    SUBROLE: Form("{} ⊑ {}", (Sort.ROLE, Sort.ROLE)),
    CHAIN: Form("{} ∘ {} ⊑ {}", (Sort.ROLE, Sort.ROLE, Sort.ROLE)),
}
NAME_COLUMNS = (0, 2, 3)


def axiom(form: str, first: str, second: str, third: str = UNUSED) -> Statement:
    return (first, form, second, third)


def axiom_names(statement: Statement) -> Statement:
    return (statement[0], *statement[2:])[: len(FORMS[statement[PREDICATE]].sorts)]


def sorted_names(axioms: Iterable[Statement]) -> Iterator[tuple[str, Sort]]:
    for statement in axioms:
        yield from zip(axiom_names(statement), FORMS[statement[PREDICATE]].sorts, strict=True)


def is_valid_triple(triple: Statement) -> bool:
    """Rules work on generalised triples, but RDF has no literal subjects and only IRIs as predicates."""
    return not triple[0].startswith('"') and triple[PREDICATE].startswith("<")


def has_blank_node(triple: Statement) -> bool:
    return any(name.startswith("_:") for name in triple)
