"""One step of training: a batch of cases, and the loss on it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numba import njit
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F

from deixis.logic.knowledge import Rows
from deixis.models.graph_pointer.cases import Case
from deixis.models.graph_pointer.deduction import SideBySide
from deixis.models.graph_pointer.forms import NOBODY, Forms, Indices
from deixis.models.graph_pointer.graph import Gates, Graph, Sight
from deixis.models.graph_pointer.network import Pointer
from deixis.models.graph_pointer.walks import MIDDLE, SUBJECT
from deixis.models.graph_pointer.writing import both, meaningful, second_looks, spelled

_FALSE, _IGNORED = -1, -2  # as labels; any other is the number of a wanted statement
_BOUND = 0.3  # the loss on a statement that may be out of reach is (1 − p^0.3) / 0.3
_WORTH_CHECKING = -3.0  # below this score, it is all one whether a statement is false or was left out
_EXPLORATION = 3.0  # the temperature at which a look is drawn
_HINTS_TRIED, _LIKELY_TRIED = 3, 2  # second looks in each case
_USELESS_PROPOSAL, _ANY_PROPOSAL = 0.2, 0.003  # a proposal writes nothing, but costs a second look


class _Answers(NamedTuple):
    sight: Sight
    logits: Tensor  # [N, W]
    labels: Rows  # [N, W]


class Lesson:
    """`caution` weighs what is surely wrong against a missed statement that may be out of reach."""

    def __init__(self, cases: Sequence[Case], forms: Forms, gates: Gates, caution: float, rng: Generator) -> None:
        self.cases, self._forms, self._gates, self._caution, self._rng = cases, forms, gates, caution, rng
        self._ids = SideBySide([len(case.pair.symbols) for case in cases])
        self._statements = SideBySide([len(case.shown) for case in cases])
        owners = np.repeat(np.arange(len(cases)), [len(case.pair.edges) for case in cases])
        edges = self._ids.joined(np.concatenate([case.pair.edges for case in cases]), owners)
        sources = np.concatenate([case.pair.sources for case in cases]) + self._statements.starts[owners]
        shown = np.concatenate([case.shown for case in cases])[sources]
        self._graph = Graph(self._ids.starts[-1], forms.hinting)
        self._graph.add(edges[shown])
        self._subjects = np.array([case.subject for case in cases], np.int32) + self._ids.starts[:-1]
        own = (edges[:, 1] == self._subjects[owners]) & (edges[:, 0] < forms.written)
        self._true_edges, self._true_labels = edges[own], np.where(shown, _IGNORED, sources)[own]
        self.trouble = np.zeros(len(cases))  # for each case, the loss that is beyond excuse
        self.work = 0

    def loss(self, pointer: Pointer) -> Tensor:
        is_long = self._forms.hinting[: self._forms.written]
        first = self._ask(pointer, self._graph.first_looks(self._subjects))
        whole = [first._replace(labels=np.where(is_long, _IGNORED, first.labels))]
        loss = torch.zeros(())
        if is_long.any():
            middles = self._middles(first, is_long)
            second = self._ask(pointer, second_looks(first.sight, middles))
            proposed = first.logits.index_select(0, torch.from_numpy(middles[second.sight.owners]))
            whole.append(second._replace(logits=both(proposed, second.logits)))
            prices = np.where(first.labels == _FALSE, _USELESS_PROPOSAL, _ANY_PROPOSAL) * is_long
            loss = (F.softplus(first.logits) * torch.from_numpy(prices).float()).sum()
        return (loss + sum(map(self._false_loss, whole)) + self._wanted_loss(whole)) / len(self.cases)

    def _ask(self, pointer: Pointer, looks: Rows) -> _Answers:
        sight = self._graph.sight(looks, self._gates)
        self.work += sight.work
        labels = np.where(meaningful(sight, self._forms), _FALSE, _IGNORED).astype(np.int32)
        _label(sight.looks, sight.owners, sight.symbols, self._true_edges, self._true_labels, labels)
        return _Answers(sight, pointer(sight), labels)

    def _middles(self, first: _Answers, is_long: NDArray[np.bool_]) -> Indices:
        """The nodes that get a second look: a few of one symbol that is wanted, and those that the network favours."""
        sight, rng = first.sight, self._rng
        cases = self._ids.owners(sight.symbols)
        favour = first.logits.detach().numpy()[:, is_long].max(1) + rng.gumbel(size=len(cases))
        wanted = np.flatnonzero((first.labels[:, is_long] >= 0).any(1))
        luck = rng.random(self._ids.starts[-1])[sight.symbols[wanted]]
        wanted = wanted[np.isin(luck, luck[_best(cases[wanted], luck, 1)])]
        wanted = wanted[_best(cases[wanted], favour[wanted], _HINTS_TRIED)]
        favour[wanted] = -np.inf
        likely = _best(cases, favour, _LIKELY_TRIED)
        return np.unique(np.concatenate([wanted, likely[favour[likely] > _WORTH_CHECKING - 1], likely[:1]]))

    def _false_loss(self, answers: _Answers) -> Tensor:
        is_false, logits = answers.labels == _FALSE, answers.logits.detach().numpy()
        nodes, columns = np.nonzero(is_false & (logits > _WORTH_CHECKING))
        edges, owners = self._ids.apart(spelled(answers.sight, nodes, columns, self._forms))
        rows = zip(owners.tolist(), self._forms.rows(edges).tolist(), strict=True)
        is_false[nodes, columns] = [self.cases[owner].pair.is_false(row) for owner, row in rows]
        np.add.at(self.trouble, owners, is_false[nodes, columns] * np.logaddexp(0, logits[nodes, columns]))
        return self._caution * (F.softplus(answers.logits) * torch.from_numpy(is_false)).sum()

    def _wanted_loss(self, answers: Sequence[_Answers]) -> Tensor:
        """A statement counts by the best of the looks that could write it, and a sure case by its best statement."""
        statements = np.concatenate([part.labels[part.labels >= 0] for part in answers])
        logits = torch.cat([part.logits[np.nonzero(part.labels >= 0)] for part in answers])
        owners = self._statements.owners(statements)
        is_sure = np.array([case.is_sure for case in self.cases])[owners]
        weights = np.array([case.weight for case in self.cases], np.float32)[owners]
        groups, scores = np.where(is_sure, -1 - owners, statements), logits.detach().numpy()
        best = _best(groups, scores, 1)
        # While even the best falls short, it may be the wrong look altogether, so the others get their turn to learn.
        lucky = _best(groups, scores + _EXPLORATION * self._rng.gumbel(size=len(scores)), 1)
        taught = np.where(scores[best] < 0, lucky, best)
        chances = F.logsigmoid(logits[taught] + torch.from_numpy(scores[best] - scores[taught]))
        owners, is_sure = owners[best], is_sure[best]
        self.trouble[owners[is_sure]] -= chances.detach().numpy()[is_sure]
        bounded = torch.from_numpy(weights[best]) * (1 - (_BOUND * chances).exp()) / _BOUND
        return torch.where(torch.from_numpy(is_sure), -self._caution * chances, bounded).sum()


def _best(groups: NDArray[Any], scores: NDArray[Any], count: int) -> Indices:
    """The places of the `count` highest scores in each group."""
    order = np.lexsort((-scores, groups))
    return order[np.arange(len(order)) - np.searchsorted(groups[order], groups[order]) < count]


@njit(cache=True)
def _label(looks: Any, owners: Any, symbols: Any, true_edges: Any, true_labels: Any, labels: Any) -> None:
    """`true_edges` are in order of subject. A middle symbol gets the label of a statement that it begins."""
    subjects = true_edges[:, 1].copy()
    for node in range(len(owners)):
        subject, middle = looks[owners[node], SUBJECT], looks[owners[node], MIDDLE]
        edge = np.searchsorted(subjects, subject)
        while edge < len(subjects) and subjects[edge] == subject:
            form, second, third = true_edges[edge, 0], true_edges[edge, 2], true_edges[edge, 3]
            if middle != NOBODY:
                is_meant = second == middle and third == symbols[node]
            else:
                is_meant = symbols[node] == (subject if second == NOBODY else second)
            if is_meant and labels[node, form] < 0:
                labels[node, form] = true_labels[edge]
            edge += 1
