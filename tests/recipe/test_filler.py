"""`python -m recipe.filler` from running text to a model directory, at toy size."""

import bz2
import json
import subprocess
import sys
from itertools import product

from commands import ROOT

from gaptools.fillers.model import FillerModel, FillerQuery

ANIMALS = ["cat", "dog", "bird", "horse", "mouse", "rabbit"]
EVALUATION_SENTENCE = "The zebra sleeps in the garden."


def test_recipe_builds_model_without_evaluation_sentences(tmp_path):
    lines = [
        f"The {animal} {verb} {preposition} the {noun}."
        for animal, (verb, preposition), noun in product(
            ANIMALS, [("sleeps", "in"), ("looks", "at")], ["garden", "kitchen", "house"]
        )
    ]
    for name in ("text", "eval"):
        (tmp_path / name).mkdir()
    (tmp_path / "text/en_toy.txt.bz2").write_bytes(bz2.compress("\n".join([*lines, EVALUATION_SENTENCE] * 30).encode()))
    (tmp_path / "eval/toy.jsonl").write_text(json.dumps({"text": EVALUATION_SENTENCE}))
    sizes = ["--vocabulary-size", "13", "--tower-size", "16", "--tower-layer-count", "1", "--head-size", "16"]
    command = [sys.executable, "-m", "recipe.filler", tmp_path, tmp_path / "work", tmp_path / "out", "--lang", "en"]
    subprocess.run([*command, "--minutes", "0.1", *sizes], cwd=ROOT, check=True)

    model = FillerModel(tmp_path / "out/en", "en")
    assert len(model.words) == 13
    assert b"zebra" not in (tmp_path / "work/en.npz").read_bytes()
    [scores] = model.score_spans("The cat looks at the house.", [FillerQuery(14, 16, ["at", "garden"])])
    assert scores.fillers[0] > scores.fillers[1]
