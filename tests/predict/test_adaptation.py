"""gf-train without --arch adapts the shipped model."""

import json
from types import SimpleNamespace

import pytest
from commands import answers, exercise, jsonl, run
from train.toy import run_gf_train

from gaptools.models.model_directory import SHIPPED_MODEL_DIRECTORY

SUBJECTS = ["Mon frère", "La voisine", "Le facteur", "Notre chat", "Le maire"]
PREDICATES = ["[[mangeait]] du pain", "[[dormait]] dehors", "[[sortait]] le soir", "était là", "était malade"]
STORY = {"text": "Paul lisait quand sa sœur est arrivée. Il était tard. Demain, ils partiront.", "lang": "fr"}
EXEMPLAR = exercise("Elle [[chantait]] souvent.\nLe train [[partait]] à midi.", lang="fr")
ITALIAN_PAIR = exercise("Maria [[canta]] bene.", lang="it", exemplar=exercise("Paolo [[parla]] molto.", lang="it"))


@pytest.fixture(scope="module")
def adapted(tmp_path_factory):
    """All exercises are on the imparfait, so every negative pair is a false negative. "était" is never a gap."""
    exercises = [
        exercise("\n".join(f"{subject} {predicate}." for predicate in PREDICATES), id=subject, lang="fr")
        for subject in SUBJECTS
    ]
    directory = tmp_path_factory.mktemp("adapted") / "model"
    pairs = run("gf-pairs", "--rounds", 6, "--max-sentences", 1, stdin=exercises[1:]).records
    dev_pairs = [
        *run("gf-pairs", stdin=exercises[:1]).records,
        {"text": "Il pleuvait.", "lang": "fr", "exemplar": EXEMPLAR, "gaps": [], "negative": True},
    ]
    dev_path = directory.parent / "dev.jsonl"
    dev_path.write_bytes(jsonl(dev_pairs))
    epochs = run_gf_train("--out", directory, "--dev", dev_path, stdin=[*pairs, ITALIAN_PAIR]).records
    return SimpleNamespace(directory=directory, epochs=epochs, dev_path=dev_path)


def test_only_matcher_files_change(adapted):
    changed_names = {
        path.name
        for path in SHIPPED_MODEL_DIRECTORY.iterdir()
        if path.read_bytes() != (adapted.directory / path.name).read_bytes()
    }
    assert changed_names == {"gaptools.json", "matcher.onnx", "matcher.safetensors", "screen.onnx"}
    assert json.loads((adapted.directory / "gaptools.json").read_text())["format"] == 1
    assert [epoch["epoch"] for epoch in adapted.epochs] == [1, 2, 3, 4]
    assert adapted.epochs[-1]["loss"] < adapted.epochs[0]["loss"]


def test_adaptation_changes_prediction(adapted):
    """The score of "était" falls, but the distillation loss keeps it above the default threshold."""
    before, after = (
        run("gf-predict", "--threshold", 0.96, *model_options, stdin=[STORY | {"exemplar": EXEMPLAR}]).records[0]
        for model_options in ([], ["--model", adapted.directory])
    )
    assert (answers(before), answers(after)) == (["lisait", "était"], ["lisait"])


def test_false_negatives_do_not_degrade_any_topic(adapted):
    examples = ["-e", "fr/imparfait", "-e", "fr/passe-compose", "-e", "fr/futur-simple"]
    imparfait, *others = run("gf-predict", "--model", adapted.directory, "--each", *examples, stdin=[STORY]).records
    assert (imparfait["gaps"][0]["answer"], imparfait["gaps"][0]["hint"]) == ("lisait", "lire")
    assert list(map(answers, others)) == [["est arrivée"], ["partiront"]]


def test_dev_scores_cover_all_pairs_and_equal_gf_score(adapted):
    predictions = run("gf-predict", "--model", adapted.directory, adapted.dev_path).records
    assert answers(predictions[-1]) == ["pleuvait"]  # a false positive on the negative pair
    [report] = run("gf-score", stdin=predictions).records
    dev_scores = json.loads((adapted.directory / "training.json").read_text())["kept"]["dev"]
    assert dev_scores == pytest.approx({name: report[name] for name in dev_scores}, abs=0.1)
    assert dev_scores["precision"] < 100


def test_added_language_gets_gaps_but_no_hints(adapted):
    [record] = run("gf-predict", "--model", adapted.directory, stdin=[ITALIAN_PAIR]).records
    assert [(gap["answer"], gap.get("hint")) for gap in record["gaps"]] == [("canta", None)]
