import json
import os
import re
import subprocess

from commands import ROOT, SCRIPTS


def write_unigram_model(path):
    words = sorted(set(re.findall(r"\w+", (ROOT / "examples/study/sentences.txt").read_text().lower())))
    entries = "".join(f"-3 {word}\n" for word in ["<s>", "</s>", "<unk>", *words])
    path.write_text(f"\\data\\\nngram 1={len(words) + 3}\n\n\\1-grams:\n{entries}\n\\end\\\n")


def test_study_example_runs_and_its_handouts_have_no_answers(tmp_path):
    write_unigram_model(tmp_path / "words.arpa")
    process = subprocess.run(
        [ROOT / "examples/study/run.sh", tmp_path, "--lm", tmp_path / "words.arpa"],
        env=os.environ | {"PATH": f"{SCRIPTS}:{os.environ['PATH']}", "GAPTOOLS_CACHE": str(tmp_path / "cache")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert process.returncode == 0, process.stderr
    assert process.stdout.startswith("SIMULATED") and "Complete learners: 75. Left out: 9." in process.stdout
    assert len(list((tmp_path / "simulated-figures").iterdir())) == 3
    handouts = list((tmp_path / "handouts").iterdir())
    assert len(handouts) == 4
    for handout in handouts:
        page = handout.read_text()
        data = json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', page, re.DOTALL)[1])
        assert 'id="check"' not in page
        assert not any(any(exercise.get("answers") or ()) for exercise in data["exercises"])
