"""The script that rebuilds the paper's tables, at toy size."""

import json
import os
import subprocess
import sys

import pytest
from commands import ROOT, SCRIPTS, exercise, jsonl
from train.toy import build_toy_pairs


@pytest.mark.slow
def test_each_architecture_is_scored_over_seeds_on_the_same_pairs(encoder, tmp_path):
    sentence = exercise("il [[lavait]] la poire.", lang="fr")
    typed = sentence | {"gaps": [gap | {"type": "IM"} for gap in sentence["gaps"]]}
    (tmp_path / "fr_halves.jsonl").write_bytes(jsonl(build_toy_pairs(12, "halves")))
    (tmp_path / "fr_tenses.jsonl").write_bytes(jsonl([typed] * 10))
    (tmp_path / "fr_tense_exemplars.jsonl").write_bytes(jsonl([sentence | {"type": "IM"}]))
    options = ["--exercises", "8", "--epochs", "1", "--seeds", "2", "--rate", "0.001"]
    options += ["--arch", "baseline", "--arch", "paper"]  # the matcher uses the same code, and is the slowest to export
    tables = subprocess.check_output(
        [sys.executable, "-m", "examples.paper.tables", tmp_path, encoder, tmp_path / "out", *options],
        cwd=ROOT,
        env=os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"},
        text=True,
    )
    assert "| Tense | `baseline` | `paper` | Gold gaps |" in tables
    runs = [json.loads(path.read_bytes()) for path in tmp_path.glob("out/*/training.json")]
    assert sorted((run["arch"], run["seed"]) for run in runs) == [
        (arch, seed) for arch in ("baseline", "paper") for seed in (0, 1)
    ]
    assert len({(run["training_pairs"], run["starting_model"], run["epochs"]) for run in runs}) == 1
    assert len(json.loads((tmp_path / "out/paper-halves.json").read_bytes())["runs"]) == 2
