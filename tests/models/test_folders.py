"""What `train` leaves in a folder, and what other commands may do to it."""

import shutil

import pytest

import deixis
from deixis.learning.datasets.examples import further_tests
from deixis.learning.store.folder import SHIPPED


@pytest.fixture
def pairs(tmp_path):
    deixis.random_dataset("rdfs", count=10).save(tmp_path / "pairs")
    shutil.copy(tmp_path / "pairs/test.jsonl", tmp_path / "pairs/larger.jsonl")
    return tmp_path / "pairs"


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(SHIPPED / "rdfs", tmp_path / "model")


def test_nothing_is_left_of_an_earlier_model_of_another_kind(model, pairs, write):
    def after_training(kind, **chosen):
        deixis.train(kind, model, **chosen)
        return {path.stem for path in model.iterdir()} - {"config", "model"}

    write("model/notes.txt", "mine")
    tiny, logic = {"steps": 1, "width": 8}, write("near.n3", "{ ?a <a:near> ?b } => { ?b <a:near> ?a } .")
    assert after_training("lstm", data=pairs, settings=tiny) == {"notes", "tokenizer", "checkpoint", "metrics"}
    assert after_training("nearest", data=pairs) == {"notes", "tokenizer"}
    assert after_training("stepwise", logic=logic, settings=tiny) == {"notes", "rules", "checkpoint", "metrics"}


@pytest.mark.parametrize(
    "name", ["model/model.safetensors", "model/rules.json", "pairs/dataset.json", "pairs/larger.jsonl"]
)
def test_no_output_replaces_a_file_of_the_model_or_the_dataset(name, command, model, pairs, tmp_path):
    path, before = tmp_path / name, (tmp_path / name).read_bytes()
    other = ("rules", model) if path.parent == model else ("learn", "--data", pairs)
    assert "also an input" in command(*other, "-o", path, status=2).err
    assert "also an input" in command("evaluate", model, "--data", pairs, "--predictions", path, status=2).err
    with pytest.raises(deixis.UsageError, match="also an input"):
        deixis.evaluate(model, pairs).save_predictions(path)
    assert path.read_bytes() == before


def test_a_taxonomy_is_not_saved_over_its_model(examples, tmp_path):
    model = shutil.copytree(SHIPPED / "el", tmp_path / "el")
    with pytest.raises(deixis.UsageError, match="also an input"):
        deixis.classify(examples / "heart.ofn", model=model).save(model / "rules.json", all=True)


def test_predictions_beside_the_pairs_can_be_replaced_and_are_no_test_split(command, pairs):
    for _ in range(2):
        command("evaluate", "exact", "--data", pairs, "--predictions", pairs / "answers.jsonl")
    assert list(further_tests(pairs)) == ["larger"]
