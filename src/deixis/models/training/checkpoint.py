"""Everything needed to go on after a kill, in one safetensors file that is replaced atomically."""

import dataclasses
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from deixis.errors import ModelError, UsageError
from deixis.system import files

FORMAT = 1
_GPU_RANDOM = "random on the GPU"


@dataclass
class Standing:
    """How far training has come."""

    step: int = 0
    seconds: float = 0.0
    best_score: float = -1.0
    best_loss: float = float("inf")  # of the weights with the best score
    least_loss: float = float("inf")
    stale: int = 0  # validations since the score or the loss last improved
    stopped: str = ""  # why training ended
    log: list[dict[str, float]] = field(default_factory=list)


@dataclass
class Checkpoint:
    path: Path
    identity: dict[str, Any]  # what must be the same for a run to go on
    network: nn.Module
    optimizer: torch.optim.Optimizer

    @property
    def _is_on_gpu(self) -> bool:
        return next(self.network.parameters()).is_cuda

    def save(self, standing: Standing, best: dict[str, Tensor]) -> None:
        tensors = {"random": torch.get_rng_state()}
        if self._is_on_gpu:
            tensors[_GPU_RANDOM] = torch.cuda.get_rng_state()
        tensors |= {f"weights/{name}": value for name, value in self.network.state_dict().items()}
        tensors |= {f"best/{name}": value for name, value in best.items()}
        for number, state in self.optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{number}/{name}": value for name, value in state.items()}
        record = {"format": FORMAT, "identity": self.identity, "standing": dataclasses.asdict(standing)}
        tensors = {name: value.cpu().contiguous().clone() for name, value in tensors.items()}
        files.write_bytes(self.path, safetensors.torch.save(tensors, {"deixis": json.dumps(record)}))

    def restore(self) -> tuple[Standing, dict[str, Tensor]]:
        try:
            with safetensors.safe_open(self.path, "pt") as stored:
                record = json.loads(stored.metadata()["deixis"])
            if record["format"] > FORMAT:
                raise ModelError(f"{self.path} is from a newer deixis. Upgrade to use it.")
            now = json.loads(json.dumps(self.identity))
            if changed := [key for key, value in record["identity"].items() if now.get(key) != value]:
                raise UsageError(f"cannot resume {self.path.parent}: it began with another {', '.join(changed)}")
            tensors = safetensors.torch.load(self.path.read_bytes())
            self.network.load_state_dict(_under("weights/", tensors))
            states: dict[int, dict[str, Tensor]] = {}
            for name, value in _under("optimizer/", tensors).items():
                number, part = name.split("/")
                states.setdefault(int(number), {})[part] = value
            self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": states})
            torch.set_rng_state(tensors["random"])
            if self._is_on_gpu and _GPU_RANDOM in tensors:  # a run may move between devices
                torch.cuda.set_rng_state(tensors[_GPU_RANDOM])
            return Standing(**record["standing"]), _under("best/", tensors)
        except (SafetensorError, OSError, ValueError, LookupError, TypeError, RuntimeError) as error:
            raise ModelError(f"{self.path}: the checkpoint is damaged ({str(error).splitlines()[0]})") from None


def is_checkpoint(path: Path) -> bool:
    try:
        with safetensors.safe_open(path, "pt") as stored:
            return "deixis" in (stored.metadata() or {})
    except (SafetensorError, OSError):
        return False


def _under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): value for name, value in tensors.items() if name.startswith(prefix)}
