"""Run deixis beside its peers on the same files, check that the answers agree, and print a Markdown table."""

import argparse
import json
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.inputs import Inputs
from benchmarks.measure import measure, subsumptions, triples
from benchmarks.systems import DEIXIS, SYSTEMS, Missing

WHOLE, ALONE = "file to file", "reasoning alone"
HEADER = ("work", "measure", "deixis", "peer", "peer's time", "speed-up", "memory, deixis / peer", "answers")
# name, files, command, and the peers for each measure
WORKS = [
    ("7 triples", Inputs.tiny, "reason", {WHOLE: ["Jena"]}),
    ("LUBM1", lambda inputs: inputs.lubm(1), "reason", {WHOLE: ["Jena", "Nemo"]}),
    ("LUBM1 × 20", lambda inputs: inputs.lubm(20), "reason", {WHOLE: ["Jena", "Nemo"], ALONE: ["sparq"]}),
    ("DBpedia db111k", Inputs.db111k, "reason", {WHOLE: ["Jena", "Nemo"]}),
    (
        "Gene Ontology, .ofn",
        lambda inputs: inputs.ontology("go.ofn"),
        "classify",
        {WHOLE: ["ELK 0.6", "ELK 0.4", "whelk", "Konclude"], ALONE: ["ELK 0.6", "ELK 0.4", "Konclude"]},
    ),
    ("Gene Ontology, .obo", lambda inputs: inputs.ontology("go.obo"), "classify", {WHOLE: ["ELK 0.6"]}),
    ("GALEN", lambda inputs: inputs.galen(), "classify", {ALONE: ["ELK 0.6", "ELK 0.4", "Konclude"]}),
]


def print_row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def compare(name, files, command, peers, scratch, repeats):
    """Print a row for each peer and measure, and return whether all the answers agree."""
    read = triples if command == "reason" else subsumptions
    ours = {WHOLE: f"deixis {command}", ALONE: f"deixis {command}, timed"}
    commands, outputs = {}, {}
    for system in dict.fromkeys(name for kind, names in peers.items() for name in (ours[kind], *names)):
        outputs[system] = scratch / f"output-{len(outputs)}.nt"
        try:
            commands[system] = SYSTEMS[system](outputs[system], files)
        except Missing as reason:
            print_row(name, "", "", system, f"skipped: {reason}", "", "", "")
    # The systems take turns, so that a slow spell of the machine falls on all of them.
    rounds = [{system: measure(line) for system, line in commands.items()} for _ in range(repeats)]

    def median(system, field):
        return statistics.median(getattr(turn[system], field) for turn in rounds)

    expected, agreed = read(outputs[ours[next(iter(peers))]]), True
    for kind, names in peers.items():
        for peer in (peer for peer in names if peer in commands):
            if peer == "sparq":  # it gives counts by predicate
                counts = Counter(p for s, p, o in expected if s != o)
                same = json.loads(outputs[peer].read_text()) == counts
            else:
                same = bool(expected) and read(outputs[peer]) == expected
            agreed &= same
            own, other = (median(system, "seconds" if kind == WHOLE else "reasoning") for system in (ours[kind], peer))
            memory = " / ".join(f"{median(system, 'megabytes'):,.0f}" for system in (ours[kind], peer)) + " MB"
            answers = "DIFFER" if not same else "same counts" if peer == "sparq" else "same"
            print_row(name, kind, f"{own:.2f} s", peer, f"{other:.2f} s", f"{other / own:.1f}×", memory, answers)
    return agreed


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
    print_row(*HEADER)
    print_row(*["---"] * len(HEADER))
    agreed = True
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        inputs = Inputs(options.data, scratch)
        if options.only in "start-up":
            start_up(inputs, scratch)
        for name, files, command, peers in WORKS:
            if options.only in name:
                try:
                    agreed &= compare(name, files(inputs), command, peers, scratch, options.repeats)
                except Missing as reason:
                    print_row(name, "", f"skipped: {reason}", "", "", "", "", "")
    if options.only in "pointer network":
        from benchmarks import pointer

        for row in pointer.rows():
            print_row(*row)
    return 0 if agreed else 1


sys.exit(main())
