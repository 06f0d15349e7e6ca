"""The engine's shortcut for inherited statements, which is what makes the existential rules cheap."""

import random

from oracles import naive_closure

from deixis.engine.fixpoint import Program
from deixis.engine.shortcuts import needless_edges, needless_premises
from deixis.logic.builtin import EL
from deixis.logic.knowledge import KnowledgeBase, decode
from deixis.logic.rules import Rule

# Carriers along `a` and `b` in both directions, rules that may rely on them, and near misses.
RULES = [
    Rule(text, tuple(tuple(atom.split()) for atom in body.split(",")), tuple(head.split()))
    for text in (
        "?x a ?y, ?y a ?z => ?x a ?z",
        "?x a ?y, ?y c ?z => ?x c ?z",
        "?x a ?y, ?y d ?z => ?x d ?z",
        "?x a ?y, ?y ?p ?z => ?x ?p ?z",
        "?y a ?x, ?y d ?z => ?x d ?z",
        "?x b ?y, ?y d ?z => ?x d ?z",
        "?x a ?y, ?y d 1 => ?x d 1",
        "?x a ?y, ?y d ?z, ?z b ?w => ?x d ?z",
        "?x c ?y, ?y b ?z => ?x c ?z",
        "?x c ?y, ?y b ?z => ?x d ?z",
        "?x c ?y, ?y c ?z => ?x d ?z",
        "?x d ?y, ?y c ?z => ?x a ?z",
        "?x c ?y, ?x b ?z => ?x d ?z",
        "?x c ?y => ?y d ?x",
        "?x c ?y => ?x d ?x",
        "?x d ?y => ?x c ?y",
    )
    for body, head in [text.split(" => ")]
]


def test_the_existential_rules_ignore_inherited_links():
    skips = needless_premises(EL.rules).items() - needless_edges(EL.rules).items()
    names = {(EL.rules[rule].name, premise, EL.rules[skip.source].name) for (rule, premise), skip in skips}
    assert names == {(name, 0, "exists-right") for name in ("exists-left", "subrole", "chain")}


def test_ignoring_inherited_statements_keeps_the_closure():
    rng, rewritten = random.Random(0), 0
    for _ in range(1500):
        rules = rng.sample(RULES, rng.randint(2, 5))
        if needless_premises(rules) != needless_edges(rules):
            rewritten += 1
            facts = [(rng.choice("12345"), rng.choice("aabccd"), rng.choice("12345")) for _ in range(8)]
            kb = KnowledgeBase.of(facts, 3)
            assert set(decode(Program(rules).run(kb).rows, kb.symbols)) == naive_closure(rules, facts), (rules, facts)
    assert rewritten > 200
