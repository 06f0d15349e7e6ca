"""The table of docs/graph-pointer.md: what each model gets wholly right, after training for minutes on one thread.

    make -f docs/results/Makefile datasets DATA=folder-of-real-data
    python -m benchmarks.deduction [--models graph-pointer nearest] [--only rdfs el] [--seeds 0 1 2]

Each finished run is added to docs/results/deduction.json, and is not run again.
"""

import argparse
import json
import time
import warnings
from functools import lru_cache, partial
from itertools import product
from pathlib import Path

import torch
from llvmlite.binding import get_host_cpu_name as processor

import deixis
from benchmarks import invented
from deixis.learning.datasets.examples import Dataset
from deixis.learning.datasets.renaming import split_by_shape
from deixis.learning.evaluation.evaluate import evaluate_on
from deixis.models.base import Deducing

RESULTS = Path(__file__).parents[1] / "docs" / "results" / "deduction.json"
MODELS = ("graph-pointer", "untrained", "nearest", "pointer")  # untrained: a graph pointer after one step
TESTS = 1000  # examples, at most
# What is trained on: its minutes, the logic to certify against, and what it is tested on.
ROWS = {
    "rdfs": (2, "rdfs", ["lubm", "scientists", "universities"]),
    "el": (10, "el", ["el-dense", "el40-shuffled", "el50-shuffled", "el120-shuffled"]),
    **{name: (5, None, [name]) for name in ("lubm", "lubm-shape", "scientists", "universities", "awards")},
    **{name: (5, None, [name]) for name in ("el40", "el50", "el120")},
    "family26": (5, None, ["family26", "family100"]),
    **{f"{name}20": (4, None, [f"{name}20", f"{name}100"]) for name in invented.LOGICS},
}


def dense_el():
    """The quarter of some fresh random knowledge bases that have the largest completions."""
    fresh = deixis.random_dataset("el", count=5 * TESTS, seed=1).train
    return Dataset([], [], sorted(fresh, key=lambda example: len(example.target))[-TESTS:])


MAKERS = {
    "rdfs": partial(deixis.random_dataset, "rdfs"),
    "el": partial(deixis.random_dataset, "el"),
    "el-dense": dense_el,
    **{f"el{size}": partial(deixis.el_dataset, size) for size in (40, 50, 120)},
    **{f"el{n}-shuffled": partial(deixis.el_dataset, n, count=2000, shuffle=True, seed=1) for n in (40, 50, 120)},
    "family26": partial(deixis.family_dataset, 26),
    "family100": partial(deixis.family_dataset, 100, count=1000, seed=1),
    **{f"{name}20": partial(invented.pairs, name, 20, 3000, 0) for name in invented.LOGICS},
    **{f"{name}100": partial(invented.pairs, name, 100, 1000, 1) for name in invented.LOGICS},
}


@lru_cache(2)
def dataset(name, work):
    folder = work / "data" / name
    if not folder.exists():
        (split_by_shape(dataset("lubm", work), 0) if name == "lubm-shape" else MAKERS[name]()).save(folder)
    return Dataset.load(folder)


def run(name, model, seed, work):
    minutes, logic, tests = ROWS[name]
    folder, pairs, began = work / "models" / f"{name}-{model}-{seed}", dataset(name, work), time.monotonic()
    kind, settings = ("graph-pointer", {"steps": 1}) if model == "untrained" else (model, {})
    record = deixis.train(kind, folder, data=pairs, minutes=minutes, settings={"seed": seed, **settings}).record
    result = {"training": record, "seconds": round(time.monotonic() - began), "processor": processor(), "tests": {}}
    network = deixis.load_model(folder)
    for test in tests:
        examples, began = dataset(test, work).test[:TESTS], time.monotonic()
        right = evaluate_on(network.as_targets(dataset(test, work).omissions), examples).scores["exact_match"]
        result["tests"][test] = {
            "examples": len(examples),
            "right": right,
            "seconds": round(time.monotonic() - began, 1),
        }
    if logic and isinstance(network, Deducing):
        result["certificate"] = repr(deixis.certify(folder, logic))
    return result


def table(results):
    lines = ["| trained on | minutes | tested on | examples | " + " | ".join(MODELS) + " |", "|---" * 8 + "|"]
    for name, (minutes, _, tests) in ROWS.items():
        for test in tests:
            runs = [[r["tests"][test] for k, r in results.items() if k.startswith(f"{name}/{m}/")] for m in MODELS]
            cells = [", ".join(f"{100 * run['right']:.1f}" for run in seeds) or "not run" for seeds in runs]
            count = next((f"{seeds[0]['examples']:,}" for seeds in runs if seeds), "")
            lines.append(f"| {name} | {minutes} | {test} | {count} | {' | '.join(cells)} |")
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--work", type=Path, default=Path("build/results"))
    parser.add_argument("--results", type=Path, default=RESULTS)
    parser.add_argument("--only", nargs="*", default=list(ROWS), choices=list(ROWS))
    parser.add_argument("--models", nargs="*", default=MODELS, choices=MODELS)
    parser.add_argument(
        "--seeds", nargs="*", type=int, default=[0, 1, 2], help="for the graph pointer; others have one"
    )
    chosen = parser.parse_args()
    torch.set_num_threads(1)
    warnings.simplefilter("ignore", deixis.UncertifiedModelWarning)
    results = json.loads(chosen.results.read_text()) if chosen.results.exists() else {}
    for seed, name, model in product(chosen.seeds, chosen.only, chosen.models):
        if (key := f"{name}/{model}/{seed}") not in results and (seed == 0 or model == MODELS[0]):
            results[key] = run(name, model, seed, chosen.work)
            chosen.results.write_text(json.dumps(results, indent=1, sort_keys=True, ensure_ascii=False) + "\n")
            print(key, results[key], flush=True)
    print(table(results))


if __name__ == "__main__":
    main()
