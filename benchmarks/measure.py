"""Time a process, and read its answer in a form that can be compared."""

import os
import re
import subprocess
import tempfile
import time
from typing import NamedTuple

_UNINFORMATIVE = re.compile(r"owl#(Thing|Nothing)$")


class Measurement(NamedTuple):
    seconds: float
    megabytes: float
    reasoning: float | None


def measure(command, environment=None):
    # A child's peak memory starts from its parent's, so GNU time stands between them and reports it.
    with tempfile.NamedTemporaryFile("r") as peak:
        began = time.perf_counter()
        timed = ["/usr/bin/time", "-f", "%M", "-o", peak.name, *map(str, command)]
        done = subprocess.run(timed, capture_output=True, text=True, env=os.environ | (environment or {}), check=False)
        seconds = time.perf_counter() - began
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr[-2000:]}")
        return Measurement(seconds, int(peak.read()) / 1024, _reasoning_time(done.stdout))


def _reasoning_time(log):
    """What the system itself reports for all that lies between the parsed input and the finished result."""
    if own := re.search(r"^reasoning ([\d.e-]+)", log, re.M):
        return float(own[1])
    konclude = re.findall(r"Finished (?:preprocessing|precomputing|class classification) in (\d+) ms", log)
    elk = re.findall(r"StageExecutor +- (?!Loading)[\w ]+ took (\d+) ms", log)  # its loading includes the parsing
    return sum(map(int, konclude + elk)) / 1000 if konclude + elk else None


def triples(path):
    """Those of three IRIs, less the reflexive ones that only Jena writes."""
    found = re.findall(r"^<([^>]*)> <([^>]*)> <([^>]*)> \.$", path.read_text(encoding="utf-8"), re.M)
    return {(s, p, o) for s, p, o in found if s != o or not p.endswith(("#subClassOf", "#subPropertyOf"))}


def subsumptions(path):
    """The transitive closure of a taxonomy in N-Triples, functional syntax or OWL/XML."""
    text = path.read_text(encoding="utf-8")
    edges = re.findall(r"^<([^>]*)> <[^>]*#subClassOf> <([^>]*)>", text, re.M)
    for kind, inside in re.findall(r"(SubClassOf|EquivalentClasses)[(>](.*?)(?:\)$|</\1>)", text, re.M | re.S):
        names = re.findall(r'(?:<|IRI=")(http[^>"]*)', inside)
        edges += [names] if kind == "SubClassOf" and len(names) == 2 else []
        edges += [(a, b) for a in names for b in names] if kind == "EquivalentClasses" else []
    parents = {}
    for lower, upper in edges:
        if not _UNINFORMATIVE.search(lower) and not _UNINFORMATIVE.search(upper):
            parents.setdefault(lower, set()).add(upper)
    pairs = set()
    for lower, direct in parents.items():
        seen, frontier = set(direct), direct
        while frontier := {upper for name in frontier for upper in parents.get(name, ())} - seen:
            seen |= frontier
        pairs.update((lower, upper) for upper in seen - {lower})
    return pairs
