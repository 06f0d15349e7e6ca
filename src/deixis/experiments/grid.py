"""Which models are trained on which datasets, and with what budget."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

SEQUENCE_MODELS = ("pointer", "transformer", "lstm")
EMULATORS = ("piecewise", "deep", "flat")
CONTROLS = ("most-frequent", "nearest")
UNTRAINED = ("stepwise", "exact")  # the shipped model, and the rules that labelled the data
DBPEDIA = ("scientists", "universities", "awards")
NOISY, FIXED_NAMES = "lubm-noisy", "el40-fixed"
DATASETS = ("lubm", "el40", "lubm-shape", NOISY, *DBPEDIA, "el50", "el120", FIXED_NAMES)
DEFAULT = ("whitespace", "canonical")


def is_el(dataset: str) -> bool:
    return dataset.startswith("el") and dataset in DATASETS


class Cell(NamedTuple):
    dataset: str
    model: str
    tokenizer: str
    normalize: str
    seed: int

    @property
    def label(self) -> str:
        return Path(self.model).name.replace(":", ".")

    @property
    def name(self) -> str:
        return f"{self.dataset}/{self.label}/{self.tokenizer}-{self.normalize}-{self.seed}"

    @property
    def is_main(self) -> bool:
        return (self.tokenizer, self.normalize) == DEFAULT


@dataclass(frozen=True)
class Preset:
    datasets: tuple[str, ...]
    seeds: int
    examples: int | None  # generated EL+ knowledge bases; None: the generator's default
    departments: int | None
    tests: int | None  # test examples scored, at most
    probes: int  # examples in each further test of a claim
    sizes: tuple[int, ...]  # of the EL+ inputs shown to models trained at size 40
    minutes: dict[str, float]  # by dataset, or else under "": every model of a dataset has the same time
    settings: dict[str, dict[str, Any]]  # by model; "" is for all, and "sequence" for those that read tokens
    varied: tuple[str, ...] = ()  # the models whose tokenizer and normalisation are varied one at a time
    crossed: bool = False  # vary them together instead, and on every dataset

    def budget(self, cell: Cell) -> float:
        return self.minutes.get(cell.dataset, self.minutes[""])

    def settings_for(self, cell: Cell) -> dict[str, Any]:
        values = {"seed": cell.seed, **self.settings.get("", {})}
        if cell.model != "graph-words":
            values["normalize"] = cell.normalize
        if cell.model not in ("graph-words", *EMULATORS, *CONTROLS):
            values |= {"tokenizer": cell.tokenizer, **self.settings.get("sequence", {})}
        return values | self.settings.get(cell.model, {})

    def is_scaled_down(self, cell: Cell) -> bool:
        return "width" in self.settings_for(cell)

    def cells(self, datasets: Sequence[str], own_models: Sequence[str], first_seed: int) -> Iterator[Cell]:
        for seed, dataset in product(range(first_seed, first_seed + self.seeds), datasets):
            for model, tokenizer, normalize in self._variants(dataset, own_models):
                if seed == first_seed or model not in (*UNTRAINED, *CONTROLS):
                    yield Cell(dataset, model, tokenizer, normalize, seed)

    def _variants(self, dataset: str, own_models: Sequence[str]) -> Iterator[tuple[str, str, str]]:
        if dataset == FIXED_NAMES:  # as the emulators were published: no permutation and no renaming
            yield from ((model, "whitespace", "none") for model in EMULATORS)
            return
        specialists = EMULATORS if is_el(dataset) else ("graph-words",)
        trained = ("pointer",) if dataset == NOISY else (*SEQUENCE_MODELS, *specialists)
        yield from ((model, *DEFAULT) for model in (*trained, *own_models, *CONTROLS, *UNTRAINED))
        # The paper notes that subwords change nothing for EL+, and they have nothing to split in a1 … an.
        variants = [("whitespace", "random"), ("whitespace", "none"), *[("subword", "none")] * (not is_el(dataset))]
        if self.crossed and not is_el(dataset):
            variants += [("subword", "canonical"), ("subword", "random")]
        if dataset in ("lubm", "el40") or (self.crossed and dataset != NOISY):
            yield from ((model, *variant) for model in self.varied for variant in variants)


_QUICK_CHECKS = {"validation_examples": 100, "validate_every": 400}
PRESETS = {
    "smoke": Preset(
        datasets=("lubm", "el40", "lubm-shape", NOISY),
        seeds=1,
        examples=300,
        departments=1,
        tests=30,
        probes=10,
        sizes=(20, 40, 50),
        minutes={"": 0.1},
        settings={
            "": {"steps": 60, "validate_every": 30, "validation_examples": 8},
            "sequence": {"width": 32, "batch_size": 8, "warmup": 5, "max_input": 1000, "max_target": 200},
        },
        varied=("pointer",),
    ),
    "laptop": Preset(
        datasets=DATASETS,
        seeds=1,
        examples=10_000,
        departments=None,
        tests=500,
        probes=100,
        sizes=(20, 30, 40, 50, 120),
        minutes={"": 0.5, "lubm": 2, "lubm-shape": 1.5, NOISY: 2, "el40": 2},
        settings={
            "": _QUICK_CHECKS,
            "sequence": {"max_target": 1024},
            "transformer": {"width": 128, "heads": 4, "batch_size": 16, "learning_rate": 2e-3},
            "graph-words": {"batch_size": 32, "steps": 10_000},
        },
        varied=("pointer", "transformer"),
    ),
    "paper": Preset(
        datasets=DATASETS,
        seeds=3,
        examples=None,
        departments=None,
        tests=None,
        probes=1000,
        sizes=(20, 30, 40, 50, 120, 300),
        minutes={"": 120},
        settings={"": {"steps": 100_000, "validate_every": 1000}},
        varied=SEQUENCE_MODELS,
        crossed=True,
    ),
}
