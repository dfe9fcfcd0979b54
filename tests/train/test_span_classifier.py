"""The paper's two architectures, from gf-train to gf-predict."""

import json
import os
import shutil
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from commands import ROOT, answers, exercise, run
from train.toy import build_toy_pairs, run_gf_train

from gaptools.models.base import Sentence
from gaptools.models.model_directory import Manifest, ModelError
from gaptools.models.registry import load_model
from gaptools.text.tokenizer import find_token_spans
from gaptools.training.evaluation import predict_pairs
from gaptools.training.learners.span_classifier import SpanClassifierLearner

VERBS = exercise("elle [[lavait]] la poire.")
ARTICLES = exercise("elle lavait [[la]] poire.")
TEXT = "l'élève a mangé une tarte."


@pytest.fixture(scope="module")
def trained(encoder, tmp_path_factory):
    """For each architecture: the model directory, the output of gf-train, the torch learner and the ONNX model."""
    models = {}
    save = SpanClassifierLearner.save
    for arch, epochs, negative_count in [("paper", 15, 0), ("baseline", 8, 200)]:
        model = models[arch] = SimpleNamespace(directory=tmp_path_factory.mktemp(arch))
        pairs = build_toy_pairs(160, "train", negative_count)
        if arch == "baseline":
            pairs = pairs[::2]  # verbs only

        def capture_learner(learner, *arguments, model=model):
            model.learner = learner
            save(learner, *arguments)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(SpanClassifierLearner, "save", capture_learner)
            options = ["--arch", arch, "--encoder", encoder, "--learning-rate", 0.01, "--device", "cpu", "--quiet"]
            model.result = run_gf_train(*options, "--epochs", epochs, "--out", model.directory, stdin=pairs)
        model.runtime = load_gap_model(model.directory)
    return models


def load_gap_model(directory):
    return load_model(directory).gap_model


def build_sentence(text):
    return Sentence(text, find_token_spans(text), "fr")


def compute_scores(model, text, exemplar, threshold=0.0):
    spans = model.runtime.encode_sentences([build_sentence(text)]).match(exemplar, threshold)
    return {(span.first, span.last): span.score for span in spans}


def test_exemplar_determines_gaps(trained):
    assert list(compute_scores(trained["paper"], TEXT, VERBS, 0.5)) == [(2, 3)]
    assert list(compute_scores(trained["paper"], TEXT, ARTICLES, 0.5)) == [(4, 4)]


def test_gf_predict_runs_offline_without_torch(trained, tmp_path):
    moved = shutil.copytree(trained["paper"].directory, tmp_path / "moved")
    (tmp_path / "cache").mkdir()
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "cache"), "PYTHONPROFILEIMPORTTIME": "1"}
    pairs = [{"text": TEXT, "lang": "fr", "exemplar": exemplar} for exemplar in (VERBS, ARTICLES)]
    result = run("gf-predict", "--model", moved, stdin=pairs, env=offline)
    assert list(map(answers, result.records)) == [["a mangé"], ["une"]]
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "transformers"}


def test_baseline_ignores_negative_pairs_and_exemplar(trained):
    baseline = trained["baseline"]
    assert [line["pairs"] for line in baseline.result.records] == [80] * 8
    assert compute_scores(baseline, TEXT, VERBS) == compute_scores(baseline, TEXT, ARTICLES)
    assert list(compute_scores(baseline, TEXT, ARTICLES, 0.5)) == [(2, 3)]


def test_training_writes_one_line_per_epoch(trained):
    result = trained["paper"].result
    assert [line["epoch"] for line in result.records] == list(range(1, 16))
    assert result.records[-1]["loss"] < result.records[0]["loss"] / 10
    assert result.stderr == ""


def test_model_directory_contains_no_pickle_or_local_path(trained, encoder):
    directory = trained["paper"].directory
    names = sorted(path.name for path in directory.iterdir())
    assert names == ["encoder.onnx", "gaptools.json", "scorer.onnx", "tokenizer.json", "training.json"]
    for name in names:
        for path in (encoder, directory, sys.prefix, "gaptools/training"):
            assert str(path).encode() not in (directory / name).read_bytes()
    assert Manifest.load(directory).languages == ["fr"]
    assert json.loads((directory / "training.json").read_text())["batch_size"] == 16
    assert not directory.with_name(directory.name + ".checkpoint").exists()


@pytest.mark.parametrize("arch", ["paper", "baseline"])
def test_onnx_scores_equal_torch_scores(trained, arch):
    long_exemplar = exercise("il [[lavait]] la poire. " * 30 + "il lavait [[la]] poire. " * 30)
    pairs = [
        {"text": text, "exemplar": exemplar}
        for text in ("il", TEXT, " ".join(["quatre zèbres"] * 30))
        for exemplar in (VERBS, ARTICLES, long_exemplar)
    ]
    for pair in pairs:
        spans = trained[arch].learner.encode_sentences([build_sentence(pair["text"])]).match(pair["exemplar"], 0.0)
        expected = {(span.first, span.last): span.score for span in spans}
        assert expected
        assert compute_scores(trained[arch], pair["text"], pair["exemplar"]) == pytest.approx(expected, abs=1e-4)


def test_dev_predictions_equal_gf_predict_output(trained):
    texts = [f"{TEXT} Paul lavait le pomme.\nil a lavé des fraise.", "il mangeait la poire.\n" * 50]
    pairs = [{"text": text, "exemplar": exemplar} for text in texts for exemplar in (VERBS, ARTICLES)]
    dev_gaps = [record["gaps"] for record in predict_pairs(trained["paper"].learner.create_model(), pairs)]
    predictions = run("gf-predict", "--model", trained["paper"].directory, stdin=pairs).records
    assert answers(predictions[0]) == ["a mangé", "lavait", "a lavé"]
    for gaps, prediction in zip(dev_gaps, predictions, strict=True):
        assert [(gap["start"], gap["end"]) for gap in gaps] == [(g["start"], g["end"]) for g in prediction["gaps"]]


def test_max_span_length_is_twelve_subwords(trained):
    widths = {last - first + 1 for first, last in compute_scores(trained["paper"], "la " * 20, VERBS)}
    assert widths == set(range(1, 13))
    assert list(compute_scores(trained["paper"], f"{'x' * 12} {'x' * 13}", VERBS)) == [(0, 0)]


def test_sentence_longer_than_encoder_input_keeps_all_spans(trained):
    text = " ".join(["xxxx"] * 64)  # four times the encoder's maximum input length
    spans = trained["paper"].runtime.encode_sentences([build_sentence(text)]).match(VERBS, 0.0)
    expected = [(first, last) for first in range(64) for last in range(first, min(first + 3, 64))]
    assert [(span.first, span.last) for span in spans] == expected


def test_last_gap_of_long_exemplar_affects_scores(trained):
    filler = "il mangeait une pomme. " * 100
    verb, article = (exercise(filler + end) for end in ("elle [[lavait]] la poire.", "elle lavait [[la]] poire."))
    assert compute_scores(trained["paper"], TEXT, verb) != compute_scores(trained["paper"], TEXT, article)


def test_scores_are_invariant_to_typography(trained):
    def apply_typography(text):
        return unicodedata.normalize("NFD", text.replace("'", "’").replace(" ", "\u00a0"))

    marked = "l'élève [[a lavé]] la poire."
    expected = compute_scores(trained["paper"], TEXT, exercise(marked))
    assert compute_scores(trained["paper"], apply_typography(TEXT), exercise(apply_typography(marked))) == expected


def test_scores_are_independent_of_batch_and_thread(trained):
    model = trained["paper"].runtime
    texts = [pair["text"] for pair in build_toy_pairs(20, "threads")]
    batched_spans = model.encode_sentences(list(map(build_sentence, texts))).match(VERBS, 0.0)
    with ThreadPoolExecutor(4) as pool:
        unbatched_spans = pool.map(lambda text: model.encode_sentences([build_sentence(text)]).match(VERBS, 0.0), texts)
    assert [
        span._replace(sentence=index) for index, spans in enumerate(unbatched_spans) for span in spans
    ] == batched_spans


@pytest.mark.parametrize("name", ["encoder.onnx", "scorer.onnx", "tokenizer.json"])
@pytest.mark.parametrize("damage", ["missing", "empty", "halved"])
def test_damaged_file_is_named_in_error(trained, tmp_path, name, damage):
    directory = shutil.copytree(trained["paper"].directory, tmp_path / "model")
    data = (directory / name).read_bytes()
    (directory / name).unlink()
    if damage != "missing":
        (directory / name).write_bytes(data[: len(data) // 2] if damage == "halved" else b"")
    with pytest.raises(ModelError, match=name):
        load_gap_model(directory)


def test_incompatible_files_are_rejected(trained, tmp_path):
    directory = shutil.copytree(trained["paper"].directory, tmp_path / "model")
    shutil.copy(directory / "scorer.onnx", directory / "encoder.onnx")
    with pytest.raises(ModelError, match="are incompatible"):
        load_gap_model(directory)


def test_missing_tokenizers_package_names_the_extra(trained, tmp_path):
    (tmp_path / "tokenizers.py").write_text("raise ModuleNotFoundError(name='tokenizers')")
    environment = {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}
    pairs = [{"text": TEXT, "lang": "fr", "exemplar": VERBS}]
    result = run("gf-predict", "--model", trained["paper"].directory, stdin=pairs, env=environment, status=1)
    assert "encoder extra" in result.stderr
    assert run("gf-predict", stdin=pairs, env=environment).records
