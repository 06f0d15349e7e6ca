"""`deixis reason`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import deixis
from deixis.cli.console import say, show
from deixis.cli.options import Code, Format
from deixis.errors import UsageError
from deixis.system.files import check_output


def reason(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="RDF in any syntax, gzipped or not.")],
    output: Annotated[Path | None, Option("--output", "-o", help="Its extension picks the syntax.")] = None,
    with_input: Annotated[bool, Option("--all", help="Write the input too.")] = False,
    full: Annotated[bool, Option("--full", help="All RDFS rules and the axiomatic triples.")] = False,
    rules: Annotated[
        str | None, Option(metavar="LOGIC", help="rdfs, rdfs-full, rdfs-plus or a file of N3 rules.")
    ] = None,
    model: Annotated[
        str | None, Option(help="A model folder, or exact. By default, the logic's shipped model.")
    ] = None,
    base: Annotated[
        str | None, Option(metavar="IRI", help="Resolves relative IRIs; by default, the file's own.")
    ] = None,
    format: Format = None,
    compare: Annotated[bool, Option("--compare", help="Add precision and recall against the exact reasoner.")] = False,
    explain: Annotated[str | None, Option(metavar='"S P O"', help="Prove one triple instead.")] = None,
    cluster: Annotated[str | None, Option(metavar="local|ADDRESS", help="Run on Dask; -o is then a folder.")] = None,
    code: Code = None,
) -> None:
    """Infer the triples that follow from RDF files."""
    if full and rules:
        raise UsageError("give --full or --rules, not both")
    rules = "rdfs-full" if full else rules
    if cluster:
        if output is None or compare or explain:
            raise UsageError("--cluster needs -o DIR, and does not go with --compare or --explain")
        options = {"rules": rules, "model": model, "base": base, "format": format}
        say(deixis.reason_on_cluster(*files, output=output, cluster=cluster, with_input=with_input, **options))
        return
    if output:
        from deixis.formats.write import output_syntax

        output_syntax(output)
        check_output(output, [*files, rules or ""])

    inference = deixis.reason(*files, rules=rules, model=model, base=base, format=format, code=code)
    proof = None if explain is None else inference.explain(explain)
    if output:
        inference.save(output, with_input=with_input)
    elif explain is None:
        inference.write(sys.stdout.buffer, with_input=with_input)
        sys.stdout.flush()
    if explain is not None:
        show(proof or f"{explain} does not follow.")
    say(inference.summary)
    if compare:
        say(inference.compare())
    if explain is not None and proof is None:
        raise Exit(1)
