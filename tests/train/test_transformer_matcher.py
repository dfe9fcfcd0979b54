"""A new matcher over a Hugging Face encoder, from gf-train to gf-predict."""

import shutil
from types import SimpleNamespace

import pytest
from commands import answers, exercise, jsonl, run
from train.toy import build_toy_pairs, run_gf_train

from gaptools.models.model_directory import ModelError
from gaptools.models.transformer_matcher import TransformerMatcherModel
from gaptools.models.windows import get_windows

VERBS = exercise("elle [[lavait]] la poire.")
ARTICLES = exercise("elle lavait [[la]] poire.")
TEXT = "l'élève a mangé une tarte."


@pytest.fixture(scope="module")
def model(encoder, tmp_path_factory):
    """The pairs are labelled as Dutch, which the shipped model does not support."""
    root = tmp_path_factory.mktemp("matcher")
    train, dev = ([pair | {"lang": "nl"} for pair in build_toy_pairs(*size)] for size in [(160, "train"), (40, "dev")])
    (root / "dev.jsonl").write_bytes(jsonl(dev))
    punctuation_gap_pair = {"text": "il lavait.", "exemplar": exercise("il lavait[[.]]")}
    options = ["--encoder", encoder, "--learning-rate", 0.002, "--epochs", 8, "--device", "cpu"]
    epochs = run_gf_train(
        *options, "--dev", root / "dev.jsonl", "--out", root / "model", stdin=[*train, punctuation_gap_pair]
    ).records
    return SimpleNamespace(directory=root / "model", dev=dev, epochs=epochs)


def predict(model, pairs, **options):
    return run("gf-predict", "--model", model.directory, stdin=pairs, **options)


def test_gf_predict_follows_exemplar_without_torch(model):
    pairs = [{"text": TEXT, "lang": "nl", "exemplar": exemplar} for exemplar in (VERBS, ARTICLES)]
    result = predict(model, pairs, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert list(map(answers, result.records)) == [["a mangé"], ["une"]]
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "transformers"}


def test_hints_come_from_shipped_model(model, tmp_path):
    directory = shutil.copytree(model.directory, tmp_path / "model")
    manifest = directory / "gaptools.json"
    manifest.write_text(manifest.read_text().replace('"nl"', '"fr"'))
    pair = {"text": "elle mangeait une tarte.", "lang": "fr", "exemplar": VERBS}
    [record] = run("gf-predict", "--model", directory, stdin=[pair]).records
    assert [gap["hint"] for gap in record["gaps"]] == ["manger"]


def test_saved_model_scores_equal_best_epoch(model):
    f1 = float(run("gf-score", "--field", "f1", stdin=predict(model, model.dev).records).stdout)
    assert f1 == pytest.approx(max(epoch["dev"]["f1"] for epoch in model.epochs), abs=0.1)


def test_exemplar_without_word_gap_is_skipped(model):
    assert model.epochs[0]["pairs"] == 160


def test_sentence_longer_than_encoder_input_has_state_for_each_word(model):
    sentences = [window.sentence for window in get_windows({"text": "xxxx " * 60 + "x" * 200 + " la poire"})]
    states = TransformerMatcherModel(model.directory).encode(sentences).states
    assert len(states) == 63
    assert states.any(axis=1).all()


def test_gaps_are_independent_of_degenerate_records_in_batch(model):
    pairs = [{"text": text, "exemplar": VERBS} for text in ("", "\ue000", "…", TEXT)]
    assert predict(model, pairs).records[-1] == predict(model, pairs[-1:]).records[0]


def test_incompatible_files_are_rejected(model, tmp_path):
    directory = shutil.copytree(model.directory, tmp_path / "model")
    shutil.copy(directory / "encoder.onnx", directory / "matcher.onnx")
    with pytest.raises(ModelError, match="are incompatible"):
        TransformerMatcherModel(directory)


def test_model_over_encoder_cannot_be_adapted(model, tmp_path):
    result = run_gf_train("--model", model.directory, "--out", tmp_path / "out", stdin=model.dev, status=2)
    assert "trained from an --encoder" in result.stderr
