import shutil
import subprocess
import sys

import pytest
from commands import ROOT, answers, exercise, jsonl, run

from gaptools import api
from gaptools.models.model_directory import SHIPPED_MODEL_DIRECTORY

TEXT = {"id": "t", "text": "Il dormait, et le chat a miaulé."}


def test_gaps_move_to_gold_once_and_other_fields_pass():
    marked = exercise("Il dormait, et le chat [[a miaulé]].", level="B1", instruction="Au passé composé.")
    first = run("gf-predict", "-e", "fr/imparfait", stdin=[marked, {**TEXT, "gaps": []}, TEXT])
    assert [record.get("gold") for record in first.records] == [marked["gaps"], [], None]
    assert first.records[0]["level"] == "B1"
    assert "imparfait" in first.records[0]["instruction"]
    second = run("gf-predict", "-e", "fr/passe-compose", stdin=first.data).records
    assert [record.get("gold") for record in second] == [marked["gaps"], [], None]
    assert answers(second[0]) == ["a miaulé"]


def test_threshold_filters_gaps():
    story = run("gf-clean", ROOT / "examples/texts/le-dernier-train.txt").data
    [low], [high] = (run("gf-predict", "-e", "fr/present", "--threshold", t, stdin=story).records for t in (0, 0.9))
    assert min(gap["score"] for gap in low["gaps"]) < 0.5 < 0.9 <= min(gap["score"] for gap in high["gaps"])


def test_worksheet_example_does_not_import_torch():
    script = "import sys, atexit; from gaptools.cli.predict import main\n"
    script += "atexit.register(lambda: print('torch' in sys.modules)); main()"
    call = [sys.executable, "-c", script, "-e", ROOT / "examples/imparfait.txt"]
    line, imported = subprocess.run(call, input=jsonl([TEXT]), capture_output=True, check=True).stdout.splitlines()
    assert b'"answer":"dormait"' in line
    assert imported == b"False"


def test_gaps_on_endings_are_widened(tmp_path):
    (tmp_path / "endings.txt").write_text(
        "Je parl[[ais]] vite.\nNous finiss[[ions]] tard.\nIls pren[[aient]] le bus.\n"
    )
    result = run("gf-predict", "-e", tmp_path / "endings.txt", stdin=[TEXT])
    assert answers(result.records[0]) == ["dormait"]
    assert '"ais" to "parlais"' in result.stderr


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (TEXT, "has no exemplar"),
        ({**TEXT, "exemplar": {"text": "Il lisait."}}, "has no gaps"),
        ({**TEXT, "lang": "it", "exemplar": exercise("Il [[lisait]].")}, "trained for fr, en, de, es"),
        ({**TEXT, "lang": "en", "exemplar": exercise("Il [[lisait]].", lang="fr")}, 'the exemplar is in "fr"'),
        ({**TEXT, "kind": "bundle"}, "is a bundle"),
    ],
)
def test_a_record_that_cannot_be_gapped_is_named(record, cause):
    result = run("gf-predict", stdin=[record, {**TEXT, "exemplar": exercise("Il [[lisait]].")}], status=1)
    assert "line 1" in result.stderr
    assert cause in result.stderr
    assert len(result.records) == 1


def test_invalid_example_is_refused(tmp_path):
    (tmp_path / "plain.txt").write_text("Il lisait un livre dans le jardin.\n")
    assert "plain.txt has no gaps" in run("gf-predict", "-e", tmp_path / "plain.txt", stdin=[TEXT], status=1).stderr
    assert "did you mean fr/imparfait?" in run("gf-predict", "-e", "fr/imparfai", stdin=[TEXT], status=2).stderr
    assert "only one" in run("gf-predict", "-e", "fr/imparfait", "--c-test", stdin=[TEXT], status=2).stderr


@pytest.mark.parametrize(
    "file", sorted(path.name for path in SHIPPED_MODEL_DIRECTORY.iterdir() if path.suffix != ".safetensors")
)
def test_a_damaged_model_is_named(tmp_path, file):
    directory = shutil.copytree(SHIPPED_MODEL_DIRECTORY, tmp_path / "model")
    (directory / file).write_bytes((directory / file).read_bytes()[:40])
    result = run("gf-predict", "-e", "fr/imparfait", "--model", directory, stdin=[TEXT], status=1)
    assert file in result.stderr
    assert result.data == b""


def test_a_missing_or_newer_model_is_named(tmp_path):
    assert "cannot load" in run("gf-predict", "--model", tmp_path / "none", stdin=[TEXT], status=1).stderr
    (tmp_path / "gaptools.json").write_text('{"format": 99}')
    assert "upgrade gaptools" in run("gf-predict", "--model", tmp_path, stdin=[TEXT], status=1).stderr


def test_every_listed_example_has_an_instruction_and_finds_its_own_gaps():
    names = [line.split()[0] for line in run("gf-predict", "--list-examples").stdout.splitlines()]
    counts = {lang: sum(name.startswith(lang) for name in names) for lang in ("fr", "en", "de", "es")}
    assert counts["fr"] >= 25
    assert min(counts.values()) >= 10
    for name in names:
        [example] = api.read(ROOT / "gaptools/data/examples" / f"{name}.txt")
        notes = []
        [predicted] = api.predict([example], name, notify=notes.append)
        assert notes == [], name
        assert predicted["instruction"], name
        assert api.score_spans([predicted]).micro.f1 >= 60, name


def test_api_output_equals_command_output():
    assert list(api.predict([TEXT], "fr/imparfait")) == run("gf-predict", "-e", "fr/imparfait", stdin=[TEXT]).records
    [record] = api.predict([TEXT], api.exercise("Il [[a lu]].\nNous [[sommes partis]]."), hints=False)
    assert (answers(record), TEXT.keys()) == (["a miaulé"], {"id", "text"})
    with pytest.raises(api.GapToolsError, match="text"):
        list(api.predict([{"txt": "Il dormait."}], "fr/imparfait"))
