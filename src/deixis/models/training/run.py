"""Train a model of any kind, and save it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from deixis.errors import UsageError
from deixis.learning.datasets.examples import Dataset
from deixis.learning.stepwise.certificate import Certificate
from deixis.learning.store.folder import CHECKPOINT, CONFIG, METRICS
from deixis.logic.rules import Logic
from deixis.models.base import Deducing
from deixis.models.saved import save_network
from deixis.models.table import model_class
from deixis.models.training.checkpoint import is_checkpoint
from deixis.models.training.loop import Budget, Trainer
from deixis.models.training.threads import one_thread
from deixis.system import memory
from deixis.system.folders import check_folder, has_keys


@dataclass(frozen=True, repr=False)
class Training:
    folder: Path
    record: dict[str, Any]
    certificate: Certificate | None = None  # for a model that was taught a logic

    def __repr__(self) -> str:
        record = self.record
        lines = [f"saved {self.folder}: {record['weights']:,} weights, {record['stopped']}"]
        if "steps" in record:
            lines[0] += f" after {record['steps']:,} steps in {record['seconds']:,.0f} s"
            lines[0] += f"; {record['validation']:.2%} right in validation"
        if "validated" in record:
            lines[0] += f" ({record['validated']:,} examples)"
        if record.get("too_long"):
            lines.append(f"{record['too_long']:,} training examples were too long, and were left out")
        if "withheld" in record:
            lines.append(f"{record['withheld_right']:,} of {record['withheld']:,} withheld windows are right")
        return "\n".join(lines + ([] if self.certificate is None else [repr(self.certificate)]))


def check_model_folder(folder: Path) -> None:
    """A run that was killed has left only a checkpoint."""

    def is_own(_: Path) -> bool:
        if (folder / CONFIG).exists():
            return has_keys(folder / CONFIG, "format", "deixis", "model", "weights")
        return is_checkpoint(folder / CHECKPOINT)

    check_folder(folder, "train", is_own)


def train_model(
    name: str, source: Dataset | Logic, folder: Path, values: Mapping[str, Any], budget: Budget, *, resume: bool
) -> Training:
    kind = model_class(name)
    settings = kind.Settings.parse(values)
    details: dict[str, Any] = {"language": source.language}
    if isinstance(source, Dataset):
        if not source.train or not source.valid:
            raise UsageError("training needs examples in both train.jsonl and valid.jsonl")
        details["dataset"] = source.info
    if source.language not in kind.languages:
        raise UsageError(f"{name} is not a model for {source.language.upper()}")
    torch.manual_seed(settings.seed)
    with memory.without_collection():
        model = kind.untrained(source, settings)
        task = model.task(source)
    record: dict[str, Any] = {"weights": sum(p.numel() for p in model.parameters()), "stopped": "nothing to train"}
    if task:
        trainer = Trainer(name, task, model.settings, folder, budget)
        with one_thread(when=not kind.is_parallel):
            standing = trainer.run(resume=resume)
        record |= {"stopped": standing.stopped, "steps": standing.step, "seconds": round(standing.seconds, 1)}
        record |= {"validation": standing.best_score, **task.record()}
        if not trainer.is_main:
            return Training(folder, record)

    read_out = certificate = None
    if isinstance(model, Deducing):
        read_out = model.read_out()
        if isinstance(source, Logic):
            certificate = model.certify(read_out, source)
            read_out = read_out._replace(certified=bool(certificate))
    save_network(folder, name, model, {**details, "training": record}, read_out)
    if certificate or not task:  # nothing is left to resume
        (folder / CHECKPOINT).unlink(missing_ok=True)
    if not task:
        (folder / METRICS).unlink(missing_ok=True)
    return Training(folder, record, certificate)
