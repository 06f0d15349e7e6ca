"""`deixis dataset …`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

import deixis
from deixis.cli.console import say
from deixis.cli.options import LOGIC_HELP, Folder, Format, Seed

if TYPE_CHECKING:
    from deixis.datasets.examples import Dataset

app = Typer(no_args_is_help=True, help="Make a dataset of knowledge bases and their completions.")

Schema = Annotated[Path, Option(metavar="FILE", help="The ontology.")]
Logic = Annotated[str, Option(help=LOGIC_HELP)]
Split = Annotated[Literal["random", "shape"], Option(help="shape: no test input is a training input renamed.")]
Context = Annotated[Literal["schema", "none"], Option(help="schema: add the schema that a description reaches.")]
Noise = Annotated[float, Option(min=0, max=1, metavar="P", help="The chance of a wrong type or property in an input.")]


def _save(dataset: "Dataset", folder: Path) -> None:
    dataset.save(folder)
    say(f"wrote {dataset} to {folder}")


@app.command()
def rdf(
    data: Annotated[list[Path], Argument(metavar="DATA...", help="RDF files.")],
    schema: Schema,
    output: Folder,
    of_class: Annotated[str | None, Option("--class", metavar="IRI", help="Only this class's instances.")] = None,
    split: Split = "random",
    logic: Logic = "rdfs",
    context: Context = "schema",
    noise: Noise = 0.0,
    format: Format = None,
    seed: Seed = 0,
) -> None:
    """The description of each resource in RDF files."""
    recipe = {"split": split, "context": context, "noise": noise, "seed": seed}
    _save(deixis.rdf_dataset(*data, schema=schema, of_class=of_class, logic=logic, format=format, **recipe), output)


@app.command()
def lubm(
    output: Folder,
    universities: Annotated[int, Option(min=1)] = 1,
    departments: Annotated[int | None, Option(min=1, help="For each university; by default 15 to 25.")] = None,
    split: Split = "random",
    context: Context = "schema",
    noise: Noise = 0.0,
    seed: Seed = 0,
) -> None:
    """Descriptions from generated university data, in the style of LUBM."""
    recipe = {"split": split, "context": context, "noise": noise, "seed": seed}
    _save(deixis.lubm_dataset(universities, departments=departments, **recipe), output)


@app.command()
def sparql(
    endpoint: Annotated[str, Option(metavar="URL")],
    of_class: Annotated[str, Option("--class", metavar="IRI")],
    schema: Schema,
    output: Folder,
    split: Split = "random",
    logic: Logic = "rdfs",
    context: Context = "schema",
    noise: Noise = 0.0,
    timeout: Annotated[float, Option(min=0.001, help="Seconds to wait for each answer.")] = 60,
    retries: Annotated[int, Option(min=0)] = 4,
    seed: Seed = 0,
) -> None:
    """The descriptions of a class's instances at a SPARQL endpoint."""
    recipe = {"split": split, "context": context, "noise": noise, "seed": seed}
    made = deixis.sparql_dataset(
        endpoint, of_class=of_class, schema=schema, logic=logic, timeout=timeout, retries=retries, **recipe
    )
    _save(made, output)


@app.command()
def el(
    output: Folder,
    size: Annotated[int, Option(help="Axioms in each knowledge base.")] = 40,
    difficulty: Annotated[int | None, Option(help="Repetitions of the structured part, in place of --size.")] = None,
    random_size: Annotated[int | None, Option(help="Axioms in the random part.")] = None,
    count: Annotated[int | None, Option(help="Examples; by default 20,000, and fewer of large ones.")] = None,
    fixed_names: Annotated[bool, Option("--fixed-names", help="Do not permute the names.")] = False,
    shuffle: Annotated[bool, Option("--shuffle", help="Shuffle each input's axioms.")] = False,
    seed: Seed = 0,
) -> None:
    """Synthetic EL+ knowledge bases, after Eberhart et al."""
    made = deixis.el_dataset(
        size,
        difficulty=difficulty,
        random_size=random_size,
        count=count,
        fixed_names=fixed_names,
        shuffle=shuffle,
        seed=seed,
    )
    _save(made, output)


@app.command()
def random(
    logic: Logic, output: Folder, count: Annotated[int, Option(help="Examples.")] = 10_000, seed: Seed = 0
) -> None:
    """Random knowledge bases, for any logic."""
    _save(deixis.random_dataset(logic, count=count, seed=seed), output)
