"""Run deixis beside its peers on the same files, check that the answers agree, and print a Markdown table.

Exits with 1 if any answers differ, or if a run was disturbed.
"""

import argparse
import compileall
import json
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import deixis
from benchmarks.answers import facts, subsumptions, triples
from benchmarks.inputs import EXAMPLES, Inputs
from benchmarks.measure import doubt, measure, measure_undisturbed
from benchmarks.systems import DEIXIS, SYSTEMS, Missing
from benchmarks.table import print_head, print_row

HEADER = ("work", "measure", "deixis", "peer", "peer's time", "speed-up", "memory, deixis / peer", "answers")


class Match(NamedTuple):
    """Our system against its peers, and which time of each side counts."""

    measure: str
    ours: str
    peers: tuple[str, ...]
    times: tuple[str, str] = ("seconds", "seconds")


def whole(ours, *peers):
    return Match("file to file", ours, peers)


def alone(ours, *peers, measure="reasoning alone"):
    return Match(measure, ours, peers, ("reported", "reported"))


def lubm(copies):
    return lambda inputs: inputs.lubm(copies)


# name, files, how to read an answer, and the matches
WORKS = [
    ("7 triples", Inputs.tiny, triples, [whole("rdfs", "Jena")]),
    ("LUBM1", lubm(1), triples, [whole("rdfs", "Jena", "Nemo")]),
    (
        "LUBM1 × 20",
        lubm(20),
        triples,
        [
            whole("rdfs", "Jena", "Nemo"),
            alone("rdfs, timed", "sparq", "deixis, one thread"),
            Match("from Turtle that deixis wrote", "rdfs, our Turtle", ("deixis, N-Triples",)),
            Match("from Turtle that rdflib wrote", "rdfs, rdflib's Turtle", ("deixis, N-Triples",)),
        ],
    ),
    ("DBpedia db111k", Inputs.db111k, triples, [whole("rdfs", "Jena", "Nemo")]),
    (
        "OWL 2 RL, LUBM1",
        lubm(1),
        facts,
        [
            whole("owl-rl", "owlrl", "reasonable"),
            alone("owl-rl, rdflib", "owlrl", "reasonable, rdflib", measure="rdflib graph to graph"),
        ],
    ),
    (
        "OWL 2 RL, LUBM1 × 20",
        lubm(20),
        facts,
        [Match("our whole run; its loading and reasoning", "owl-rl", ("reasonable, timed",), ("seconds", "reported"))],
    ),
    (
        "Gene Ontology, .ofn",
        lambda inputs: inputs.ontology("go.ofn"),
        subsumptions,
        [
            whole("classify", "ELK 0.6", "ELK 0.4", "whelk", "Konclude"),
            alone("classify, timed", "ELK 0.6", "ELK 0.4", "Konclude"),
        ],
    ),
    ("Gene Ontology, .obo", lambda inputs: inputs.ontology("go.obo"), subsumptions, [whole("classify", "ELK 0.6")]),
    (
        "GALEN",
        lambda inputs: inputs.galen(),
        subsumptions,
        [alone("classify, timed", "ELK 0.6", "ELK 0.4", "Konclude")],
    ),
]


def compare(name, files, read, matches, scratch, repeats):
    """Print a row for each peer and measure, and return whether all the answers agree and no run was disturbed."""
    commands, outputs = {}, {}
    for system in dict.fromkeys(system for match in matches for system in (match.ours, *match.peers)):
        outputs[system] = scratch / f"output-{len(outputs)}.nt"
        try:
            commands[system] = SYSTEMS[system](outputs[system], files)
        except Missing as reason:
            print_row(name, "", "", system, f"skipped: {reason}", "", "", "")
    # The systems take turns, so that a slow spell of the machine falls on all of them.
    runs = {system: [] for system in commands}
    for system in [*commands] * repeats:
        runs[system].append(measure_undisturbed(commands[system]))

    def median(system, field):
        return statistics.median(getattr(run, field) for run in runs[system])

    sound = True
    for match in matches:
        expected = read(outputs[match.ours])
        for peer in (peer for peer in match.peers if peer in commands):
            if peer == "sparq":  # it gives counts by predicate
                ours = Counter(p for s, p, o in expected if s != o)
                theirs = Counter(json.loads(outputs[peer].read_text()))
            else:
                ours, theirs = Counter(expected), Counter(read(outputs[peer]))
            same = bool(ours) and ours == theirs
            difference = f"DIFFER: it lacks {(ours - theirs).total():,}, we lack {(theirs - ours).total():,}"
            pair = match.ours, peer
            doubts = [f"DISTURBED: {system}: {why}" for system in pair if (why := doubt(runs[system]))]
            sound &= same and not doubts
            own, other = map(median, pair, match.times)
            memory = " / ".join(f"{median(system, 'megabytes'):,.0f}" for system in pair) + " MB"
            answers = "; ".join([difference if not same else "same counts" if peer == "sparq" else "same", *doubts])
            times = f"{own:.2f} s", peer.partition(", timed")[0], f"{other:.2f} s", f"{other / own:.1f}×"
            print_row(name, match.measure, *times, memory, answers)
    return sound


def start_up(inputs, scratch):
    command, cold = [*DEIXIS, "reason", *inputs.tiny()], {"DEIXIS_CACHE": str(scratch / "cache")}
    for name, seconds in (
        ("first run, with compiling", measure(command, cold).seconds),
        ("second run", measure(command, cold).seconds),
        ("`--help`", measure([*DEIXIS, "--help"]).seconds),
    ):
        print_row(name, "whole process", f"{seconds:.2f} s", "", "", "", "", "")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder of real files: see docs/performance.md")
    parser.add_argument("--only", default="", help="run the rows whose name contains this")
    parser.add_argument("--repeats", type=int, default=3, help="each figure is the median of this many runs")
    options = parser.parse_args()
    print_head(HEADER)
    compileall.compile_dir(Path(deixis.__file__).parent, quiet=1)  # as pip does, but not for an editable install
    sound = True
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        inputs = Inputs(options.data, scratch)
        for command, example in (("reason", "zoo.ttl"), ("classify", "heart.ofn")):  # so that no timed run compiles
            measure([*DEIXIS, command, EXAMPLES / example])
        if options.only in "start-up":
            start_up(inputs, scratch)
        for name, files, read, matches in WORKS:
            if options.only in name:
                try:
                    sound &= compare(name, files(inputs), read, matches, scratch, options.repeats)
                except Missing as reason:
                    print_row(name, "", f"skipped: {reason}", "", "", "", "", "")
    if options.only in "pointer network":
        from benchmarks import pointer

        for row in pointer.rows():
            print_row(*row)
    return 0 if sound else 1


sys.exit(main())
