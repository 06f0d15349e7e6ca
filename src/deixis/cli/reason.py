"""`deixis reason`"""

import sys
from pathlib import Path
from typing import Any

from click import command, option
from click.exceptions import Exit

import deixis
from deixis.cli import options
from deixis.cli.console import say, show
from deixis.errors import UsageError
from deixis.system.files import check_output


@command()
@options.files
@options.output_file("Its extension picks the syntax.")
@option("--all", "with_input", is_flag=True, help="Write the input too.")
@option("--full", is_flag=True, help="All the RDFS rules, and the axiomatic triples.")
@option("--rules", metavar="LOGIC", help="rdfs, rdfs-full, rdfs-plus or a file of N3 rules.")
@options.model
@option("--base", metavar="IRI", help="Resolves relative IRIs; by default, the file's own.")
@options.format
@option("--compare", is_flag=True, help="Add precision and recall against the exact reasoner.")
@option("--explain", metavar='"S P O"', help="Prove one triple instead.")
@option("--cluster", metavar="local|ADDRESS", help="Run on Dask; OUT is then a folder.")
@options.code
def reason(
    files: tuple[Path, ...],
    output: Path | None,
    with_input: bool,
    full: bool,
    rules: str | None,
    compare: bool,
    explain: str | None,
    cluster: str | None,
    code: str | None,
    **chosen: Any,
) -> None:
    """Infer the triples that follow from RDF files."""
    if full and rules:
        raise UsageError("give --full or --rules, not both")
    rules = "rdfs-full" if full else rules
    if cluster:
        if output is None or compare or explain:
            raise UsageError("--cluster needs -o DIR, and does not go with --compare or --explain")
        say(
            deixis.reason_on_cluster(
                *files, output=output, cluster=cluster, rules=rules, with_input=with_input, **chosen
            )
        )
        return
    if output:
        from deixis.formats.write import output_syntax

        output_syntax(output)
        check_output(output, [*files, rules or ""])

    inference = deixis.reason(*files, rules=rules, code=code, **chosen)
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
