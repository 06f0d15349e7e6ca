"""A cell of the grid: one model, trained once on one dataset. Its result is a JSON object."""

from pathlib import Path
from typing import Any, NamedTuple

Result = dict[str, Any]
TEST = "test"  # the test split, beside the names of the probes
AS_THEY_ARE, UNSEEN_NAMES, SHUFFLED = DISGUISES = ("as they are", "unseen names", "shuffled")


class Cell(NamedTuple):
    dataset: str
    model: str  # a name from the table of models, or a label of one's own class
    tokenizer: str = "whitespace"
    normalize: str = "canonical"
    seed: int = 0

    @classmethod
    def named(cls, name: str) -> "Cell":
        dataset, model, rest = name.split("/")
        tokenizer, normalize, seed = rest.split("-")
        return cls(dataset, model, tokenizer, normalize, int(seed))

    @property
    def name(self) -> str:
        return f"{self.dataset}/{self.model}/{self.tokenizer}-{self.normalize}-{self.seed}"

    @property
    def is_main(self) -> bool:
        return self == Cell(self.dataset, self.model, seed=self.seed)

    @property
    def entrant(self) -> str:
        """What a table calls its row."""
        return self.model if self.is_main else f"{self.model} ({self.tokenizer}, {self.normalize})"

    def repeated(self, seeds: int) -> list["Cell"]:
        return [self._replace(seed=self.seed + number) for number in range(seeds)]


def label(model: str) -> str:
    """`gru.py.Gru` for `examples/gru.py:Gru`."""
    return Path(model).name.replace(":", ".")


def scores_of(result: Result) -> dict[str, Result]:
    return {TEST: result[TEST], **result["probes"]}


def hardware(result: Result) -> str:
    return "{device} ({processor})".format(**result["machine"])


def was_still_improving(result: Result) -> bool:
    """Whether the second half of its training gained two points in validation, or took 2% off the loss there."""
    curve = result.get("curve")
    if not curve or result["training"]["stopped"] in ("solved", "no more progress"):
        return False
    early, late = curve[: len(curve) // 2], curve[len(curve) // 2 :]
    if not early:
        return True
    score_before, score = (max(point["score"] for point in half) for half in (early, late))
    loss_before, loss = (min(point["validation_loss"] for point in half) for half in (early, late))
    has_room = score < 0.98  # near a perfect score, the loss falls for ever
    return score >= score_before + 0.02 or (has_room and loss <= 0.98 * loss_before)
