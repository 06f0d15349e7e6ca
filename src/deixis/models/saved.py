"""Networks into model folders, and out again."""

import dataclasses
import hashlib
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError

from deixis.errors import ModelError
from deixis.learning.store.folder import READ_OUT, ModelFolder, save_model
from deixis.learning.store.read_outs import ReadOut
from deixis.models.base import Model
from deixis.models.table import MODELS, model_class


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def save_network(folder: Path, name: str, model: Model, details: dict[str, Any], read_out: ReadOut | None) -> None:
    described, others = model.description()
    config = {"model": Path(name).name, "settings": dataclasses.asdict(model.settings), **described, **details}
    weights = safetensors.torch.save({key: value.cpu().contiguous() for key, value in model.state_dict().items()})
    if read_out:
        config.setdefault("logic", read_out.logic.to_json())
        others = {**others, READ_OUT: read_out.record(weights, config)}
    save_model(folder, config, weights, others)


def load_network(folder: ModelFolder, code: str | None = None) -> Model:
    """A model of the user's own needs `code`: a folder never decides what is run."""
    if folder.kind not in MODELS and code is None:
        raise ModelError(f"{folder.name} is a model of your own. Name its class: --code {folder.kind}")
    kind = model_class(folder.kind if folder.kind in MODELS else str(code))
    with folder.checking():
        weights = folder.weights()
        # Weights that were edited are still worth a look if a certificate can say what is wrong with them.
        if not folder.has_read_out and hashlib.sha256(weights).hexdigest() != folder.config["weights"]:
            raise ValueError("the weights are not those that were saved")
        model = kind.described_in(folder, kind.Settings.parse(folder.config["settings"]))
        try:
            model.load_state_dict(safetensors.torch.load(weights))
        except SafetensorError as error:
            raise ValueError(error) from None
    return model.to(best_device() if model.is_parallel else "cpu").eval()
