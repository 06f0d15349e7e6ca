"""Teach a graph pointer from pairs. At each validation it may gain a round, or close the gates that it can spare."""

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from deixis.learning.datasets.examples import Dataset
from deixis.models.graph_pointer.examiner import Examiner, score
from deixis.models.graph_pointer.lessons import Lesson
from deixis.models.graph_pointer.practice import Practice
from deixis.models.graph_pointer.pruning import close_idle_gates, open_needed_gates
from deixis.models.training.task import Verdict, fingerprint

if TYPE_CHECKING:
    from deixis.models.graph_pointer.model import GraphPointer

_AVERAGED_STEPS = 50
_GOOD = 0.9  # from this score on, the network is taken to know every rule and to be short only of precision
_LATE = 0.75  # of the budget: too late to grow
_SLOWEST = 0.15  # of the learning rate
_PROGRESS = 0.7  # faults must fall to this share


class GraphPointerTask:
    def __init__(self, model: "GraphPointer", dataset: Dataset) -> None:
        self.network, self._pointer, self._settings = model, model.pointer, model.settings
        self.identity = {"dataset": fingerprint(dataset)}
        valid = dataset.valid[: self._settings.validation_examples]
        examples = [*valid, *dataset.train]
        pair = cache(lambda number: model.pair(examples[number], dataset.omissions))
        self._practice = Practice(self._pointer, pair, range(len(valid), len(examples)))
        enough = min(len(examples), self._settings.validation_examples)
        self._examiner = Examiner(self._pointer, pair, len(valid), enough)
        self._average: list[torch.Tensor] = []
        self._faults: list[float] = []  # at each validation since the network last changed its shape
        self._prunings, self._validated, self._fraction = 0, 0, 0.0

    def batch(self, number: int, fraction: float) -> Lesson:
        self._fraction = fraction
        self._follow_weights()
        rng = np.random.default_rng([self._settings.seed, number])
        return self._practice.lesson(number, self._settings.batch_size, rng)

    def validate(self) -> Verdict:
        self._take_average()
        if self._pointer.is_pruned:  # a rare rule may need a gate that the first pairs did not
            open_needed_gates(self._pointer, self._practice.lately_hard())
        trials = self._examiner.validate()
        if self._is_time_to_prune(score(trials)):
            close_idle_gates(self._pointer, self._examiner.pairs(few=not self._prunings))
            self._prunings, self._faults = self._prunings + 1, []
            trials = self._examiner.validate()
        right, faults = score(trials), sum(trial.faults for trial in trials) / len(trials)
        self._validated = len(trials)
        if right >= _GOOD:
            self._practice.seek_the_rare()
        solved = right == 1 and self._pointer.is_pruned and self._examiner.is_clearly_right()
        if self._has_stalled(faults, right):
            self._widen()
        # The last faults come from the noise of large steps.
        wrong = 1 - right + 0.5 / len(trials)
        return Verdict(
            self._examiner.estimate(trials),
            faults,
            solved,
            pace=float(np.clip((wrong / (1 - _GOOD)) ** 0.5, _SLOWEST, 1)),
        )

    def record(self) -> dict[str, Any]:
        return {"rounds": int(self._pointer.depth), "validated": self._validated}

    def _is_time_to_prune(self, right: float) -> bool:
        """Early, since fewer gates make training faster. If that has once proved too early, only when all is right."""
        if self._pointer.is_pruned:
            return False
        return self._fraction > _LATE or (
            right >= (1 if self._prunings else _GOOD) and self._examiner.sobriety() >= _GOOD
        )

    def _has_stalled(self, faults: float, right: float) -> bool:
        self._faults.append(faults)
        # Validations to wait: a deeper network learns more slowly, and the last faults go most slowly of all.
        wait = max(2 * int(self._pointer.depth) - 3, 1) if right < _GOOD else 8 if right < 0.99 else 20
        before, lately = self._faults[:-wait], self._faults[-wait:]
        return bool(before) and min(lately) > _PROGRESS * min(before) and right < 1 and self._fraction < _LATE

    def _widen(self) -> None:
        """Open the gates again or, if they are open, let it grow. The less it sees, the less it can guess from."""
        if self._pointer.is_pruned:
            self._pointer.open_gates()
        else:
            self._pointer.grow()
            self._practice.start_afresh()
        self._faults = []

    @torch.no_grad()
    def _follow_weights(self) -> None:
        self._average = self._average or [weight.clone() for weight in self._pointer.parameters()]
        torch._foreach_lerp_(self._average, list(self._pointer.parameters()), 1 / _AVERAGED_STEPS)

    @torch.no_grad()
    def _take_average(self) -> None:
        """The mean of the last steps is free of their noise, and training goes on from it."""
        for mean, weight in zip(self._average, self._pointer.parameters(), strict=False):
            weight.copy_(mean)
