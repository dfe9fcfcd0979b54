"""Runs that repeat: a text counts as done only once its output exists."""

import json
import os
import shutil
import subprocess

import pytest
from commands import ROOT, SCRIPTS, exercise, run

STORY = "Le chat dormait pendant que nous mangions. Puis il a sauté sur la table."
ENVIRONMENT = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text(STORY)
    return tmp_path / "in"


def run_nightly(inbox, example="fr/imparfait"):
    command = [ROOT / "examples/cron/nightly.sh", inbox, example, inbox.with_name("out")]
    return subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=False)


def read_sheets(inbox):
    return {path.name: path.read_text() for path in inbox.with_name("out").glob("*.html")}


def test_sheet_is_made_once_and_again_when_missing(inbox):
    assert run_nightly(inbox, "fr/typo").returncode != 0
    assert run_nightly(inbox).returncode == 0
    sheet = inbox.with_name("out") / "a.txt.html"
    sheet.write_text("edited")
    result = run_nightly(inbox)
    assert (result.returncode, result.stderr, sheet.read_text()) == (0, "", "edited")
    sheet.unlink()
    run_nightly(inbox)
    assert "(dormir)" in sheet.read_text()


def test_changed_example_remakes_sheets(inbox, tmp_path):
    example = tmp_path / "example.txt"
    for name, hint in (("imparfait", "(dormir)"), ("passe-compose", "(sauter)")):
        shutil.copy(ROOT / f"gaptools/data/examples/fr/{name}.txt", example)
        run_nightly(inbox, example)
        assert hint in read_sheets(inbox)["a.txt.html"]


def test_failing_text_is_named_and_retried_while_others_are_done(inbox):
    (inbox / "english.txt").write_text("The cat was sleeping while we were eating our dinner.")
    (inbox / "bad.pdf").write_text("x")
    for _ in range(2):
        result = run_nightly(inbox)
        assert result.returncode == 1 and "english.txt" in result.stderr and "bad.pdf" in result.stderr
    pending = run("gf-clean", "--sheets", inbox.with_name("out"), "--depends-on", "fr/imparfait", inbox, status=1)
    assert [record["id"] for record in pending.records] == [str(inbox / "english.txt")]


def test_text_without_match_loses_its_sheet(inbox):
    run_nightly(inbox)
    (inbox / "a.txt").write_text("Le chat dort pendant que nous mangeons.")
    assert run_nightly(inbox).returncode == 0
    assert read_sheets(inbox) == {}


@pytest.mark.parametrize(
    ("text", "status"), [("", 0), (" \n", 0), ("The cat was sleeping while we were eating our dinner.", 1)]
)
def test_empty_or_rejected_text_loses_its_sheet(text, status, inbox):
    (inbox / "b.txt").write_text(STORY)
    run_nightly(inbox)
    (inbox / "a.txt").write_text(text)
    for _ in range(2):
        result = run_nightly(inbox)
        assert (result.returncode, bool(result.stderr)) == (status, bool(status))
        assert list(read_sheets(inbox)) == ["b.txt.html"]
    (inbox / "a.txt").write_text(STORY)
    run_nightly(inbox)
    assert sorted(read_sheets(inbox)) == ["a.txt.html", "b.txt.html"]


def test_failed_run_or_unreadable_text_removes_no_sheet(inbox):
    run_nightly(inbox)
    assert run_nightly(inbox, "fr/typo").returncode != 0
    (inbox / "a.txt").write_bytes(b"\x1f\x8b\x08")
    assert run_nightly(inbox).returncode == 1
    assert list(read_sheets(inbox)) == ["a.txt.html"]


@pytest.mark.parametrize("stages", ["gf-predict -e fr/imparfait --drill", "gf-split | gf-predict -e fr/imparfait"])
def test_deleted_record_loses_its_sheet_and_key_record(stages, inbox):
    (inbox / "a.txt").unlink()
    pipeline = f"gf-clean --sheets out in | {stages} | gf-export --to html --out-dir out --key key.jsonl"
    for ids in ("ab", "b"):
        lines = (json.dumps({"id": record_id, "lang": "fr", "text": "Le chat dormait."}) for record_id in ids)
        (inbox / "texts.jsonl").write_text("\n".join(lines))
        subprocess.run(["bash", "-o", "pipefail", "-c", pipeline], cwd=inbox.parent, env=ENVIRONMENT, check=True)
    assert list(read_sheets(inbox)) == ["b.html"]
    assert len(inbox.with_name("key.jsonl").read_text().splitlines()) == 1


@pytest.mark.parametrize("file_names", [[], ["empty.txt", "photo.jpg"]])
def test_first_run_without_texts_is_silent(file_names, inbox):
    (inbox / "a.txt").unlink()
    for name in file_names:
        (inbox / name).touch()
    result = run_nightly(inbox)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert inbox.with_name("out").is_dir()


def test_empty_input_is_an_error_without_incremental_mode(tmp_path):
    run("gf-export", "--out-dir", tmp_path, stdin=[exercise("Il [[dort]].", id="a")])
    assert "no exercise" in run("gf-export", "--out-dir", tmp_path, stdin="", status=1).stderr


def export_text(directory, marked, *options, source="a"):
    return run("gf-export", "--out-dir", "out", *options, stdin=[exercise(marked, id=str(source))], cwd=directory)


def test_equal_relative_paths_keep_their_own_sheets_and_key_records(tmp_path):
    for unit, answer in (("u1", "dort"), ("u2", "rit"), ("u1", "lit")):
        options = "--relative-to", tmp_path / unit, "--key", "key.jsonl"
        export_text(tmp_path, f"Il [[{answer}]].", *options, source=tmp_path / unit / "t.txt")
    sheets = {path.name: path.read_text().split()[-1] for path in tmp_path.glob("out/*.txt")}
    assert sheets == {"t.txt.txt": "[[lit]].", "t.txt~2.txt": "[[rit]]."}
    key = map(json.loads, (tmp_path / "key.jsonl").read_text().splitlines())
    assert sorted(record["text"] for record in key) == ["Il lit.", "Il rit."]


def test_equal_names_in_different_working_directories_keep_their_own_sheets(tmp_path):
    for unit in ("u1", "u2"):
        (tmp_path / unit).mkdir()
        (tmp_path / unit / "t.txt").touch()
        run("gf-export", "--out-dir", "../out", stdin=[exercise("Il [[dort]].", id="t.txt")], cwd=tmp_path / unit)
    assert len(list(tmp_path.glob("out/*.txt"))) == 2


def test_sheet_keeps_its_name_when_parent_directory_is_moved(tmp_path):
    (tmp_path / "old").mkdir()
    export_text(tmp_path / "old", "Il [[dort]].", source=tmp_path / "old/t.txt")
    directory = (tmp_path / "old").rename(tmp_path / "new")
    export_text(directory, "Il [[rit]].", source=directory / "t.txt")
    assert [path.name for path in directory.glob("out/*.txt")] == ["t.txt.txt"]


@pytest.mark.parametrize("has_index", [True, False])
def test_modified_sheet_is_not_removed(has_index, tmp_path):
    export_text(tmp_path, "Il [[dort]].")
    (tmp_path / "out/a.txt").write_text("edited")
    if not has_index:
        (tmp_path / "out/.gaptools-sheets.json").unlink()
    for _ in range(2):
        records = [{"id": "a", "text": "Il dort.", "gaps": []}]
        result = run("gf-export", "--out-dir", "out", stdin=records, cwd=tmp_path, status=1)
        assert "kept out/a.txt" in result.stderr and (tmp_path / "out/a.txt").read_text() == "edited"


def test_modified_sheet_of_empty_text_is_not_removed(inbox):
    run_nightly(inbox)
    (inbox.with_name("out") / "a.txt.html").write_text("edited")
    (inbox / "a.txt").write_text("")
    assert run_nightly(inbox).returncode == 0
    assert read_sheets(inbox) == {"a.txt.html": "edited"}


def test_modified_sheet_is_copied_before_replacement(tmp_path):
    export_text(tmp_path, "Il [[dort]].")
    for content in ("first", "second"):
        (tmp_path / "out/a.txt").write_text(content)
        assert "a.edited" in export_text(tmp_path, "Il [[rit]].").stderr
    export_text(tmp_path, "Il [[lit]].")
    sheets = {path.name: path.read_text().split()[-1] for path in tmp_path.glob("out/*.txt")}
    assert sheets == {"a.txt": "[[lit]].", "a.edited.txt": "first", "a.edited~2.txt": "second"}


def test_key_and_index_hold_no_absolute_path(tmp_path):
    for answer in ("dort", "rit"):
        path = "/srv/private/a.txt"
        fields = {"id": path, "gaptools_origin": {"path": path}, "example": "/srv/private/example.txt"}
        options = "--to", "html", "--out-dir", "out", "--key", "key.jsonl", "--relative-to", "/srv/private"
        run("gf-export", *options, stdin=[exercise(f"Il [[{answer}]].", **fields)], cwd=tmp_path)
    [line] = (tmp_path / "key.jsonl").read_text().splitlines()
    assert "private" not in line + (tmp_path / "out/.gaptools-sheets.json").read_text()


def test_files_with_equal_ids_keep_their_own_sheets(inbox):
    (inbox / "a.txt").unlink()
    for name, text in (("a", "Le chat dormait."), ("b", "Elle chantait."), ("b", "Elle dansait.")):
        (inbox / f"{name}.jsonl").write_text(json.dumps({"id": 1, "lang": "fr", "text": text}))
        run_nightly(inbox)
    sheets = read_sheets(inbox)
    assert len(sheets) == 2 and "(dormir)" in sheets["1.html"] and "(danser)" in sheets["1~2.html"]


@pytest.mark.parametrize("ids", [("a?", "a:"), ("Lyon", "lyon"), ("a_", "a?"), ("a?", "a_")])
def test_sources_with_one_output_name_keep_their_own_sheets(ids, tmp_path):
    for record_id, answer in zip([*ids, *ids], ("dort", "rit", "lit", "va"), strict=True):
        run("gf-export", "--out-dir", "out", stdin=[exercise(f"Il [[{answer}]].", id=record_id)], cwd=tmp_path)
    assert sorted(path.read_text().split()[-1] for path in tmp_path.glob("out/*.txt")) == ["[[lit]].", "[[va]]."]


def test_key_keeps_records_of_earlier_runs(tmp_path):
    for record_id, answer in (("a", "dort"), ("b", "rit"), ("a", "lit")):
        records = [exercise(f"Il [[{answer}]].", id=record_id)]
        run("gf-export", "--out-dir", "out", "--key", "key.jsonl", stdin=records, cwd=tmp_path)
    key = map(json.loads, (tmp_path / "key.jsonl").read_text().splitlines())
    assert {record["id"]: record["text"] for record in key} == {"a": "Il lit.", "b": "Il rit."}


@pytest.mark.parametrize(
    "rest", ["gf-predict -e fr/typo | gf-export", "(sleep 2; gf-predict -e fr/imparfait) | gf-export -t typo"]
)
def test_state_is_unchanged_when_later_command_is_called_wrongly(rest, inbox):
    subprocess.run(["sh", "-c", f"gf-clean --state state.json in | {rest}"], cwd=inbox.parent, env=ENVIRONMENT)
    assert len(run("gf-clean", "--state", "state.json", "in", cwd=inbox.parent).records) == 1


def test_released_state_file_opens(inbox):
    (inbox / "b.txt").write_text(STORY)
    shutil.copy(ROOT / "tests/released/state.json", inbox.parent)
    assert [record["id"] for record in run("gf-clean", "--state", "state.json", "in", cwd=inbox.parent).records] == [
        "in/b.txt"
    ]


def test_released_text_sheet_opens():
    sheet = (ROOT / "tests/released/sheet.txt").read_text()
    exercise_record, bundle = records = run("gf-clean", stdin=sheet).records
    assert exercise_record["gaps"][0]["alternatives"] == ["sommes allées"] and bundle["target"] == "clé"
    assert run("gf-export", stdin=records).stdout == sheet


def test_names_with_periods_are_read(inbox):
    for name in ("M. Dupont", "M.Dupont", "texte du 3.10", "photo.JPG", "notes.log"):
        (inbox / name).write_text(STORY)
    ids = [record["id"] for record in run("gf-clean", ".", cwd=inbox).records]
    assert ids == ["./M. Dupont", "./M.Dupont", "./a.txt", "./texte du 3.10"]


@pytest.mark.parametrize("repeat_count", [1, 300])
def test_short_record_in_multilingual_file_gets_its_own_language(repeat_count):
    texts = [STORY, STORY, "The cat was sleeping."] * repeat_count + ["Der Hund schlief.", "Il dort."]
    records = run("gf-clean", stdin=[{"text": text} for text in texts]).records
    assert [record["lang"] for record in records[-3:]] == ["en", "de", "fr"]


def test_short_records_in_monolingual_file_keep_its_language():
    texts = [STORY, "Il dort.", "Il mange.", "Marie chante.", "Anna mange.", "Je ris.", "1789"]
    assert {record["lang"] for record in run("gf-clean", stdin=[{"text": text} for text in texts]).records} == {"fr"}


def test_each_json_record_gets_its_own_language():
    texts = [
        STORY,
        STORY,
        "The cat was sleeping.",
        "Die Katze hat geschlafen.",
        "El gato estaba durmiendo.",
        "Il dort.",
    ]
    records = run("gf-clean", stdin=[{"text": text} for text in texts]).records
    assert [record["lang"] for record in records] == ["fr", "fr", "en", "de", "es", "fr"]
