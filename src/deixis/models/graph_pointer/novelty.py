"""Tell the rare situations in pairs from those that come up again and again."""

from collections import Counter, defaultdict

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from deixis.models.graph_pointer.cases import Pair
from deixis.models.graph_pointer.forms import NOBODY

_FAMILIAR = 10  # a situation that has been met n times as often is taken up one time in n


class Novelty:
    def __init__(self) -> None:
        self._met: Counter[int] = Counter()

    def subjects(self, pair: Pair, rng: Generator) -> NDArray[np.bool_]:
        """For each symbol, whether its situation is worth a trial."""
        counts = np.ones(len(pair.symbols))
        for subject, situation in _situations(pair).items():
            self._met[situation] += 1
            counts[subject] = self._met[situation]
        return rng.random(len(counts)) * counts < _FAMILIAR


def _situations(pair: Pair) -> dict[int, int]:
    """For each subject, a hash of the kinds of its statements: the form, whether it is given, which of its symbols are
    equal, and the places that those have in other statements."""
    edges, places, kinds = pair.edges.tolist(), defaultdict(set), defaultdict(set)
    for form, *symbols in edges:
        for place, symbol in enumerate(symbols):
            places[symbol].add((form, place))
    parts = {symbol: hash(frozenset(found)) for symbol, found in places.items()} | {NOBODY: 0}
    for (form, first, second, third), is_given in zip(edges, (pair.sources < pair.given).tolist(), strict=True):
        kinds[first].add((form, is_given, first == second, first == third, parts[second], parts[third]))
    return {subject: hash(frozenset(found)) for subject, found in kinds.items()}
