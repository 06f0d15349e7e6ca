"""The tables of a report, as text that any format can show."""

from collections.abc import Iterator, Sequence
from statistics import mean

from deixis.experiments.cells import DISGUISES, TEST, Cell, Result, hardware, scores_of, was_still_improving
from deixis.experiments.claims import CONTROL, JUDGED, PENDING, Outcome, Verdict
from deixis.experiments.presets import PRESETS
from deixis.experiments.results import Results
from deixis.experiments.typesetting import Table

_NOT_RUN, _NO_CELL, _IMPROVING = "not run", "–", "†"
_PERCENTAGES = ("exact_match", "f1", "random_part_f1")
_DISTANCES = ("character_distance", "atomic_distance", "predicate_distance")


def tables_of(results: Results) -> dict[str, Table]:
    """By the name of their files. Those that have no rows are left out."""
    tables = {"verdicts": _verdicts(results), "trials": _trials(results)}
    for language, title in (("rdf", "RDF"), ("el", "EL+")):
        datasets = [dataset for dataset in results.languages if results.languages[dataset] == language]
        tables[language] = _comparison(results, title, datasets)
    tables |= {
        "names": _probed(results, "Unseen names and shuffled statements", DISGUISES),
        "transfer": _probed(results, "Transfer to another graph", ("on ",)),
        "sizes": _probed(results, "Other sizes", ("size ",)),
        "splits": _probed(results, "Further test splits", ("split ",)),
        "scores": _scores(results),
    }
    return {name: table for name, table in tables.items() if table.rows}


def budget(results: Results, datasets: Sequence[str]) -> str:
    """What the finished cells of these datasets had, or else what they will have."""
    preset = PRESETS[results.preset]
    had = {r["minutes"] for cell, r in results.finished.items() if cell.dataset in datasets and "minutes" in r}
    minutes = sorted(had or {preset.shorter.get(dataset, preset.minutes) for dataset in datasets})
    return " or ".join(f"{number:g}" for number in minutes) + (" CPU min" if preset.cpu else " min")


def seen(results: Results, dataset: str) -> str:
    """The share of the test inputs that occur in training."""
    shares = (r["seen"] for cell, r in results.finished.items() if cell.dataset == dataset and "seen" in r)
    return next((f"{share:.0%}" for share in shares), _NOT_RUN)


def _verdicts(results: Results) -> Table:
    by_claim: dict[str, dict[str, Verdict]] = {}
    for verdict in results.verdicts:
        by_claim.setdefault(verdict.claim, {})[verdict.network] = verdict
    rows = []
    for claim, verdicts in by_claim.items():
        datasets = [outcome.trial.side.cell.dataset for verdict in verdicts.values() for outcome in verdict.outcomes]
        found = [_summary(verdicts[network]) if network in verdicts else _NO_CELL for network in JUDGED]
        rows.append([claim, *found, budget(results, datasets)])
    header = ["claim", *(f"{title} ({network})" for network, title in JUDGED.items()), "budget"]
    return Table("The paper's claims", header, rows, [f"{_IMPROVING} The loser was still improving at the end."])


def _summary(verdict: Verdict) -> str:
    parts = []
    for won, word in ((True, "Won on"), (False, "Lost on"), (None, "Waits for")):
        if outcomes := [outcome for outcome in verdict.outcomes if outcome.won is won]:
            parts.append(f"{word} {', '.join(o.trial.setting + _IMPROVING * o.loser_was_improving for o in outcomes)}.")
    has_begun = any(outcome.evidence for outcome in verdict.outcomes)
    return " ".join([f"{verdict.verdict.capitalize()}.", *parts]) if has_begun else "Not run yet."


def _trials(results: Results) -> Table:
    def row(verdict: Verdict, outcome: Outcome) -> list[str]:
        cell, probe = outcome.trial.side
        control = entry(results, Cell(cell.dataset, CONTROL, seed=cell.seed), probe)
        found = {True: "won", False: "lost", None: PENDING}[outcome.won] + _IMPROVING * outcome.loser_was_improving
        return [verdict.claim, verdict.network, outcome.trial.setting, outcome.evidence or _NOT_RUN, control, found]

    rows = [row(verdict, outcome) for verdict in results.verdicts for outcome in verdict.outcomes]
    return Table("The trials behind each verdict", ["claim", "network", "on", "scores", CONTROL, "outcome"], rows)


def entry(results: Results, cell: Cell, probe: str = TEST) -> str:
    """Exact match / F1, as the mean of the seeds."""
    if not (finished := results.of_every_seed(cell)):
        return _NOT_RUN if cell in results.planned else _NO_CELL
    if not (scores := [found for result in finished if (found := scores_of(result).get(probe))]):
        return _NO_CELL
    exact, f1 = (100 * mean(score[key] for score in scores) for key in ("exact_match", "f1"))
    seeds = f" ({len(scores)} seeds)" * (len(scores) > 1)
    return f"{exact:.1f} / {f1:.1f}{_IMPROVING * any(map(was_still_improving, finished))}{seeds}"


def _first_cells(results: Results) -> list[Cell]:
    return [cell for cell in results.planned if cell.seed == results.seed]


def _rows(results: Results, columns: Sequence[tuple[str, str]]) -> list[list[str]]:
    """Each model's entries for some datasets and probes. A model with none is left out."""
    datasets = {dataset for dataset, _ in columns}
    cells = [cell for cell in _first_cells(results) if cell.dataset in datasets]
    entrants = {cell.entrant: cell for cell in sorted(cells, key=lambda cell: results.models.index(cell.model))}
    rows = (
        [name, *(entry(results, cell._replace(dataset=dataset), probe) for dataset, probe in columns)]
        for name, cell in entrants.items()
    )
    return [row for row in rows if set(row[1:]) != {_NO_CELL}]


def _comparison(results: Results, title: str, datasets: Sequence[str]) -> Table:
    rows = _rows(results, [(dataset, TEST) for dataset in datasets])
    of_dataset = {d: [result for cell, result in results.finished.items() if cell.dataset == d] for d in datasets}
    facts = {
        "test examples": [next((f"{r[TEST]['examples']:,}" for r in of_dataset[d]), _NOT_RUN) for d in datasets],
        "of them, in training too": [seen(results, dataset) for dataset in datasets],
        "budget": [budget(results, [dataset]) for dataset in datasets],
    }
    rows += [[fact, *values] for fact, values in facts.items() if rows]
    notes = dict.fromkeys(note for dataset in datasets for note in _notes(dataset, of_dataset[dataset]))
    return Table(title, ["exact match / F1", *datasets], rows, list(notes))


def _notes(dataset: str, results: Sequence[Result]) -> Iterator[str]:
    for result in results:
        if logic := result.get("assumed_logic"):
            yield f"{dataset} records no logic, so the rules and the depths assume {logic}."
        if (stopped := result.get("training", {}).get("stopped", "")).startswith("refused"):
            yield f"{result['model']} on {dataset} was {stopped}"
    if len(machines := sorted({hardware(result) for result in results if result.get("curve")})) > 1:
        yield f"The models of {dataset} were trained on {' and '.join(machines)}, so equal minutes were not equal work."


def _probed(results: Results, title: str, beginnings: tuple[str, ...]) -> Table:
    """A row for each model, and a column for each dataset and probe that some finished cell has."""
    counts = {
        (cell.dataset, probe): scores["examples"]
        for cell in _first_cells(results)
        for probe, scores in results.finished.get(cell, {}).get("probes", {}).items()
        if probe.startswith(beginnings)
    }
    header = [f"{dataset}, {probe} (n = {count})" for (dataset, probe), count in counts.items()]
    return Table(title, ["exact match / F1", *header], _rows(results, list(counts)))


def _scores(results: Results) -> Table:
    """One number to a cell, for further analysis."""
    rows = []
    for cell, result in sorted(results.finished.items()):
        training = result.get("training", {})
        effort = [*(str(training.get(key, "")) for key in ("steps", "seconds")), str(was_still_improving(result))]
        for probe, scores in scores_of(result).items():
            shares = [n for k in _PERCENTAGES for n in (scores.get(k), *scores.get(f"{k}_interval", (None, None)))]
            figures = [*(share and 100 * share for share in shares), *map(scores.get, _DISTANCES)]
            counts = [str(scores[key]) for key in ("examples", "too_long")]
            rows.append([*map(str, cell), probe, *counts, *("" if n is None else f"{n:.2f}" for n in figures), *effort])
    bounded = [f"{key}{end}" for key in _PERCENTAGES for end in ("", "_low", "_high")]
    header = [*Cell._fields, "test", "examples", "too_long", *bounded, *_DISTANCES, "steps", "seconds", "improving"]
    return Table("Every score, with its 95% interval", header, rows)
