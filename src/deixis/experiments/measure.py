"""Train one cell's model, and score it."""

import json
import os
import platform
import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import torch
from llvmlite.binding import get_host_cpu_name

from deixis.errors import LimitError, UsageError
from deixis.experiments import probes
from deixis.experiments.cells import TEST, Cell, Result
from deixis.experiments.data import Datasets
from deixis.experiments.folder import RunFolder
from deixis.experiments.grid import Grid
from deixis.learning.datasets.examples import stated_logic
from deixis.learning.evaluation.evaluate import AsTargets, evaluate_on
from deixis.learning.store.folder import CHECKPOINT, CONFIG, METRICS, ModelFolder
from deixis.learning.store.reasoners import EXACT, load_rule_reasoner
from deixis.logic.reasoner import Completion, Reasoner
from deixis.logic.statements import Statement
from deixis.models.base import Teacher
from deixis.models.saved import best_device, load_network
from deixis.models.training.loop import Budget
from deixis.models.training.run import train_model
from deixis.models.training.threads import one_thread


class _NoAnswers:
    """Stands for a model that cannot be trained on a dataset, so that every example counts as wrong."""

    def complete(self, inputs: Sequence[Sequence[Statement]]) -> list[Completion]:
        return [None] * len(inputs)


@dataclass(frozen=True)
class Bench:
    grid: Grid
    datasets: Datasets
    folder: RunFolder
    cpu: bool

    def run(self, cell: Cell) -> None:
        began = time.process_time()
        with one_thread(when=self.cpu):  # more would get less done in a CPU minute
            result = self._result(cell) | {"seconds": round(time.process_time() - began, 1), "machine": _machine()}
        self.folder.write(cell, result)
        (self.folder.of(cell) / CHECKPOINT).unlink(missing_ok=True)

    def _result(self, cell: Cell) -> Result:
        datasets, name = self.datasets, cell.dataset
        dataset, logic = datasets.load(name), datasets.logics[name]
        result: Result = {"name": cell.name, **cell._asdict(), "data": datasets.recipe(name)}
        result |= {"digest": datasets.digest(name), "seen": datasets.seen(name)}
        if not stated_logic(dataset.info):
            result["assumed_logic"] = logic.name
        reasoner: Reasoner
        if self.grid.is_trained(cell):
            result |= {"settings": self.grid.settings(cell), "minutes": self.grid.minutes(cell)}
            reasoner, training = self._trained(cell)
            result |= training
        else:
            reasoner = AsTargets(load_rule_reasoner(EXACT if cell.model == EXACT else None, logic), dataset.omissions)
        evaluation = evaluate_on(reasoner, datasets.tests(name), distances=True)
        result |= {TEST: probes.summarise(evaluation), "depths": probes.recall_by_depth(evaluation, logic)}
        result["probes"] = {probe: probes.measure(reasoner, tests) for probe, tests in datasets.probes(cell).items()}
        return result

    def _trained(self, cell: Cell) -> tuple[Reasoner, Result]:
        path = self.folder.of(cell)
        if not (self.folder.read(cell) and (path / CONFIG).exists()):  # otherwise only a test split is new
            try:
                self._train(cell)
            except (UsageError, LimitError) as refusal:
                return _NoAnswers(), {"training": {"stopped": f"refused: {refusal}"}}
        saved = ModelFolder(path)
        model, record = load_network(saved, self.grid.names[cell.model]), saved.config["training"]
        curve = (path / METRICS).read_text(encoding="utf-8").splitlines() if "steps" in record else []
        dataset = self.datasets.load(cell.dataset)
        picture = model.picture(dataset.test[:200]) if cell.is_main else None
        result = {"training": record, "curve": list(map(json.loads, curve)), "picture": picture}
        return model.as_targets(dataset.omissions), result

    def _train(self, cell: Cell) -> None:
        grid, path, name = self.grid, self.folder.of(cell), cell.dataset
        source = self.datasets.load(name) if grid.teacher(cell) is Teacher.PAIRS else self.datasets.logics[name]
        budget, is_resumed = Budget(grid.minutes(cell), self.cpu), (path / CHECKPOINT).exists()
        try:
            train_model(grid.names[cell.model], source, path, grid.settings(cell), budget, resume=True)
        except UsageError:
            if not is_resumed:
                raise
            self.folder.set_aside(cell, "its training began with other data or settings")
            self._train(cell)


def _machine() -> dict[str, Any]:
    device = torch.cuda.get_device_name() if best_device().type == "cuda" else platform.machine()
    versions = {name: version(name) for name in ("deixis", "torch", "numpy", "numba", "tokenizers")}
    cores = {"processor": get_host_cpu_name(), "cores": os.cpu_count(), "threads": torch.get_num_threads()}
    return {"device": device, **cores, "python": platform.python_version(), **versions}
