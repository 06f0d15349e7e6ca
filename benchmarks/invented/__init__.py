"""Pairs of logics that the graph pointer was not designed for. Each has a hidden relation and an inequality."""

import random
from pathlib import Path

import deixis
from deixis.learning.datasets.examples import Example, split
from deixis.logic.vocabulary import TYPE


def links(things, relation, count, rng):
    return sorted({(a, relation, b) for a, b in (rng.sample(things, 2) for _ in range(count))})


def members(things, kind, share, rng):
    return [(thing, TYPE, kind) for thing in things if rng.random() < share]


def companies(size, name, rng):
    firms = [name(f"firm{n}") for n in range(size)]
    owned = [(name(f"holding{rng.randrange(size // 3)}"), name("owns"), f) for f in firms if rng.random() < 0.8]
    return owned + links(firms, name("supplies"), size, rng) + members(firms, name("Risky"), 0.15, rng)


def flights(size, name, rng):
    airports = [name(f"airport{n}") for n in range(size)]
    places = [(airport, name("in"), name(f"land{rng.randrange(size // 4)}")) for airport in airports]
    return places + links(airports, name("fliesTo"), 2 * size, rng) + members(airports, name("Hub"), 0.25, rng)


def packages(size, name, rng):
    names = [name(f"package{n}") for n in range(size)]
    files = {(rng.choice(names), name("provides"), name(f"file{rng.randrange(size)}")) for _ in range(size)}
    return sorted(files) + links(names, name("imports"), 3 * size // 4, rng) + members(names, name("Flawed"), 0.15, rng)


LOGICS = {draw.__name__: draw for draw in (companies, flights, packages)}


def pairs(logic, size, count, seed):
    rng, name = random.Random(seed), f"<http://example.org/{logic}#{{}}>".format
    examples = []
    for _ in range(count):
        given = LOGICS[logic](size, name, rng)
        follows = deixis.reason(given, rules=Path(__file__).with_name(f"{logic}.n3"))
        examples.append(Example(given, [triple for triple in follows if triple[1] != name("hidden")]))
    return split(examples, seed, {})
