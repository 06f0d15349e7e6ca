"""Does one rule follow from others? Treat its variables as fresh names, and reason from its premises."""

from collections.abc import Callable, Sequence

from deixis.engine.reasoner import RuleReasoner
from deixis.logic.rules import Logic, Rule

Implication = Callable[[RuleReasoner, Rule], bool]


def entails(reasoner: RuleReasoner, rule: Rule) -> bool:
    return rule.head in rule.body or rule.head in reasoner.derive(rule.body)


def subsumes(reasoner: RuleReasoner, rule: Rule) -> bool:
    """Whether the rule is a special case of a single one of the reasoner's."""
    return rule.head in reasoner.step(rule.body)


def without_redundant(logic: Logic, rules: Sequence[Rule], implies: Implication) -> list[Rule]:
    """Drop, from the last to the first, each rule that the remaining ones imply."""
    kept = list(rules)
    for rule in reversed(rules):
        others = [other for other in kept if other is not rule]
        if implies(RuleReasoner(logic, others), rule):
            kept = others
    return kept
