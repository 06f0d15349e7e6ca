import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import deixis
from deixis.formats.write import save_graph
from deixis.learning.datasets.examples import Dataset, Example
from deixis.learning.datasets.lubm import ONTOLOGY, university_graph
from deixis.logic.statements import SUB, SUB_SOME, SUBROLE, axiom
from deixis.logic.vocabulary import DOMAIN, RANGE, SUBCLASS, SUBPROPERTY, TYPE
from deixis.models.training.one_shot import length_batches

X, Y, A, B, P, Q = (f"<http://example.org/{name}>" for name in "xyABpq")
RDF_PAIRS = [
    Example([(X, TYPE, A), (A, SUBCLASS, B)], [(X, TYPE, B)]),
    Example([(X, P, '"two words"'), (P, SUBPROPERTY, Q)], [(X, Q, '"two words"')]),
    Example([(X, P, Y), (P, DOMAIN, A), (P, RANGE, B)], [(X, TYPE, A), (Y, TYPE, B)]),
    Example([(X, P, Y)], []),
]
EL_PAIRS = [
    Example([axiom(SUB, "C1", "C2"), axiom(SUB, "C2", "C3")], [axiom(SUB, "C1", "C3")]),
    Example([axiom(SUB, "C1", "C2"), axiom(SUB_SOME, "C2", "R1", "C3")], [axiom(SUB_SOME, "C1", "R1", "C3")]),
    Example([axiom(SUB_SOME, "C1", "R1", "C2"), axiom(SUBROLE, "R1", "R2")], [axiom(SUB_SOME, "C1", "R2", "C2")]),
]
RDF, EL = Dataset(RDF_PAIRS, RDF_PAIRS, RDF_PAIRS), Dataset(EL_PAIRS, EL_PAIRS, EL_PAIRS)
SMALL = {"steps": 200, "validate_every": 50, "width": 32, "learning_rate": 0.01, "warmup": 10}
EMULATOR = {"steps": 600, "validate_every": 200, "learning_rate": 0.03}


@pytest.mark.parametrize(
    ("model", "dataset", "settings"),
    [
        ("pointer", RDF, SMALL),
        ("pointer", EL, SMALL | {"attention": "additive", "layers": 1}),
        ("pointer", RDF, SMALL | {"tokenizer": "subword", "normalize": "none"}),
        ("pointer", RDF, SMALL | {"normalize": "random"}),
        ("lstm", RDF, SMALL),
        ("transformer", RDF, SMALL | {"learning_rate": 0.003}),
        ("graph-words", RDF, SMALL),
        ("piecewise", EL, EMULATOR),
        ("deep", EL, EMULATOR),
        ("flat", EL, EMULATOR),
        ("nearest", RDF, {}),
    ],
)
def test_every_model_can_fit_a_small_dataset(tmp_path, model, dataset, settings):
    deixis.train(model, tmp_path, data=dataset, settings=settings)
    assert deixis.evaluate(tmp_path, dataset).scores["exact_match"] == 1


def test_a_model_of_ones_own_runs_only_when_it_is_named(command, examples, tmp_path):
    RDF.save(data := tmp_path / "data")
    code, settings = f"{examples / 'gru.py'}:Gru", [f"--set={key}={value}" for key, value in SMALL.items()]
    command("train", "--model", code, "--data", data, *settings, "-o", tmp_path / "model")
    assert "--code gru.py:Gru" in command("evaluate", tmp_path / "model", "--data", data, status=2).err
    scores = json.loads(command("evaluate", tmp_path / "model", "--data", data, "--code", code, "--json").out)
    assert scores["exact_match"] == 1


def test_wrong_examples_are_shown_and_no_target_is_looked_at(command, tmp_path):
    deixis.train("most-frequent", tmp_path / "model", data=Dataset([*RDF_PAIRS, RDF_PAIRS[0]], RDF_PAIRS, []))
    Dataset([], [], [RDF_PAIRS[0], RDF_PAIRS[0]._replace(target=[(X, TYPE, Y)])]).save(data := tmp_path / "data")
    printed = command("evaluate", tmp_path / "model", "--data", data, "--predictions", tmp_path / "out.jsonl").out
    assert printed.splitlines()[-3:] == [
        "test example 2:",
        f"  missing {X} {TYPE} {Y} .",
        f"  extra   {X} {TYPE} {B} .",
    ]
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert first["prediction"] == second["prediction"] == first["target"]


@pytest.fixture(scope="module")
def university(tmp_path_factory):
    folder = tmp_path_factory.mktemp("university")
    dataset = deixis.lubm_dataset(departments=1)
    settings = {"steps": 300, "layers": 1, "width": 64, "learning_rate": 0.01, "max_input": 300, "validate_every": 300}
    deixis.train("pointer", folder / "model", data=dataset, settings=settings)
    save_graph(university_graph(departments=1, seed=9), folder / "data.nt")
    return folder, dataset


def test_a_pointer_network_learns_and_is_blind_to_names(university):
    folder, dataset = university
    plain, renamed = (deixis.evaluate(folder / "model", dataset, rename=rename).scores for rename in (False, True))
    assert plain["exact_match"] == renamed["exact_match"] > 0.7


def test_a_prediction_does_not_depend_on_its_batch(university):
    folder, dataset = university
    model, inputs = deixis.load_model(folder / "model"), [example.input for example in dataset.test[:25]]
    assert model.complete(inputs) == [model.complete([statements])[0] for statements in inputs]


def test_reason_with_a_one_shot_model_on_a_file_in_any_order(university, command, write):
    folder, _ = university
    lines = (folder / "data.nt").read_text().splitlines(keepends=True)
    shuffled = write("shuffled.nt", "".join(random.Random(0).sample(lines, len(lines))))
    first, second = (
        command("reason", ONTOLOGY, path, "--model", folder / "model", "--compare")
        for path in (folder / "data.nt", shuffled)
    )
    predicted = set(first.out.splitlines(keepends=True))
    assert predicted == set(second.out.splitlines(keepends=True))
    assert predicted.isdisjoint(lines)
    assert "This is a prediction" in first.err
    assert "\n1 of 1," in first.err  # the department's description is too long
    true = {line for line in command("reason", ONTOLOGY, shuffled).out.splitlines(True) if "rdf-schema#sub" not in line}
    assert f"recall {len(predicted & true) / len(true):.4f}" in first.err
    assert len(predicted & true) / len(true) > 0.7


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_damaged_one_shot_model_is_refused(university, tmp_path, name):
    model = shutil.copytree(university[0] / "model", tmp_path / "model")
    (model / name).write_bytes((model / name).read_bytes()[:-50])
    with pytest.raises(deixis.ModelError, match="damaged"):
        deixis.load_model(model)


def train_line(data, model):
    settings = "steps=150 validate_every=10 width=16 heads=2 layers=1 batch_size=2 patience=99".split()  # noqa: SIM905
    return ["train", "--model", "transformer", "--data", data, "-o", model, *(f"--set={s}" for s in settings)]


def test_a_killed_run_resumes_to_the_very_same_weights(command, tmp_path):
    RDF.save(data := tmp_path / "data")
    with subprocess.Popen([sys.executable, "-m", "deixis", *train_line(data, tmp_path / "killed")]) as process:
        while process.poll() is None and not (tmp_path / "killed" / "metrics.jsonl").exists():
            time.sleep(0.005)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert "another seed" in command(*train_line(data, tmp_path / "killed"), "--resume", "--seed", 1, status=2).err
    command(*train_line(data, tmp_path / "killed"), "--resume")
    command(*train_line(data, tmp_path / "whole"))
    killed, whole = ((tmp_path / name / "model.safetensors").read_bytes() for name in ("killed", "whole"))
    assert killed == whole
    steps = [json.loads(line)["step"] for line in (tmp_path / "killed" / "metrics.jsonl").read_text().splitlines()]
    assert steps == list(range(10, 151, 10))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
@pytest.mark.parametrize(("first", "second"), [("0", ""), ("", "0")])
def test_a_run_and_its_model_move_between_gpu_and_cpu(tmp_path, first, second):
    RDF.save(data := tmp_path / "data")

    def on(gpu, *arguments):
        line, environment = [sys.executable, "-m", "deixis", *arguments], os.environ | {"CUDA_VISIBLE_DEVICES": gpu}
        return subprocess.run(line, env=environment, stdout=subprocess.PIPE, check=True).stdout

    train = ["train", "--model", "paper-pointer", "--data", data, "-o", tmp_path / "model"]
    train += [f"--set={key}={value}" for key, value in SMALL.items()]
    on(first, *train, "--set=steps=20")
    on(second, *train, "--resume")
    assert json.loads(on(first, "evaluate", tmp_path / "model", "--data", data, "--json"))["exact_match"] == 1
    assert deixis.load_model(tmp_path / "model").device.type == "cuda"


def test_two_processes_share_the_batches(tmp_path):
    RDF.save(data := tmp_path / "data")
    launch = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
        "--nproc-per-node=2",
    ]
    settings = [f"--set={key}={value}" for key, value in (SMALL | {"batch_size": 2}).items()]
    line = [*launch, "-m", "deixis", "train", "--data", data, *settings, "-o", tmp_path / "two"]
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""}  # each would need a GPU of its own
    done = subprocess.run(line, env=environment, capture_output=True, text=True, timeout=200, check=False)
    assert (done.returncode, done.stderr.count("saved ")) == (0, 1), done.stderr
    assert deixis.evaluate(tmp_path / "two", RDF).scores["exact_match"] == 1
    deixis.train("pointer", tmp_path / "one", data=RDF, settings=SMALL | {"batch_size": 2})
    assert not torch.equal(*(deixis.load_model(tmp_path / name).embed.weight for name in ("one", "two")))


def test_training_stops_for_time_or_for_want_of_progress(tmp_path):
    endless = SMALL | {"steps": 10**6, "learning_rate": 1e-9, "validate_every": 2, "max_target": 20}
    assert deixis.train("lstm", tmp_path, data=RDF, settings=endless).record["stopped"] == "no more progress"
    timed = deixis.train("lstm", tmp_path, data=RDF, settings=endless | {"patience": 10**6}, minutes=0.005)
    assert timed.record["stopped"] == "out of time"


@pytest.mark.parametrize(
    ("model", "settings", "message"),
    [
        ("pointer", {"depth": 3}, "no setting 'depth'"),
        ("pointer", {"width": "wide"}, "like 128"),
        ("pointer", {"batch_size": 0}, "too small"),
        ("pointer", {"attention": "soft"}, "dot or additive"),
        ("pointer", {"max_input": 1}, "too long"),
        ("flat", {}, "not a model for RDF"),
        ("nonesuch", {}, "no model"),
    ],
)
def test_bad_settings_are_named(tmp_path, model, settings, message):
    with pytest.raises(deixis.UsageError, match=message):
        deixis.train(model, tmp_path, data=RDF, settings=settings)


@given(st.lists(st.tuples(st.integers(1, 4000), st.integers(1, 500)), min_size=1), st.integers(1, 16))
def test_an_epoch_has_every_example_once(lengths, size):
    batches = length_batches(lengths, size, random.Random(0))
    assert sorted(number for batch in batches for number in batch) == list(range(len(lengths)))
    assert all(0 < len(batch) <= size for batch in batches)
