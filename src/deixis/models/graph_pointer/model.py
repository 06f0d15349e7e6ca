"""The graph pointer as a kind of model."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any, Self

from torch import Tensor

from deixis.engine.reasoner import RuleReasoner
from deixis.errors import LimitError
from deixis.learning.datasets.examples import Dataset, Example
from deixis.learning.stepwise.certificate import Certificate, certify_closures
from deixis.learning.store.read_outs import ReadOut
from deixis.logic.builtin import EL
from deixis.logic.reasoner import Completion
from deixis.logic.rules import Logic
from deixis.logic.statements import Language, Statement, has_blank_node
from deixis.models.base import Deduced, Deducing, PairsModel
from deixis.models.graph_pointer.cases import Pair
from deixis.models.graph_pointer.closing import Closed, Filter, close
from deixis.models.graph_pointer.forms import Forms
from deixis.models.graph_pointer.lessons import Lesson
from deixis.models.graph_pointer.network import Pointer
from deixis.models.graph_pointer.proofs import Trace
from deixis.models.graph_pointer.readout import Reading
from deixis.models.graph_pointer.task import GraphPointerTask
from deixis.models.settings import Settings
from deixis.rdf.omissions import Omissions
from deixis.system import progress

_INPUTS_AT_A_TIME = 100
_BEYOND_CHANCE = 30  # so many inputs with blank nodes, and no target with one, show that targets leave them out
_MOST_PROBES, _MOST_PROBE_STATEMENTS, _MOST_PROBE_GROWTH = 300, 8000, 30


@dataclass(frozen=True)
class GraphPointerSettings(Settings):
    width: int = 48
    rounds: int = 6  # at most: training starts with two, and adds one whenever it stalls
    max_growth: int = 200  # an input may grow to so many times its size
    steps: int = 30_000
    batch_size: int = 32
    learning_rate: float = 8e-3
    weight_decay: float = 0.01
    validate_every: int = 200
    validation_examples: int = 1000
    patience: int = 50


class GraphPointer(PairsModel, Deducing):
    Settings = GraphPointerSettings
    is_parallel = False  # its steps are too small, and its loops are compiled for the processor

    def __init__(self, settings: GraphPointerSettings, codec: dict[str, Any]) -> None:
        super().__init__(settings, codec)
        forms = Forms(**codec["forms"])
        self.pointer = Pointer(forms, settings.width, settings.rounds)
        self._frame = Logic("learned", forms.language, (), EL.seeds if forms.language is Language.EL else ())
        schema = codec["descriptions"]
        self._descriptions = schema and Omissions(Logic.from_json(schema), descriptions=True)

    @classmethod
    def fit_codec(cls, dataset: Dataset, settings: Any) -> dict[str, Any]:
        forms = Forms.fit(dataset)
        encode = Forms(**forms).encode
        probes = [encode(example.input)[0] for example in dataset.train[:_MOST_PROBES]]
        fitting = sum(total <= _MOST_PROBE_STATEMENTS for total in accumulate(map(len, probes)))
        given = sum(any(map(has_blank_node, example.input)) for example in dataset.train)
        written = any(has_blank_node(statement) for example in dataset.train for statement in example.target)
        return {
            "forms": forms,
            "probes": [" ".join(map(str, rows.ravel())) for rows in probes[: max(fitting, 1)]],
            # What the targets leave out on purpose: as recorded, or as far as the pairs themselves show it.
            "descriptions": dataset.omissions.logic.to_json() if dataset.omissions.descriptions else None,
            "blank_nodes": written or given < _BEYOND_CHANCE,
        }

    @classmethod
    def untrained(cls, source: Dataset, settings: GraphPointerSettings) -> Self:
        # It is at validation that the network gains rounds and closes gates, so that must go by steps.
        return super().untrained(source, dataclasses.replace(settings, validations=0))

    def task(self, source: Dataset) -> GraphPointerTask:
        return GraphPointerTask(self, source)

    def description(self) -> tuple[dict[str, Any], dict[str, Any]]:
        config = {"logic": self._frame.to_json(), "windows": {"keywords": self.pointer.forms.keywords}}
        return config, super().description()[1]

    def pair(self, example: Example, omissions: Omissions) -> Pair:
        is_omitted, is_untaught = omissions.of(example.input), self._untaught(example.input)
        return Pair(example, self.pointer.forms, lambda statement: is_omitted(statement) or is_untaught(statement))

    def forward(self, lesson: Lesson) -> Tensor:
        return lesson.loss(self.pointer)

    def complete(self, inputs: Sequence[Sequence[Statement]]) -> list[Completion]:
        starts = range(0, len(inputs), _INPUTS_AT_A_TIME)
        return [
            self._new(closed) if closed.is_whole else None
            for start in progress.track(starts, "pointing", len(starts))
            for closed in self._close(inputs[start : start + _INPUTS_AT_A_TIME], self.settings.max_growth)
        ]

    def deduce(self, statements: Sequence[Statement], show: Callable[[Statement], str]) -> Deduced:
        (closed,) = self._close([statements], most := self.settings.max_growth)
        if not closed.is_whole:
            raise LimitError(
                f"the network makes the graph more than {most} times as large, which is the limit. If that is as it "
                "should be, write its rules with `deixis rules` and run those."
            )
        return Deduced(self._new(closed), partial(Trace(self.pointer, closed).prove, show=show))

    def read_out(self) -> ReadOut:
        keywords, width = self.pointer.forms.keywords, self._frame.language.width
        inputs = []
        for text in self.codec["probes"]:
            names = [keywords[n] if n < len(keywords) else f"<{n}>" for n in map(int, text.split())]
            inputs.append([tuple(names[start : start + width]) for start in range(0, len(names), width)])
        probes = self._close(inputs, _MOST_PROBE_GROWTH)
        return ReadOut(
            self._frame, Reading(self.pointer, probes, list(map(self._untaught, inputs)), self._frame).rules()
        )

    def certify(self, read_out: ReadOut, logic: Logic) -> Certificate:
        return certify_closures(self.complete, RuleReasoner(self._frame, read_out.rules), logic)

    def _close(self, inputs: Sequence[Sequence[Statement]], max_growth: float) -> list[Closed]:
        return close(self.pointer, inputs, list(map(self._untaught, inputs)), max_growth)

    def _new(self, closed: Closed) -> list[Statement]:
        decode = partial(self.pointer.forms.decode, symbols=closed.symbols)
        return sorted(decode(row) for rows in closed.rounds[1:] for row in rows.tolist())

    def _untaught(self, given: Sequence[Statement]) -> Filter:
        """No target said whether such a statement holds, so the network has no say on it."""
        if self._descriptions:
            return self._descriptions.of(given)
        return self._frame.is_seed if self.codec["blank_nodes"] else has_blank_node
