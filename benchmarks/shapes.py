"""Inputs of awkward shapes, each at two sizes: does the time grow faster than the answer?

python -m benchmarks.shapes [PART OF A NAME]
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import measure_undisturbed
from benchmarks.systems import DEIXIS
from benchmarks.table import print_head, print_row
from deixis.cli import run
from deixis.system.memory import without_collection

_PREFIXES = """@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."""
_REPEATS = 5


class Shape(NamedTuple):
    name: str
    size: int  # the larger; the smaller is a tenth of it
    command: str  # run in a folder that has the files
    files: Callable[[int], dict[str, Iterable[str]]]


def turtle(name, size, options, *lines):
    """A line with {i} is repeated for each i below n, with j one more."""
    return Shape(name, size, f"reason in.ttl {options}", lambda n: {"in.ttl": [_PREFIXES, *_repeated(lines, n)]})


def ontology(name, size, options, *lines):
    def files(n):
        return {"in.ofn": ["Prefix(:=<http://example.org/>) Ontology(", *_repeated(lines, n), ")"]}

    return Shape(name, size, f"classify in.ofn {options}", files)


def _repeated(lines, n):
    return (line.format(i=i, j=i + 1, n=n) for line in lines for i in range(n if "{i}" in line else 1))


def _many_rules(n):
    rules = _repeated(["{{ ?x a :C{i} ; :p{i} ?y }} => {{ ?y a :C{j} }} ."], n)
    facts = _repeated([":x0 a :C0 .", ":x{i} :p{i} :x{j} ."], n)
    return {"rules.n3": [_PREFIXES, *rules], "in.ttl": [_PREFIXES, *facts]}


_SUBCLASSES, _PATH = ":C{i} rdfs:subClassOf :C{j} .", ":x{i} :p :x{j} ."
_TRANSITIVE = ("TransitiveObjectProperty(:r)", "ObjectPropertyAssertion(:r :x{i} :x{j})")
_SUBPROPERTIES = ("SubObjectPropertyOf(:r{i} :r{j})", "SubClassOf(:C{i} ObjectSomeValuesFrom(:r{i} :B))")
_RL = "--rules owl-rl"

SHAPES = [
    turtle("a chain of n subclasses", 3000, "", _SUBCLASSES),
    turtle("a cycle of n subclasses", 1000, "", _SUBCLASSES, ":C{n} rdfs:subClassOf :C0 ."),
    turtle("n instances of one class", 1_000_000, "", ":x{i} a :A .", ":A rdfs:subClassOf :B, :C, :D ."),
    turtle("n triples under n subproperties", 1000, "", ":p{i} rdfs:subPropertyOf :p{j} .", ":x{i} :p0 :y ."),
    turtle("n literals of 100 kB", 1000, "", ":p rdfs:subPropertyOf :q .", ':x :p "{i}' + 100_000 * "a" + '" .'),
    turtle("a transitive path of n", 2000, _RL, ":p a owl:TransitiveProperty .", _PATH),
    turtle(
        "the same, with a transitive inverse",
        2000,
        _RL,
        ":p a owl:TransitiveProperty ; owl:inverseOf :q . :q a owl:TransitiveProperty .",
        _PATH,
    ),
    turtle("n individuals, all the same", 1000, _RL, ":x{i} owl:sameAs :x{j} ."),
    Shape("n rules", 6000, "reason in.ttl --rules rules.n3", _many_rules),
    ontology(
        "a transitive path of n, under an existential",
        6000,
        "--types",
        *_TRANSITIVE,
        "ClassAssertion(:B :x{n}) SubClassOf(ObjectSomeValuesFrom(:r :B) :A)",
    ),
    ontology("a transitive path of n, with a domain", 6000, "--types", *_TRANSITIVE, "ObjectPropertyDomain(:r :A)"),
    ontology(
        "n subproperties under one range",
        6000,
        "",
        *_SUBPROPERTIES,
        "ObjectPropertyRange(:r{n} :D) SubClassOf(ObjectSomeValuesFrom(:r{n} :D) :A)",
    ),
    ontology("a chain of n subclasses", 2000, "", "SubClassOf(:C{i} :C{j})"),
    ontology("n classes under one", 200_000, "", "SubClassOf(:C{i} :A)"),
]


def arguments(shape, n, folder):
    files = shape.files(n)
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    return [
        *(str(folder / word) if word in files else word for word in shape.command.split()),
        "-o",
        f"{folder}/out.nt",
    ]


def work(command):
    """Seconds in this process, since starting another would hide how the work grows; and the lines written."""
    seconds = []
    for _ in range(_REPEATS):
        with redirect_stderr(StringIO()) as said, without_collection():
            began = time.perf_counter()
            if run(command):
                raise RuntimeError(said.getvalue())
            seconds.append(time.perf_counter() - began)
    return statistics.median(seconds), Path(command[-1]).read_bytes().count(b"\n")


def row(shape, folder):
    few_seconds, few_lines = work(arguments(shape, shape.size // 10, folder))
    seconds, lines = work(command := arguments(shape, shape.size, folder))
    whole = measure_undisturbed([*DEIXIS, *command])
    verb, _, *options = shape.command.split()
    figures = f"{lines:,}", f"{whole.seconds:.2f} s", f"{whole.megabytes:,.0f} MB"
    growth = f"{lines / few_lines:.0f}×", f"{seconds / few_seconds:.1f}×"
    return shape.name, f"`{' '.join([verb, *options])}`", f"{shape.size:,}", *figures, *growth


def main(only=""):
    header = ("input", "command", "n", "new triples", "time", "memory", "growth of the answer", "of the work")
    print_head(header)
    with tempfile.TemporaryDirectory() as folder:
        for shape in SHAPES:
            if only in shape.name:
                print_row(*row(shape, Path(folder)))


if __name__ == "__main__":
    main(*sys.argv[1:])
