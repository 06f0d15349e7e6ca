"""`deixis classify`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import deixis
from deixis.cli.console import say, show
from deixis.cli.options import Format
from deixis.errors import UsageError
from deixis.system.files import check_output


def classify(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="OWL in any syntax, or OBO. May be .gz, or -.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write here: RDF by the extension, or .tsv for a table with labels.")
    ] = None,
    direct: Annotated[bool, Option("--direct", help="Only direct parents, equivalents and the unsatisfiable.")] = False,
    new: Annotated[bool, Option("--new", help="Leave out what the ontology asserts.")] = False,
    types: Annotated[bool, Option("--types", help="Add the classes of individuals.")] = False,
    relation: Annotated[
        list[str] | None, Option(metavar="R", help="Add each entailed 'A SubClassOf R some B'. May be repeated.")
    ] = None,
    model: Annotated[
        str | None, Option("--model", metavar="MODEL", help="A model folder, or exact. Default: the shipped el model.")
    ] = None,
    ignore_imports: Annotated[bool, Option("--ignore-imports", help="Read only the files named.")] = False,
    strict: Annotated[bool, Option("--strict", help="Refuse an ontology with axioms outside EL+.")] = False,
    explain: Annotated[
        str | None, Option(metavar='"A B"', help="Say why A is a subclass of B; with A alone, why it is unsatisfiable.")
    ] = None,
    format: Format = None,
) -> None:
    """Classify an OWL EL ontology: write every subclass pair that it entails."""
    from deixis.ontology.names import split_names
    from deixis.ontology.results import result_syntax

    names = split_names(explain or "")
    if explain is not None and len(names) not in (1, 2):
        raise UsageError("--explain takes one or two names, as in \"GO:0005634 'membrane-bounded organelle'\"")
    if output:
        result_syntax(output)
        check_output(output, files)

    taxonomy = deixis.classify(
        *files, model=model, ignore_imports=ignore_imports, strict=strict, relations=relation or (), format=format
    )
    explanation = taxonomy.explain(*names) if names else None
    if output:
        taxonomy.save(output, direct=direct, new=new, types=types)
    elif explanation is None:
        taxonomy.write(sys.stdout.buffer, direct=direct, new=new, types=types)
    if explanation is not None:
        show(explanation)
    sys.stdout.flush()
    say(taxonomy.summary)
    if explanation is not None and not explanation.follows:
        raise Exit(1)
