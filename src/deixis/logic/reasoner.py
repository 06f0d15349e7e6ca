"""The one interface of the exact, stepwise and one-shot reasoners."""

from collections.abc import Sequence
from typing import Protocol

from deixis.logic.statements import Statement

Completion = list[Statement] | None  # None: the input was too long for the model


class Reasoner(Protocol):
    def complete(self, inputs: Sequence[Sequence[Statement]]) -> list[Completion]:
        """For each knowledge base, the statements that the reasoner adds to it."""
