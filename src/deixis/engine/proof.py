"""Why a statement holds: one derivation, down to the input."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from deixis.engine.fixpoint import Closure
from deixis.logic.knowledge import SymbolTable
from deixis.logic.statements import Statement

_DEEPEST_INDENT = 30


@dataclass(eq=False, repr=False)
class Proof:
    statement: Statement
    text: str  # the statement in the user's prefixes
    reason: str  # a rule's name, "given" or "axiom"
    premises: list["Proof"] = field(default_factory=list)

    def lines(self) -> Iterator[str]:
        shown: set[Proof] = set()
        pending: list[tuple[Proof, str, str]] = [(self, "", "")]
        while pending:
            proof, branch, indent = pending.pop()
            repeated = proof in shown and bool(proof.premises)
            yield f"{branch}{proof.text}  [{'shown above' if repeated else proof.reason}]"
            if not repeated:
                shown.add(proof)
                if len(indent) > 3 * _DEEPEST_INDENT:
                    indent = "…  "
                for place, premise in enumerate(reversed(proof.premises)):
                    pending.append(
                        (premise, indent + ("├─ " if place else "└─ "), indent + ("│  " if place else "   "))
                    )

    def __repr__(self) -> str:
        return "\n".join(self.lines())


def prove(closure: Closure, row: int, symbols: SymbolTable, show: Callable[[Statement], str]) -> Proof:
    """The proof of a row of a closure that recorded its premises."""
    needed, pending = set(), [row]
    while pending:
        if (current := pending.pop()) not in needed:
            needed.add(current)
            pending += closure.derivation(current)[1]
    proofs: dict[int, Proof] = {}
    for current in sorted(needed):
        rule, premises = closure.derivation(current)
        statement = tuple(symbols.names(closure.rows[current].tolist()))
        reason = rule.name if rule else "given" if current < closure.given else "axiom"
        proofs[current] = Proof(statement, show(statement), reason, [proofs[premise] for premise in premises])
    return proofs[row]
