"""Rules and logics. Textbook rules and rules read out of a network share these types."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from deixis.logic.statements import FORMS, UNUSED, Language, Statement


def is_variable(name: str) -> bool:
    return name.startswith("?")


class Rule(NamedTuple):
    """Premises and a conclusion: statements in which names that start with `?` are variables."""

    name: str
    body: tuple[Statement, ...]
    head: Statement

    @property
    def constants(self) -> list[str]:
        return [name for atom in (*self.body, self.head) for name in atom if not is_variable(name)]

    @classmethod
    def from_json(cls, data: Any) -> "Rule":
        name, body, head = data
        return cls(name, tuple(map(tuple, body)), tuple(head))


class Scope(StrEnum):
    """What the variable of a seed ranges over."""

    ONCE = "once"
    CLASSES = "classes"
    MEMBERSHIP_PROPERTIES = "membership properties"


class Seed(NamedTuple):
    """A statement that needs no premise."""

    statement: Statement
    scope: Scope = Scope.ONCE


@dataclass(frozen=True)
class Logic:
    name: str
    language: Language
    rules: tuple[Rule, ...]
    seeds: tuple[Seed, ...] = ()

    @cached_property
    def keywords(self) -> tuple[str, ...]:
        """The names that mean the same in every knowledge base."""
        if self.language is Language.EL:
            return (UNUSED, *FORMS)
        return tuple(sorted({name for rule in self.rules for name in rule.constants}))

    @cached_property
    def _ground_seeds(self) -> frozenset[Statement]:
        return frozenset(seed.statement for seed in self.seeds if seed.scope is Scope.ONCE)

    def is_seed(self, statement: Statement) -> bool:
        """Whether the statement holds in every knowledge base that has its names."""
        return statement in self._ground_seeds or any(
            scope is Scope.CLASSES and statement == tuple(statement[0] if is_variable(n) else n for n in pattern)
            for pattern, scope in self.seeds
            if scope is not Scope.ONCE
        )

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "language": self.language, "rules": self.rules, "seeds": self.seeds}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Logic":
        seeds = tuple(Seed(tuple(statement), Scope(scope)) for statement, scope in data["seeds"])
        return cls(data["name"], Language(data["language"]), tuple(map(Rule.from_json, data["rules"])), seeds)
