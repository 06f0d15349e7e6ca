from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import naive_closure, one_round, unify

from deixis.engine.fixpoint import Program
from deixis.engine.reasoner import RuleReasoner
from deixis.engine.shortcuts import needless_edges
from deixis.errors import LimitError
from deixis.logic.builtin import EL, RDFS, RDFS_FULL, RDFS_PLUS
from deixis.logic.knowledge import KnowledgeBase, decode
from deixis.logic.rules import Rule
from deixis.logic.statements import FORMS, SUB, axiom
from deixis.logic.vocabulary import SUBCLASS, TYPE, term
from deixis.system import memory

NAMES = ["a", "b", "c", "d"]
VARIABLES = ["?w", "?x", "?y", "?z"]
# Shapes that the planner rewrites, and near misses that it must leave alone.
CARRYING = [
    Rule("transitive", (("?x", "a", "?y"), ("?y", "a", "?z")), ("?x", "a", "?z")),
    Rule("backwards", (("?y", "a", "?z"), ("?x", "a", "?y")), ("?x", "a", "?z")),
    Rule("guarded", (("?w", "b", "c"), ("?x", "?w", "?y"), ("?y", "?w", "?z")), ("?x", "?w", "?z")),
    Rule("carry", (("?x", "b", "?y"), ("?y", "a", "?z")), ("?x", "b", "?z")),
    Rule("carry-down", (("?x", "a", "?y"), ("?y", "?w", "?z")), ("?x", "?w", "?z")),
    Rule("guarded-middle", (("?x", "a", "?y"), ("?y", "a", "?z"), ("?y", "b", "c")), ("?x", "a", "?z")),
    Rule("guarded-start", (("?x", "a", "?y"), ("?y", "a", "?z"), ("?x", "b", "c")), ("?x", "a", "?z")),
    Rule("one-hop", (("?x", "b", "?y"), ("?y", "a", "?z")), ("?x", "c", "?z")),
    Rule("symmetric", (("?x", "a", "?y"),), ("?y", "a", "?x")),
    Rule("guarded-symmetric", (("?w", "b", "d"), ("?x", "?w", "?y")), ("?y", "?w", "?x")),
    Rule("partly-symmetric", (("?x", "a", "?y"), ("?x", "b", "c")), ("?y", "a", "?x")),
    Rule("euclidean", (("?y", "a", "?x"), ("?y", "a", "?z")), ("?z", "a", "?x")),
]


@st.composite
def random_rules(draw, width=3):
    body = draw(st.lists(st.tuples(*[st.sampled_from(VARIABLES * 2 + NAMES)] * width), min_size=1, max_size=4))
    bound = [name for atom in body for name in atom] + NAMES[:1]
    return Rule("random", tuple(body), draw(st.tuples(*[st.sampled_from(bound)] * width)))


def facts_over(names, width=3, size=12):
    return st.lists(st.tuples(*[st.sampled_from(names)] * width), max_size=size)


def run(rules, facts, width=3, **options):
    kb = KnowledgeBase.of(facts, width)
    closure = Program(rules).run(kb, **options)
    return closure, decode(closure.rows, kb.symbols)


@settings(max_examples=200)
@given(st.lists(random_rules() | st.sampled_from(CARRYING), max_size=4), facts_over(NAMES))
def test_random_rules_give_the_naive_closure(rules, facts):
    closure, found = run(rules, facts)
    assert sorted(found) == sorted(naive_closure(rules, facts))
    assert set(found[: closure.given]) == set(facts)


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from(CARRYING), min_size=1, max_size=3),
    st.lists(st.tuples(st.sampled_from("abcdefg"), st.sampled_from("aaab"), st.sampled_from("abcdefg")), max_size=14),
)
def test_shortcuts_keep_the_closure(rules, facts):
    assert set(run(rules, facts)[1]) == naive_closure(rules, facts)


@given(st.lists(random_rules(4), max_size=3), facts_over(NAMES[:3], 4))
def test_rounds_apply_the_rules_as_written(rules, facts):
    closure, found = run(rules, facts, 4, rounds=2)
    first = one_round(rules, facts)
    second = one_round(rules, {*facts, *first})
    assert set(found) == {*facts, *first, *second}
    if first:
        assert set(found[closure.given : closure.round_ends[0]]) == first


@given(st.lists(random_rules() | st.sampled_from(CARRYING), max_size=3), facts_over(NAMES))
def test_each_derivation_is_an_instance_of_its_rule(rules, facts):
    closure, found = run(rules, facts)
    for row in range(closure.given, len(found)):
        rule, premises = closure.derivation(row)
        assert max(premises) < row
        binding = {}
        for atom, fact in zip((*rule.body, rule.head), (*premises, row), strict=True):
            binding = unify(atom, found[fact], binding)
            assert binding is not None


@pytest.mark.parametrize("logic", [RDFS, RDFS_PLUS], ids=lambda logic: logic.name)
@given(data=st.data())
def test_rdf_logics_with_keywords_in_any_position(logic, data):
    facts = data.draw(facts_over([*logic.keywords, "<a>", "<b>", '"c"'], size=8))
    assert {*facts, *RuleReasoner(logic).derive(facts)} == naive_closure(logic.rules, facts)


@given(st.lists(st.tuples(st.sampled_from(list(FORMS)), *[st.integers(0, 2)] * 3), max_size=10))
def test_el_counts_reflexive_subsumptions_as_premises(drawn):
    facts = [axiom(form, *(f"{s.name}{n}" for s, n in zip(FORMS[form].sorts, ns, strict=False))) for form, *ns in drawn]
    seeds = {axiom(SUB, name, name) for fact in facts for name in fact if name.startswith("CLASS")}
    assert set(RuleReasoner(EL).complete([facts])[0]) == naive_closure(EL.rules, {*facts, *seeds}) - seeds - {*facts}


def test_membership_axioms_cover_the_properties_that_occur():
    member = (TYPE, term("rdfs:ContainerMembershipProperty"))
    members = lambda facts: {s for s, *rest in RuleReasoner(RDFS_FULL).derive(facts) if tuple(rest) == member}  # noqa: E731
    assert members([]) == {term("rdf:_1")}
    assert members([("<a>", term("rdf:_7"), "<b>")]) == {term("rdf:_7")}


def chain(length):
    return [(f"<c{i}>", SUBCLASS, f"<c{i + 1}>") for i in range(length)]


def test_tables_grow_without_losing_facts_or_proofs():
    closure, found = run(RDFS.rules, chain(300))
    assert len(set(found)) == len(found) == 300 * 301 // 2
    assert sorted(closure.support([found.index(("<c0>", SUBCLASS, "<c300>"))])) == list(range(300))


def test_the_premises_of_a_round_come_from_earlier_rounds():
    closure, _ = run(RDFS.rules, chain(9), rounds=9)
    assert len(closure.round_ends) == 4
    for start, end in pairwise([closure.seeded, *closure.round_ends]):
        assert max(premise for row in range(start, end) for premise in closure.derivation(row)[1]) < start


def test_rdfs_hierarchies_are_made_linear():
    names = {RDFS.rules[rule].name: RDFS.rules[s].name for (rule, _), (s, _) in needless_edges(RDFS.rules).items()}
    assert names == {"rdfs5": "rdfs5", "rdfs7": "rdfs5", "rdfs9": "rdfs11", "rdfs11": "rdfs11"}


def test_symmetry_ignores_what_transitivity_derived():
    rules = RDFS_PLUS.rules
    names = {rules[rule].name: rules[skip.source].name for (rule, _), skip in needless_edges(rules).items()}
    assert names["prp-symp"] == "prp-trp"
    kinds = [("p", TYPE, term(f"owl:{kind}Property")) for kind in ("Symmetric", "Transitive")]
    assert len(run(RDFS_PLUS.rules, [*kinds, *((f"{n}", "p", f"{n + 1}") for n in range(49))])[1]) == 2 + 50 * 50


def test_a_closure_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("deixis.engine.facts.MAX_STATEMENTS", 4096)
    with pytest.raises(LimitError, match="4,096 statements"):
        run(RDFS.rules, chain(300))


def test_a_closure_past_the_memory_names_the_cluster_option(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 1 << 20)
    with pytest.raises(LimitError, match="--cluster"):
        run(RDFS.rules, chain(3000))
