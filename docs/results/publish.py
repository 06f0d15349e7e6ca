"""Add the cells of runs to the committed results, and write again all that is made from them.

python docs/results/publish.py [RUN/results.json ...]
"""

import re
import sys
import textwrap
from functools import reduce
from itertools import groupby
from pathlib import Path

from deixis.experiments.cells import Cell, hardware
from deixis.experiments.plots import accuracy_by_size
from deixis.experiments.results import Results
from deixis.experiments.tables import budget, entry, seen, tables_of
from deixis.experiments.typesetting import Table
from deixis.system import files

HERE = Path(__file__).resolve().parent
COMMITTED, PLOT = HERE / "results.json", HERE / "size.svg"
PAGES = (HERE.parent / "results.md", HERE.parent.parent / "README.md")
BLOCK = re.compile(r"(<!-- results: (\w+) -->\n).*?(<!-- end -->)", re.S)
HEADLINE = ("lubm", "lubm-shape", "scientists", "el40", "el120")
NOT_RUN = "None of these cells has run yet."


def progress(results: Results) -> str:
    if not (left := results.not_run):
        return f"All {len(results.finished)} cells have run."
    lines = [f"**The run is unfinished.** {len(results.finished)} cells have run, and these {len(left)} have not:", ""]
    for dataset, cells in groupby(sorted(left), key=lambda cell: cell.dataset):
        names = (cell.entrant + f" seed {cell.seed}" * (cell.seed != results.seed) for cell in cells)
        item = f"- {dataset}: {', '.join(names)}"
        lines += textwrap.wrap(item, 120, subsequent_indent="  ", break_on_hyphens=False)
    return "\n".join(lines)


def machines(results: Results) -> str:
    used = {f"{hardware(result)} with torch {result['machine']['torch']}" for result in results.finished.values()}
    hours = sum(result["seconds"] for result in results.finished.values()) / 3600
    return f"With scoring, the cells on this page took {hours:.1f} CPU hours, on {' and '.join(sorted(used))}."


def transformer(results: Results) -> str:
    steps = [result["training"]["steps"] for cell, result in results.finished.items() if cell.model == "transformer"]
    if not steps:
        return "The Transformer has not run yet."
    return (
        f"The wins over the Transformer say little. At the paper's size it took only {min(steps):,} to {max(steps):,} "
        "steps in its time,\nso they show that it is dearer to train, and not that it cannot learn the task."
    )


def headline(results: Results) -> str:
    """For the README: the models that learn from every dataset, with the share of test inputs that training has."""
    models = [{cell.model for cell in results.planned if cell.dataset == dataset} for dataset in results.languages]
    models.append({cell.model for cell, result in results.finished.items() if "minutes" in result})
    everywhere = [model for model in results.models if all(model in each for each in models)]
    rows = [[model, *(entry(results, Cell(d, model, seed=results.seed)) for d in HEADLINE)] for model in everywhere]
    rows.append(["test inputs that occur in training", *(seen(results, dataset) for dataset in HEADLINE)])
    note = f"Percentages, after {budget(results, HEADLINE)} of training. † Still improving."
    return Table("", ["exact match / F1", *HEADLINE], rows, [note]).markdown()


def filled(page: str, results: Results) -> str:
    """The page, with each block between `<!-- results: NAME -->` and `<!-- end -->` made afresh."""
    blocks = dict.fromkeys(["names", "transfer"], NOT_RUN)
    blocks |= {name: table.markdown() for name, table in tables_of(results).items()}
    blocks |= {write.__name__: write(results) for write in (progress, machines, transformer, headline)}
    has_plot = accuracy_by_size(results).panels
    blocks["plot"] = f"![Accuracy against the number of axioms](results/{PLOT.name})" if has_plot else NOT_RUN
    return BLOCK.sub(lambda found: f"{found[1]}\n{blocks[found[2]]}\n\n{found[3]}", page)


def publish(runs: list[Path]) -> None:
    results = reduce(Results.joined, map(Results.read, [COMMITTED] * COMMITTED.exists() + runs))
    files.write_bytes(COMMITTED, results.to_json())
    if (plot := accuracy_by_size(results)).panels:
        files.write_bytes(PLOT, plot.svg().encode())
    for page in PAGES:
        files.write_bytes(page, filled(files.read_text(page), results).encode())


if __name__ == "__main__":
    publish(list(map(Path, sys.argv[1:])))
