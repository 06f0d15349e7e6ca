"""Choose the cases to learn from: random states at first, and then mostly those where the network goes wrong."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from numpy.random import Generator

from deixis.models.graph_pointer.cases import Case, Pair, any_part, any_subject, nearly_done, part_way, try_out
from deixis.models.graph_pointer.lessons import Lesson
from deixis.models.graph_pointer.network import Pointer
from deixis.models.graph_pointer.novelty import Novelty

_SLIP_SHARE, _STUCK_SHARE = 0.25, 0.35  # of a batch, at most
_SURE_SHARE, _THINNED_SHARE = 0.4, 0.15  # of the rest
_HARD_SHARE, _HARD_CASES = 0.6, 1000  # of the subjects drawn, from the last so many that went wrong in a trial
_TROUBLE = 0.15  # a case with more loss than this comes again
_WAITING, _FEWEST_CASES = 600, 8
_TRIAL_SIZE, _THINNED_TRIALS, _RETRIALS = 32, 0.25, 0.1
_LESSON_NODES, _TRIAL_NODES = 8_000, 200_000  # large examples come fewer at a time
_FIRST_TRIAL, _TRIAL_MARGIN = 100, 2.0
_TRIAL_WORK, _TRIAL_OVERHEAD = 2.0, 10_000  # in nodes; one in a lesson costs three times as much as one in a trial
_RIPE = 2000  # steps
_FADED = 0.03  # a reward for what may be out of reach gets learning started, but later teaches guessing
_MOST_CAUTION = 4.0
_OPEN_LESSONS = 0.25  # while it gets stuck, these ignore closed gates, behind which a rule may be waiting to be learnt


class Practice:
    def __init__(self, pointer: Pointer, pair: Callable[[int], Pair], numbers: Sequence[int]) -> None:
        self._pointer, self._pair, self._numbers = pointer, pair, numbers
        self._slips: list[Case] = []
        self._stuck: list[Case] = []
        self._hard: list[tuple[Pair, int]] = []  # with the subject that was wrong
        self._novelty: Novelty | None = None
        self._last: Lesson | None = None
        self._number = self._since = 0
        self._nodes_per_edge, self._nodes_per_trial = 1.0, _TRIAL_NODES / 4
        self._credit = 0.0  # the work that trials may still do

    def lately_hard(self) -> list[Pair]:
        """As many of the last pairs that went wrong as a trial would take."""
        return list(dict.fromkeys(pair for pair, _ in reversed(self._hard)))[: self._trial_size]

    @property
    def _trial_size(self) -> int:
        return min(_TRIAL_SIZE, 1 + int(_TRIAL_NODES / self._nodes_per_trial))

    def start_afresh(self) -> None:
        """Be lenient again, so that a new round can find its use."""
        self._since = self._number

    def seek_the_rare(self) -> None:
        """From now on, trials pass over what is familiar. That is most of the work, where the pairs are much alike."""
        if not self._novelty:
            self._novelty, self._hard = Novelty(), []

    def lesson(self, number: int, size: int, rng: Generator) -> Lesson:
        self._number, pointer = number, self._pointer
        if last := self._last:
            self._slips += [case for case, loss in zip(last.cases, last.trouble, strict=True) if loss > _TROUBLE]
            self._credit = min(self._credit, 0) + _TRIAL_WORK * last.work
            self._nodes_per_edge += 0.1 * (last.work / sum(case.edges for case in last.cases) - self._nodes_per_edge)
        if number > _FIRST_TRIAL and self._credit > 0 and len(self._stuck) < 2 * size:
            self._look_for_faults(rng)
        gates = pointer.allowed_gates if self._stuck and rng.random() < _OPEN_LESSONS else pointer.gates
        cases = _take(self._slips, int(_SLIP_SHARE * size), rng) + _take(self._stuck, int(_STUCK_SHARE * size), rng)
        ripeness = min(1.0, (number - self._since) / _RIPE)
        for pair, subject in self._draw(size - len(cases), _HARD_SHARE, rng):
            if (luck := rng.random()) < _SURE_SHARE:
                cases.append(nearly_done(pair, subject, rng))
            elif luck > 1 - _THINNED_SHARE:
                cases.append(Case(pair, any_part(pair, rng), subject))
            else:
                cases.append(part_way(pair, subject, _FADED**ripeness, rng))
        caution = 1 + (_MOST_CAUTION - 1) * ripeness
        self._last = Lesson(self._affordable(cases, rng), pointer.forms, gates, caution, rng)
        return self._last

    def _affordable(self, cases: list[Case], rng: Generator) -> list[Case]:
        """The dearer a case is, the less its chance. One hub costs as much as dozens of other subjects."""
        ranked = sorted(cases, key=lambda case: case.edges * rng.random())
        nodes = accumulate(case.edges * self._nodes_per_edge for case in ranked)
        return ranked[: max(_FEWEST_CASES, sum(total <= _LESSON_NODES for total in nodes))]

    def _look_for_faults(self, rng: Generator) -> None:
        before = self._pointer.work
        pairs = [pair for pair, _ in self._draw(self._trial_size, _RETRIALS, rng)]
        subjects = [self._novelty.subjects(pair, rng) for pair in pairs] if self._novelty else []
        starts = list(map(Pair.start_for, pairs, subjects)) or [pair.start for pair in pairs]
        cut = rng.binomial(len(pairs), _THINNED_TRIALS)
        starts[:cut] = [any_part(pair, rng) for pair in pairs[:cut]]
        trials = try_out(self._pointer, pairs, _TRIAL_MARGIN, starts, subjects)
        slips = [case for trial in trials for case in trial.slips[:2]]
        stuck = [case for trial in trials[cut:] for case in trial.stuck(rng)]
        self._slips += slips
        self._stuck += stuck
        self._hard += dict.fromkeys((case.pair, case.subject) for case in slips + stuck)
        del self._hard[:-_HARD_CASES]
        work = self._pointer.work - before + _TRIAL_OVERHEAD
        self._credit -= work
        self._nodes_per_trial += 0.3 * (work / len(pairs) - self._nodes_per_trial)

    def _draw(self, count: int, hard_share: float, rng: Generator) -> list[tuple[Pair, int]]:
        hard = rng.binomial(count, hard_share * min(1, 10 * len(self._hard) / _HARD_CASES))
        pairs = [self._pair(self._numbers[place]) for place in rng.integers(len(self._numbers), size=count - hard)]
        fresh = [(pair, any_subject(pair, rng)) for pair in pairs]
        return fresh + [self._hard[rng.integers(len(self._hard))] for _ in range(hard)]


def _take(cases: list[Case], most: int, rng: Generator) -> list[Case]:
    """A few at a time, so that they are spread over several steps."""
    del cases[:-_WAITING]
    return [cases.pop(rng.integers(len(cases))) for _ in range(min(most, -(-len(cases) // 10)))]
