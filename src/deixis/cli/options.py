"""Options that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Option

from deixis.errors import UsageError

Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write.")]
Data = Annotated[Path, Option(metavar="DIR", help="A dataset folder.")]
Seed = Annotated[int, Option(min=0, help="Makes the random choices repeat.")]
Format = Annotated[
    str | None,
    Option(help="The syntax of standard input (-), or of a file whose name does not tell: nt, ttl, nt.gz, …"),
]
Code = Annotated[str | None, Option(metavar="FILE.py:Class", help="The class of a model of your own.")]
RulesFile = Annotated[Path | None, Option("--output", "-o", metavar="FILE.n3", help="Also write the rules as N3.")]
LOGIC_HELP = "rdfs, rdfs-full, rdfs-plus, el or a file of N3 rules."


def pairs(items: Iterable[str] | None, option: str) -> dict[str, str]:
    if wrong := [item for item in items or () if "=" not in item]:
        raise UsageError(f"{option} takes a name, = and a value, but got {wrong[0]!r}")
    return dict(item.split("=", 1) for item in items or ())
