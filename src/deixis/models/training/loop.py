"""The training loop. Under `torchrun`, accelerate spreads it over processes and machines."""

import dataclasses
import json
import time
from pathlib import Path
from typing import NamedTuple

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.utils import broadcast
from torch import Tensor

from deixis.errors import UsageError
from deixis.learning.store.folder import CHECKPOINT, METRICS
from deixis.models.settings import Settings
from deixis.models.training.checkpoint import Checkpoint, Standing
from deixis.models.training.task import Task
from deixis.system import files, progress

_SECONDS_BETWEEN_CHECKPOINTS = 30
# A resumed run may be given longer.
_FREE_TO_CHANGE = ("steps", "patience")


class Budget(NamedTuple):
    minutes: float | None = None
    cpu: bool = False  # count the processor's time, so that models can be compared


class Trainer:
    def __init__(self, name: str, task: Task, settings: Settings, folder: Path, budget: Budget) -> None:
        minutes, self._cpu = budget
        self._clock = time.process_time if budget.cpu else time.monotonic
        if minutes is not None and not minutes > 0:
            raise UsageError("the minutes must be more than 0")
        self._task, self._settings, self._folder = task, settings, folder
        self._seconds = 60 * minutes if minutes else float("inf")
        handlers = [DistributedDataParallelKwargs(broadcast_buffers=False, find_unused_parameters=True)]
        self._accelerator = Accelerator(
            cpu=not torch.cuda.is_available(), device_placement=False, kwargs_handlers=handlers
        )
        task.network.to(self._accelerator.device if task.network.is_parallel else "cpu")
        optimizer = torch.optim.AdamW(task.network.parameters(), weight_decay=settings.weight_decay, fused=True)
        fixed = {key: value for key, value in dataclasses.asdict(settings).items() if key not in _FREE_TO_CHANGE}
        identity = {"model": name, **task.identity, **fixed}
        self._checkpoint = Checkpoint(folder / CHECKPOINT, identity, task.network, optimizer)
        self._standing, self._pace = Standing(), 1.0
        self._best: dict[str, Tensor] = {}

    @property
    def is_main(self) -> bool:
        return self._accelerator.is_main_process

    def run(self, *, resume: bool = False) -> Standing:
        """Leaves the network with the weights that did best on validation."""
        if resume and self._checkpoint.path.exists():
            self._standing, self._best = self._checkpoint.restore()
            self._pace = self._agreed(self._task.validate().pace)  # the task, too, learns again what is still wrong
        files.make_folder(self._folder)
        standing, settings, accelerator = self._standing, self._settings, self._accelerator
        network, optimizer = accelerator.prepare(self._task.network, self._checkpoint.optimizer)
        torch.set_flush_denormal(True)  # tiny gradients are otherwise many times slower on a CPU
        began, saved = self._clock() - standing.seconds, standing.seconds
        losses: list[float] = []
        standing.stopped = self._reason_to_stop(solved=standing.stopped == "solved")
        while not standing.stopped:
            optimizer.param_groups[0]["lr"] = self._rate()
            network.train()
            number = standing.step * accelerator.num_processes + accelerator.process_index
            loss = network(self._task.batch(number, self._fraction()))
            optimizer.zero_grad()
            accelerator.backward(loss)
            accelerator.clip_grad_norm_(network.parameters(), settings.clip)
            optimizer.step()
            losses.append(loss.item())
            standing.step += 1
            standing.seconds = self._agreed(self._clock() - began)
            score = f", validation {standing.log[-1]['score']:.1%}" if standing.log else ""
            progress.report("training", self._fraction(), f"step {standing.step:,}, loss {losses[-1]:.4f}{score}")

            if due := self._is_due():
                standing.stopped = self._reason_to_stop(solved=self._validate(sum(losses) / len(losses)))
                losses = []
                if self._cpu and settings.validations:  # those only measure, and are not charged
                    began = self._clock() - standing.seconds
            if self.is_main and (due or standing.seconds - saved > _SECONDS_BETWEEN_CHECKPOINTS):
                self._checkpoint.save(standing, self._best)
                files.write_bytes(self._folder / METRICS, "".join(json.dumps(e) + "\n" for e in standing.log).encode())
                saved = standing.seconds
        torch.set_flush_denormal(False)
        if self._best:  # a run that resumes with no time left may never have been validated
            self._task.network.load_state_dict(self._best)
        accelerator.wait_for_everyone()
        return standing

    def _fraction(self) -> float:
        return min(1.0, max(self._standing.step / self._settings.steps, self._standing.seconds / self._seconds))

    def _is_due(self) -> bool:
        settings, standing = self._settings, self._standing
        if settings.validations:
            return self._fraction() * settings.validations >= len(standing.log) + 1 or self._fraction() == 1
        return standing.step % settings.validate_every == 0 or self._fraction() == 1

    def _rate(self) -> float:
        settings = self._settings
        fallen = min(1.0, max(self._fraction(), self._standing.step / (settings.decay_steps or settings.steps)))
        rate = settings.learning_rate + fallen * (settings.final_rate - settings.learning_rate)
        return self._pace * rate * min(1.0, (self._standing.step + 1) / (settings.warmup + 1))

    def _agreed(self, value: float) -> float:
        """The main process's value, so that all of them stop at the same step."""
        if self._accelerator.num_processes == 1:
            return value
        return broadcast(torch.tensor([value], device=self._accelerator.device)).item()

    def _validate(self, training_loss: float) -> bool:
        with progress.listening(None):
            score, loss, solved, self._pace = map(self._agreed, self._task.validate())
        standing = self._standing
        improved = score > standing.best_score or loss < 0.99 * standing.least_loss
        standing.stale = 0 if improved else standing.stale + 1
        standing.least_loss = min(standing.least_loss, loss)
        if solved or (score, -loss) >= (standing.best_score, -standing.best_loss):
            standing.best_score, standing.best_loss = score, loss
            self._best = {name: value.detach().clone() for name, value in self._task.network.state_dict().items()}
        entry = {"step": standing.step, "seconds": round(standing.seconds, 2), "loss": training_loss}
        standing.log.append(entry | {"validation_loss": loss, "score": score})
        return bool(solved)

    def _reason_to_stop(self, *, solved: bool) -> str:
        if solved:
            return "solved"
        if self._standing.stale >= self._settings.patience:
            return "no more progress"
        if self._fraction() == 1:
            return "out of steps" if self._standing.step >= self._settings.steps else "out of time"
        return ""
