"""The parts of the graph pointer, with random weights."""

from unittest.mock import patch

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from deixis.learning.datasets.examples import Dataset, Example
from deixis.logic.statements import SOME_SUB, SUB, SUB_SOME, axiom
from deixis.logic.vocabulary import DOMAIN, TYPE
from deixis.models.graph_pointer.cases import Pair
from deixis.models.graph_pointer.deduction import Deduction
from deixis.models.graph_pointer.forms import NOBODY, Forms
from deixis.models.graph_pointer.graph import Graph
from deixis.models.graph_pointer.messages import greatest_messages
from deixis.models.graph_pointer.network import Pointer
from deixis.models.graph_pointer.novelty import Novelty

CAT, LIKES = "<a:Cat>", "<a:likes>"
NAMES = [f"<a:{n}>" for n in range(5)]
FORMS = Forms(
    "rdf",
    [CAT, DOMAIN, TYPE],
    written=[(None, TYPE, None), (None, TYPE, CAT), (None, None, None)],
    read=[(None, DOMAIN, None)],
)
ends = st.sampled_from([*NAMES, CAT, TYPE])
graphs = st.lists(
    st.tuples(ends, st.sampled_from([*NAMES[:2], TYPE, DOMAIN]), ends), min_size=1, max_size=9, unique=True
)


def random_pointer(seed):
    """It writes about a third of what it could, and follows most edges."""
    torch.manual_seed(seed)
    pointer = Pointer(FORMS, width=12, rounds=2)
    pointer.to_scores.bias.data.fill_(-0.2)
    pointer.gates[:] = np.random.default_rng(seed).random(pointer.gates.shape) < 0.8
    return pointer


def step(pointer, statements):
    rows, symbols = FORMS.encode(statements)
    found = Deduction(pointer, [rows]).propose(-9)
    return {FORMS.decode(row, symbols): score for row, score in zip(found.rows.tolist(), found.scores, strict=True)}


def test_messages_and_their_gradients_are_those_of_the_plain_formula():
    torch.manual_seed(0)
    edges = np.array([[0, 0, 1, NOBODY], [1, 2, 1, 3], [0, 3, 1, NOBODY], [1, 1, 1, 0], [0, 2, 0, NOBODY]], np.int32)
    parts = [torch.randn(shape, requires_grad=True) for shape in ((5, 2, 6), (2, 3, 2, 6), (2, 3, 6))]
    sent, scales, shifts = parts
    inboxes = [[torch.zeros(6), torch.zeros(6)] for _ in sent]
    for form, *nodes in edges.tolist():
        nodes = [node for node in nodes if node != NOBODY]
        for place, node in enumerate(nodes):
            others = enumerate(nodes[:place] + nodes[place + 1 :])
            inboxes[node].append(shifts[form, place] + sum(scales[form, place, i] * sent[u, i] for i, u in others))
    tops = [torch.stack(inbox).topk(2, dim=0).values for inbox in inboxes]
    plain = torch.stack([torch.cat([first, second[:2]]) for first, second in tops])
    fast, slope = greatest_messages(*parts, edges, 2), torch.randn(5, 8)
    assert torch.allclose(fast, plain, atol=1e-6)
    for ours, theirs in zip(*(torch.autograd.grad(out, parts, slope) for out in (fast, plain)), strict=True):
        assert torch.allclose(ours, theirs, atol=1e-5)


@settings(max_examples=25)
@given(graphs, st.integers(0, 3), st.randoms(use_true_random=False))
def test_renaming_and_shuffling_change_no_score(statements, seed, rng):
    pointer, renaming = random_pointer(seed), dict(zip(NAMES, rng.sample(NAMES, len(NAMES)), strict=True))

    def renamed(statement):
        return tuple(renaming.get(name, name) for name in statement)

    expected = {renamed(statement): score for statement, score in step(pointer, statements).items()}
    assert step(pointer, list(map(renamed, rng.sample(statements, len(statements))))) == pytest.approx(
        expected, abs=1e-4
    )


@settings(max_examples=25)
@given(graphs, graphs, st.integers(0, 3))
def test_repeating_only_the_looks_that_see_something_new_loses_nothing(first, second, seed):
    pointer, rows = random_pointer(seed), FORMS.encode([(TYPE, DOMAIN, CAT), *first, *second])[0]
    deduction = Deduction(pointer, [rows, rows[:1]])
    for _ in range(3):
        found = deduction.propose()
        own = found.where(found.owners == 0)
        afresh = Deduction(pointer, [rows]).propose()
        assert set(map(tuple, own.rows.tolist())) == set(map(tuple, afresh.rows.tolist()))
        deduction.add(found.owners, found.rows)
        rows = np.concatenate([rows, own.rows])


@settings(max_examples=10)
@given(graphs, st.integers(0, 3))
def test_second_looks_that_wait_are_taken_in_the_end(statements, seed):
    pointer, rows = random_pointer(seed), FORMS.encode(statements)[0]
    with patch("deixis.models.graph_pointer.deduction._CROWD", 0):
        rounds = [found.rows for found in Deduction(pointer, [rows]).rounds(lambda *_: True)]
    assert not len(Deduction(pointer, [np.concatenate([rows, *rounds])]).propose().rows)


def test_trials_pass_over_a_familiar_situation_but_not_a_new_one():
    a, b, c = NAMES[:3]
    usual, rare = (Pair(Example([(a, TYPE, kind), (b, DOMAIN, c)], []), FORMS, lambda _: False) for kind in (CAT, a))
    novelty, rng = Novelty(), np.random.default_rng(0)
    taken = [novelty.subjects(usual, rng)[usual.rows[0, 0]] for _ in range(1000)]
    assert all(taken[:10]) and sum(taken[500:]) < 25
    assert novelty.subjects(rare, rng)[rare.rows[0, 0]]


def test_looks_that_outgrow_their_room_are_the_same_looks():
    rows = FORMS.encode([(a, TYPE, b) for a in NAMES for b in NAMES])[0]
    graph, gates = Graph(8, FORMS.hinting), np.ones((2, 2, 4, 3), bool)
    graph.add(FORMS.edges(rows, np.zeros(len(rows), bool))[0])
    looks = graph.first_looks(np.arange(3, 8, dtype=np.int32))
    parts = list(graph.sights(looks, gates, room=4))
    assert len(parts) > 1
    assert sum(len(part.edges[1]) for part in parts) == len(graph.sight(looks, gates).edges[1]) == 5 * 25


def test_a_keyword_is_a_symbol_too_where_a_statement_speaks_of_it():
    rows = FORMS.encode([(NAMES[0], TYPE, CAT)])[0]
    for spoken_of, count in ((False, 2), (True, 3)):
        edges = FORMS.edges(rows, np.array([spoken_of]))[0]
        assert len(edges) == count
        assert (FORMS.rows(edges) == rows).all()


@pytest.mark.parametrize(
    ("info", "keywords"),
    [({}, {TYPE, DOMAIN, CAT, LIKES, "<a:Pet>"}), ({"keywords": [CAT]}, {TYPE, DOMAIN, CAT, "<a:Pet>"})],
)
def test_keywords_are_found_in_the_pairs(info, keywords):
    a, b, p, c = NAMES[:4]
    example = Example([(a, TYPE, CAT), (a, LIKES, b), (a, p, b), (p, DOMAIN, c)], [(a, TYPE, "<a:Pet>")])
    assert set(Forms.fit(Dataset([example], [], [], info))["keywords"]) == keywords


def test_a_class_and_a_role_of_one_name_are_two_symbols():
    example = Example([axiom(SOME_SUB, "P", "P", "Q"), axiom(SUB_SOME, "A", "P", "P")], [axiom(SUB, "A", "Q")])
    forms = Forms(**Forms.fit(Dataset([example], [], [])))
    rows, symbols = forms.encode(example.input)
    assert rows[0, 0] != rows[0, 2]
    assert [forms.decode(row, symbols) for row in rows.tolist()] == example.input
