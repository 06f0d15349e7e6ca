"""What training, evaluation and reasoning ask of a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple, Self

import torch
from torch import Tensor, nn

from deixis.engine.proof import Proof
from deixis.learning.datasets.examples import Dataset, Example
from deixis.learning.evaluation.evaluate import AsTargets
from deixis.learning.stepwise.certificate import Certificate
from deixis.learning.store.folder import CODEC, ModelFolder
from deixis.learning.store.read_outs import ReadOut
from deixis.logic.reasoner import Completion, Reasoner
from deixis.logic.rules import Logic
from deixis.logic.statements import Language, Statement
from deixis.models import settings
from deixis.models.training.one_shot import OneShotTask
from deixis.models.training.task import Task
from deixis.rdf.omissions import Omissions
from deixis.system import progress

_DECODING_BATCH = 256
_CPU_TOKENS, _GPU_TOKENS = 12_000, 60_000  # decoded together; on a CPU, their keys should stay in its cache


class Teacher(StrEnum):
    """What a model learns from, by the name of the option that gives it."""

    PAIRS = "data"
    RULES = "logic"


class Model(nn.Module, ABC):
    """A kind of model. Its `source` is a `Dataset` or a `Logic`, as `taught_by` says."""

    Settings: ClassVar[type[settings.Settings]] = settings.Settings
    taught_by: ClassVar[Teacher]
    languages: ClassVar[tuple[Language, ...]] = tuple(Language)
    is_parallel: ClassVar[bool] = True  # it gains from more threads, and from a GPU

    def __init__(self, settings: Any) -> None:
        super().__init__()
        self.settings = settings

    @classmethod
    @abstractmethod
    def untrained(cls, source: Any, settings: Any) -> Self: ...

    @abstractmethod
    def task(self, source: Any) -> Task | None:
        """What the training loop is to do; None if there is nothing to train."""

    @abstractmethod
    def description(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """What a folder must hold besides settings and weights: entries of `config.json`, and further JSON files."""

    @classmethod
    @abstractmethod
    def described_in(cls, folder: ModelFolder, settings: Any) -> Self:
        """The network, before its weights are loaded."""

    @abstractmethod
    def complete(self, inputs: Sequence[Sequence[Statement]]) -> list[Completion]:
        """For each knowledge base, what the network itself adds to it."""

    def as_targets(self, omissions: Omissions) -> Reasoner:
        """The network, as a reasoner whose answers can be set beside a dataset's targets."""
        return self

    def picture(self, examples: Sequence[Example]) -> dict[str, Any] | None:
        """For a report, where it attends on one of these: the labels `input` and `output`, and `weights` between."""
        return None

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


class Deduced(NamedTuple):
    new: list[Statement]
    prove: Callable[[Statement], Proof | None] | None = None


class Deducing(Model):
    """A model that closes a knowledge base of any size step by step, and whose steps can be read out as rules."""

    @abstractmethod
    def read_out(self) -> ReadOut: ...

    @abstractmethod
    def certify(self, read_out: ReadOut, logic: Logic) -> Certificate: ...

    def deduce(self, statements: Sequence[Statement], show: Callable[[Statement], str]) -> Deduced:
        """What the network itself adds to one whole graph. `show` spells a statement in a proof."""
        return Deduced(self.complete([statements])[0] or [])

    def as_targets(self, omissions: Omissions) -> Reasoner:
        return AsTargets(self, omissions)


class PairsModel(Model):
    """`codec` is what the model has learnt from the training split besides its weights, such as a vocabulary."""

    taught_by = Teacher.PAIRS

    def __init__(self, settings: Any, codec: dict[str, Any]) -> None:
        super().__init__(settings)
        self.codec = codec

    @classmethod
    @abstractmethod
    def fit_codec(cls, dataset: Dataset, settings: Any) -> dict[str, Any]:
        """Look at the training split, and only at that. The result is saved as JSON."""

    @classmethod
    def untrained(cls, source: Dataset, settings: Any) -> Self:
        return cls(settings, cls.fit_codec(source, settings))

    def description(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return {}, {CODEC: self.codec}

    @classmethod
    def described_in(cls, folder: ModelFolder, settings: Any) -> Self:
        return cls(settings, folder.read_json(CODEC))


class OneShotModel(PairsModel):
    """Reads a whole knowledge base and writes its completion. An *item* is an example as the network takes it."""

    @abstractmethod
    def encode(self, example: Example, *, training: bool) -> Any:
        """The item, or None if the example is too long. Outside training its target is empty."""

    @abstractmethod
    def forward(self, items: Sequence[Any]) -> Tensor:
        """The loss on a batch."""

    @abstractmethod
    def predict(self, items: Sequence[Any]) -> list[list[Statement]]: ...

    def lengths(self, item: Any) -> tuple[int, int]:
        """Of the item's input and target, for batching."""
        return 1, 1

    def task(self, source: Dataset) -> Task | None:
        return OneShotTask(self, source) if list(self.parameters()) else None

    @torch.inference_mode()
    def complete(self, inputs: Sequence[Sequence[Statement]]) -> list[Completion]:
        self.eval()
        items = [self.encode(Example(list(statements), []), training=False) for statements in inputs]
        sizes = {number: self.lengths(item)[0] for number, item in enumerate(items) if item is not None}
        completions: list[Completion] = [None] * len(items)
        done, room = 0, _GPU_TOKENS if any(weights.is_cuda for weights in self.parameters()) else _CPU_TOKENS
        for batch in _decoding_batches(sizes, room):
            progress.report("decoding", done / len(sizes))
            done += len(batch)
            for number, statements in zip(batch, self.predict([items[n] for n in batch]), strict=True):
                completions[number] = statements
        return completions


def _decoding_batches(sizes: dict[int, int], room: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for number in sorted(sizes, key=sizes.__getitem__):
        if batch and (len(batch) == _DECODING_BATCH or (len(batch) + 1) * sizes[number] > room):
            yield batch
            batch = []
        batch.append(number)
    if batch:
        yield batch
