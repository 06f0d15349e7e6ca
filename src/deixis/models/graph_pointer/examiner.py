"""Try the network on fixed pairs, at a cost that leaves most of the time for training."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from deixis.models.graph_pointer.cases import Pair, Trial, any_part, try_out
from deixis.models.graph_pointer.network import Pointer

_ENOUGH_WRONG, _ENOUGH_SEEN = 8, 300  # a test stops at so many wrong pairs, or at one after so many
_SAMPLE_NODES, _MOST_NODES = 2_000_000, 20_000_000
_FEWEST, _FEW = 3, 140
_CLEAR_MARGIN = 1.0


def score(trials: Sequence[Trial]) -> float:
    return sum(not trial.faults for trial in trials) / len(trials)


class Examiner:
    """The first `valid` pairs are the validation split. If that is small, it is soon perfect by luck, so training
    pairs make up the number to `enough`."""

    def __init__(self, pointer: Pointer, pair: Callable[[int], Pair], valid: int, enough: int) -> None:
        self._pointer, self._pair, self._valid, self._enough = pointer, pair, valid, enough
        self._nodes_per_pair = _SAMPLE_NODES / _FEWEST

    def validate(self) -> list[Trial]:
        before = self._pointer.work
        trials = self._try(self._affordable(self._valid), 0.0, _ENOUGH_WRONG)
        self._nodes_per_pair = max((self._pointer.work - before) / len(trials), 1)
        return trials

    def estimate(self, trials: Sequence[Trial]) -> float:
        """Of the share that is right. If some pairs were not tried, one of those counts as wrong."""
        return score(trials) * len(trials) / (len(trials) + (len(trials) < self._valid))

    def is_clearly_right(self) -> bool:
        """On all the pairs, and by a margin."""
        if self._affordable(self._enough) < self._enough or self.sobriety() < 1:
            return False
        return score(self._try(self._enough, _CLEAR_MARGIN, 1)) == 1

    def sobriety(self) -> float:
        """The share of pairs on which it writes nothing false when some of their statements are taken away."""
        pairs, rng = list(map(self._pair, range(-(-self._sample // 2)))), np.random.default_rng(0)
        trials = try_out(self._pointer, pairs, 0.0, [any_part(pair, rng) for pair in pairs])
        return sum(not trial.slips for trial in trials) / len(trials)

    def pairs(self, *, few: bool) -> Iterator[list[Pair]]:
        return self._batches(self._sample if few else self._affordable(self._enough))

    @property
    def _sample(self) -> int:
        # A power of two, so that one validation tries the same pairs as the last, and their scores can be compared.
        affordable = 1 << int(_SAMPLE_NODES / self._nodes_per_pair).bit_length() >> 1
        return min(self._enough, _FEW, max(_FEWEST, affordable))

    def _affordable(self, count: int) -> int:
        return count if count * self._nodes_per_pair <= _MOST_NODES else min(count, self._sample)

    def _batches(self, count: int) -> Iterator[list[Pair]]:
        numbers, size = range(count), 20
        while numbers:
            yield list(map(self._pair, numbers[:size]))
            numbers, size = numbers[size:], min(2 * size, 80)

    def _try(self, count: int, margin: float, enough_wrong: int) -> list[Trial]:
        trials: list[Trial] = []
        for pairs in self._batches(count):
            trials += try_out(self._pointer, pairs, margin)
            if sum(trial.faults > 0 for trial in trials) >= (enough_wrong if len(trials) < _ENOUGH_SEEN else 1):
                break
        return trials
