"""The commands that make, measure and inspect models."""

import json
import os
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

import deixis
from deixis.cli.console import say, show
from deixis.cli.options import LOGIC_HELP, Code, Data, Folder, RulesFile, Seed, pairs
from deixis.system.files import check_output

Model = Annotated[str, Argument(help="A model folder, or a shipped model's name.")]
_ARCHITECTURES = "pointer, transformer, lstm, graph-words, piecewise, deep, flat, most-frequent, nearest"


def train(
    output: Folder,
    model: Annotated[str, Option(help=f"{_ARCHITECTURES}, FILE.py:Class or stepwise.")] = "pointer",
    data: Annotated[Path | None, Option(metavar="DIR", help="The dataset of a one-shot model.")] = None,
    logic: Annotated[str | None, Option(help=f"The logic of a stepwise model: {LOGIC_HELP}")] = None,
    tokenizer: Annotated[Literal["whitespace", "subword"] | None, Option(help="[default: whitespace]")] = None,
    normalize: Annotated[Literal["canonical", "random", "none"] | None, Option(help="[default: canonical]")] = None,
    values: Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Any hyper-parameter.")] = None,
    minutes: Annotated[float | None, Option(help="Stop after this long at the latest.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the checkpoint in the output folder.")] = False,
    seed: Seed = 0,
) -> None:
    """Train a network."""
    chosen = {key: value for key, value in (("tokenizer", tokenizer), ("normalize", normalize)) if value}
    settings = {"seed": seed, **chosen, **pairs(values, "--set")}
    training = deixis.train(model, output, data=data, logic=logic, minutes=minutes, resume=resume, settings=settings)
    if os.environ.get("RANK", "0") == "0":  # under torchrun, one process speaks for all
        say(training)
    if training.certificate is not None and not training.certificate:
        say("Training stopped short. To go on, add --resume with more --minutes or --set steps=N.")
        raise Exit(1)


def learn(
    data: Data,
    keyword: Annotated[list[str] | None, Option(metavar="IRI", help="A term of your own that rules may name.")] = None,
    premises: Annotated[int, Option(metavar="K", help="The most premises in a rule.")] = 3,
    output: RulesFile = None,
) -> None:
    """Find the rules behind pairs of RDF input and completion."""
    if output:
        check_output(output, data.glob("*.json*"))
    learned = deixis.learn(data, keywords=keyword or (), premises=premises)
    if output:
        learned.save(output)
    show(learned)


def evaluate(
    model: Annotated[str, Argument(help="A model folder, a shipped model's name, or exact.")],
    data: Data,
    rename: Annotated[bool, Option("--rename", help="First give every symbol a name never seen.")] = False,
    eager: Annotated[bool, Option("--eager", help="Run a stepwise network itself, not its read-out.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print the scores as one JSON object.")] = False,
    predictions: Annotated[Path | None, Option(metavar="FILE", help="Write every prediction as JSONL.")] = None,
    code: Code = None,
    seed: Seed = 0,
) -> None:
    """Score a model on a dataset's test split."""
    if predictions:
        check_output(predictions, [data / f"{name}.jsonl" for name in ("train", "valid", "test")])
    evaluation = deixis.evaluate(model, data, rename=rename, eager=eager, code=code, seed=seed)
    if predictions:
        evaluation.save_predictions(predictions)
    show(json.dumps(evaluation.scores) if as_json else "\n".join([repr(evaluation), *evaluation.mistakes()]))


def certify(model: Model, logic: Annotated[str | None, Option(help="By default, the model's own.")] = None) -> None:
    """Prove a stepwise model sound, complete and faithful."""
    show(certificate := deixis.certify(model, logic))
    if not certificate:
        raise Exit(1)


def rules(model: Model, output: RulesFile = None) -> None:
    """Print what a stepwise model learned."""
    learned = deixis.rules(model)
    if output:
        check_output(output, Path(model).glob("*.json"))
        learned.save(output)
    show(learned)


def reproduce(
    output: Folder,
    preset: Annotated[Literal["smoke", "laptop", "paper"], Option(help="How much to run.")] = "smoke",
    rdf: Annotated[list[str] | None, Option(metavar="NAME=DIR", help="A real RDF dataset, such as lubm.")] = None,
    only: Annotated[str, Option(metavar="PATTERN", help="Run only the cells that match, such as 'el40/*'.")] = "*",
    model: Annotated[list[str] | None, Option(metavar="FILE.py:Class", help="Add a model of your own.")] = None,
    seed: Seed = 0,
) -> None:
    """Run the paper's experiments, and write a report."""
    report = deixis.reproduce(
        output, preset=preset, rdf=pairs(rdf, "--rdf"), only=only, models=tuple(model or ()), seed=seed
    )
    say(f"wrote {report} and {report.with_name('results.json')}")
