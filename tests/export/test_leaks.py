"""What a learner must not find in a sheet, and what a failed export must not change."""

import io
import json
import subprocess
import zipfile

import pytest
from commands import SCRIPTS, exercise, jsonl, run

BUNDLE = exercise(
    "Le [[jardin]] est grand.\nIl bêche son [[jardin]].", id="jardin-maximize-1", kind="bundle", target="jardin"
)


def export_content(records, *options):
    data = run("gf-export", *options, stdin=records).data
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


@pytest.mark.parametrize("format_name", ["html", "docx", "moodle", "h5p", "anki", "qti"])
def test_sheet_holds_no_directory_of_teacher(format_name):
    ids = ["/srv/private/a.txt", "../private/b.txt#2", "C:\\private\\c.txt", "d.txt@/srv/private/example.txt"]
    records = [exercise("Il [[dort]].", id=record_id) for record_id in ids]
    records[-1]["source"] = {"id": "d.txt"}
    assert b"private" not in export_content(records, "--to", format_name)


@pytest.mark.parametrize("format_name", ["html", "docx"])
def test_hide_answers_leaves_no_answer(format_name):
    one_word_bank = exercise("Il [[dormait]] [[parmi]] nous.", id="a")
    one_word_bank["gaps"][0]["hint"] = "dormir"
    content = export_content([BUNDLE, one_word_bank], "--to", format_name, "--hide-answers")
    assert b"dormir" in content and not any(word in content for word in (b"jardin", b"parmi", b"dormait"))


def test_hide_answers_keeps_word_out_of_file_name(tmp_path):
    run("gf-export", "--to", "html", "--hide-answers", "--out-dir", tmp_path, stdin=[BUNDLE])
    [path] = tmp_path.glob("*.html")
    assert "jardin" not in path.name


def test_key_digest_follows_gaps_and_records_ignore_case(tmp_path):
    def export_key(marked, *options):
        run("gf-export", "--to", "html", "--key", tmp_path / "key", *options, stdin=[exercise(marked, id="a")])
        return json.loads((tmp_path / "key").read_bytes())

    first, second = export_key("Il [[dort]] ici."), export_key("Il dort [[ici]].", "--ignore-case")
    assert first["sheet"] != second["sheet"] and "ignore_case" not in first and second["ignore_case"]


@pytest.mark.parametrize("target", [["-o", "sheet.txt"], ["--out-dir", "."]])
def test_full_disk_changes_neither_sheet_nor_key(target, tmp_path):
    """The file size limit admits the sheet, but not the key, which has the long field."""
    command = ["sh", "-c", 'ulimit -f 2; exec "$@"', "-", SCRIPTS / "gf-export", *target, "--key", "key.jsonl"]
    subprocess.run(command, input=jsonl([exercise("Il [[dort]].", id="sheet")]), cwd=tmp_path, check=True)
    files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    new_records = jsonl([exercise("Il [[rit]].", id="sheet", note="x" * 3000)])
    assert subprocess.run(command, input=new_records, cwd=tmp_path, capture_output=True).returncode == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_key_holds_no_absolute_path(tmp_path):
    source = {"id": "/home/teacher/private/story.txt", "offset": 0}
    record = exercise("Il [[dort]] ici.", id="story", lang="fr", source=source, example="/home/teacher/private/ex.txt")
    run("gf-export", "--no-regroup", "-o", tmp_path / "sheet.html", "--key", tmp_path / "key.jsonl", stdin=[record])
    key = (tmp_path / "key.jsonl").read_text()
    assert "story.txt" in key
    assert "private" not in key
