"""The paper's claims, judged on the cells that can bear a verdict."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from deixis.experiments.grid import DBPEDIA, EMULATORS

Result = dict[str, Any]
HELD, FAILED, TIED, NO_VERDICT = "held", "did not hold", "too close to call", "no verdict"
_HIGH = 0.9


class Verdict(NamedTuple):
    claim: str
    setting: str
    evidence: str
    verdict: str


def caveat(cell: Result) -> str:
    """Why a cell supports no verdict, if it does not."""
    training = cell.get("training", {})
    cut_short = training.get("stopped") in ("out of time", "out of steps") and training["validation"] < 0.99
    return ", ".join(["scaled down"] * bool(cell.get("scaled_down")) + ["not converged"] * cut_short)


def _judge(claim: str, setting: str, cells: list[Result], evidence: str, verdict: str) -> Verdict:
    reasons = [f"{cell['model']} {caveat(cell)}" for cell in cells if caveat(cell)]
    return Verdict(claim, setting, evidence, f"{NO_VERDICT}: {'; '.join(reasons)}" if reasons else verdict)


def _against(first: Result, second: Result) -> str:
    """Whether the first score is the higher, with 95% intervals that do not overlap."""
    (low, high), (other_low, other_high) = first["exact_match_interval"], second["exact_match_interval"]
    return HELD if low > other_high else FAILED if high < other_low else TIED


def _is_high(score: Result) -> str:
    low, high = score["exact_match_interval"]
    return HELD if low >= _HIGH else FAILED if high < _HIGH else TIED


def judge_claims(cells: list[Result]) -> list[Verdict]:
    by_key = {(c["dataset"], c["model"], c["tokenizer"], c["normalize"], c["seed"]): c for c in cells}
    several_seeds = len({cell["seed"] for cell in cells}) > 1
    verdicts: list[Verdict] = []
    for (dataset, model, tokenizer, normalize, seed), pointer in by_key.items():
        if model == "pointer" and tokenizer == "whitespace":
            rivals = {
                key[1]: cell for key, cell in by_key.items() if key == (dataset, key[1], tokenizer, normalize, seed)
            }
            setting = f"{dataset}, seed {seed}" if several_seeds else dataset
            verdicts += _claims_about(pointer, rivals, setting)
    return sorted(verdicts, key=lambda verdict: verdict.claim)


def _claims_about(pointer: Result, rivals: dict[str, Result], setting: str) -> Iterator[Verdict]:
    test, probes = pointer["test"], pointer["probes"]
    if pointer["normalize"] == "none" and "unseen names" in probes:
        before, after = probes["as they are"], probes["unseen names"]
        evidence = f"{before['exact_match']:.1%} as trained, {after['exact_match']:.1%} in unseen names"
        verdict = FAILED if _against(before, after) == HELD else _is_high(after)
        yield _judge("5. Without normalisation, a pointer network ignores names", setting, [pointer], evidence, verdict)
    if pointer["normalize"] != "canonical" or pointer["data"].get("noise"):
        return
    verdict = _is_high(test)
    yield _judge(
        "1. A pointer network gets 90% of completions right", setting, [pointer], f"{test['exact_match']:.1%}", verdict
    )
    for claim, models in (
        ("2. It beats the Transformer", ["transformer"]),
        ("3. It beats an LSTM without the pointer", ["lstm"]),
        ("4. It beats the earlier neural reasoners", ["graph-words", *EMULATORS]),
    ):
        for rival in (rivals[model] for model in models if model in rivals):
            evidence = f"{test['exact_match']:.1%} against {rival['test']['exact_match']:.1%} for {rival['model']}"
            yield _judge(claim, setting, [pointer, rival], evidence, _against(test, rival["test"]))
    for other in ("lubm", *DBPEDIA):
        if score := probes.get(f"on {other}"):
            evidence = f"{score['exact_match']:.1%} exact, F1 {score['f1']:.2f}"
            verdict = _is_high(score)
            yield _judge(
                "6. With normalisation, it transfers to another graph",
                f"{setting} → {other}",
                [pointer],
                evidence,
                verdict,
            )
