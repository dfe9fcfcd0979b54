"""The Python example in docs/training.md runs as written."""

import re

from commands import ROOT, exercise
from train.toy import build_toy_pairs

from gaptools import api


def test_python_example_trains_model(encoder, tmp_path, monkeypatch, capsys):
    [code] = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/training.md").read_text(), re.MULTILINE | re.DOTALL)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gaptools.training.job.DEFAULT_ENCODER", str(encoder))  # avoids the download
    (tmp_path / "exercises").mkdir()
    for index in range(2):
        (tmp_path / f"exercises/{index}.txt").write_text("Il [[lavait]] la poire.\nElle [[mangeait]] une pomme.\n")
    exec(code, {})
    losses = list(map(float, capsys.readouterr().out.split()))
    assert len(losses) == 5
    assert losses[-1] < losses[0]
    [prediction] = api.predict(build_toy_pairs(1, "test"), exercise("il [[lavait]]."), model="model")
    assert prediction["model"].startswith("paper-")
