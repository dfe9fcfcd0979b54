"""Format-independent behavior of gf-export."""

import io
import json
import os
import pty
import re
import subprocess
import zipfile

import pytest
from commands import SCRIPTS, answers, exercise, jsonl, run
from export import samples

FORMATS = ["text", "html", "docx", "moodle", "h5p", "anki", "qti"]
ARCHIVES = ["docx", "h5p", "anki", "qti"]


def export_key(records, *options):
    """Export `records` and return the key's records."""
    return run("gf-export", "-o", os.devnull, "--key", "-", *options, stdin=records).records


def run_in_terminal(records, *options, env=None):
    primary_fd, secondary_fd = pty.openpty()
    inherited = {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}
    process = subprocess.run(
        [SCRIPTS / "gf-export", *options],
        input=jsonl(records),
        stdout=secondary_fd,
        stderr=subprocess.PIPE,
        env={**inherited, "TERM": "xterm", "COLUMNS": "100", "LANG": "C.UTF-8", **(env or {})},
        check=False,
    )
    os.write(secondary_fd, b"\n")
    output = os.read(primary_fd, 2**16).decode()
    os.close(primary_fd)
    os.close(secondary_fd)
    return process, output


def test_default_format_is_text():
    assert "Nous [[sommes partis|sommes parties::partir]] tôt." in run("gf-export", stdin=[samples.make_story()]).stdout


def test_text_round_trips(tmp_path):
    records = [samples.make_story(), samples.make_bundle(), *samples.generate_reserved_character_exercises(200, seed=1)]
    run("gf-export", "-o", tmp_path / "sheet.txt", stdin=records)
    parsed_records = run("gf-clean", tmp_path / "sheet.txt").records
    assert [{name: new[name] for name in old} for new, old in zip(parsed_records, records, strict=True)] == records
    assert run("gf-export", stdin=parsed_records).data == (tmp_path / "sheet.txt").read_bytes()


def test_extension_selects_format(tmp_path):
    run("gf-export", "-o", tmp_path / "Sheet.HTM", stdin=[samples.make_story()])
    assert (tmp_path / "Sheet.HTM").read_bytes().startswith(b"<!DOCTYPE html>")


def test_regroup_keeps_sentences_without_gaps():
    story = exercise("Il [[dort]]. Tout est calme. Elle [[lit]] !\n\nLe chat [[sort]].", id="nuit.txt", lang="fr")
    drill = exercise("1. Je [[suis]] là.\n2. Tu [[es]] là.", id="drill.txt", lang="fr")
    first, second = export_key(run("gf-split", stdin=[story, drill]).data)
    assert (first["id"], first["text"]) == ("nuit.txt", "Il dort. Tout est calme. Elle lit !\nLe chat sort.")
    assert [first["text"][gap["start"] : gap["end"]] for gap in first["gaps"]] == ["dort", "lit", "sort"]
    assert (second["text"], second["gaps"]) == (drill["text"], drill["gaps"])


def test_regroup_uses_starts_line():
    parts = [
        exercise("Il [[dort]].", source={"id": "a", "offset": 9 * number, "starts_line": starts_line})
        for number, starts_line in enumerate([True, True, False])
    ]
    assert export_key(parts)[0]["text"] == "Il dort.\nIl dort. Il dort."


def test_regroup_flags_override_default():
    record = exercise("Il [[dort]] ici. Elle [[lit]] là. " * 3, id="a.txt")
    passages, sentences = run("gf-split", "--words", 6, stdin=[record]).data, run("gf-split", stdin=[record]).data
    assert len(export_key(passages)) == 3
    assert len(export_key(passages, "--regroup")) == 1
    assert len(export_key(sentences, "--no-regroup")) == 6


def test_interleaved_versions_regroup_separately():
    marked = [("[[Il]] dort.", 0), ("Il [[dort]].", 0), ("[[Elle]] lit.", 9), ("Elle [[lit]].", 9)]
    actual = export_key([exercise(text, source={"id": "a.txt", "offset": offset}) for text, offset in marked])
    assert {record["id"]: answers(record) for record in actual} == {"a.txt": ["Il", "Elle"], "a.txt~2": ["dort", "lit"]}


def test_bundles_of_one_source_are_never_joined():
    assert len(export_key([samples.make_bundle() | {"source": {"id": "base.txt"}}] * 2, "--regroup")) == 2


def test_exercise_ids_are_unique():
    records = [exercise("[[a]]", id=name) for name in ("x", "x~2", "x", "x")] + [exercise("[[b]]")] * 2
    assert len({record["id"] for record in export_key(records)}) == 6


def test_records_without_gaps_are_counted():
    result = run("gf-export", stdin=[{"text": "Rien."}, samples.make_story(), {"text": "Non.", "gaps": []}])
    assert "skipped 2 records with no gap" in result.stderr
    assert "Rien" not in result.stdout


def test_overlapping_typed_gaps_are_counted():
    gaps = [{"start": 3, "end": 10, "type": "tense"}, {"start": 5, "end": 10, "type": "participle"}]
    result = run("gf-export", stdin=[{"text": "Il a dormi.", "gaps": gaps}])
    assert "Il [[a dormi]]." in result.stdout
    assert "left out 1 gap that overlapped" in result.stderr


@pytest.mark.parametrize("to", FORMATS)
def test_input_without_exercise_writes_nothing(to, tmp_path):
    sheet = tmp_path / "sheet"
    sheet.write_text("previous content")
    result = run("gf-export", "--to", to, "-o", sheet, "--key", tmp_path / "key", stdin=[{"text": "Rien."}], status=1)
    assert "nothing was written" in result.stderr
    assert (list(tmp_path.iterdir()), sheet.read_text()) == ([sheet], "previous content")


def test_failed_sheet_writes_no_key(tmp_path):
    run(
        "gf-export", "-o", tmp_path / "no/sheet.html", "--key", tmp_path / "key", stdin=[samples.make_story()], status=1
    )
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (exercise("Bon…\x10 il [[part]]."), "U+0010"),
        (samples.with_fields(exercise("Il [[part]]."), {"hint": "a\0"}), "U+0000"),
        (exercise("Il[[ ]]part."), "only spaces"),
        (exercise("[[a]] b", kind="bundle"), '"target"'),
        (exercise("[[a]] [[a]]\nb", kind="bundle", target="a"), "one gap in each"),
    ],
)
def test_invalid_exercise_is_reported_and_skipped(record, cause):
    result = run("gf-export", "--to", "moodle", stdin=[record, samples.make_story()], status=1)
    assert cause in result.stderr
    assert result.stdout.count('type="cloze"') == 1


@pytest.mark.parametrize(
    "options",
    [
        ["-o", "a", "--out-dir", "b"],
        ["-o", "a", "--key", "./a"],
        ["--key", "-"],
        ["-o", "sheet.pdf"],
        ["-o", "sheet.odt"],
        ["-o", "sheet.jsonl"],
        ["--to", "html", "-o", "sheet.html.gz"],
        ["--to", "moodle", "--hide-answers"],
        ["--h5p-version", "new"],
        ["--title", "a\x10"],
    ],
)
def test_usage_error_writes_nothing(options, tmp_path):
    run("gf-export", *options, stdin=[samples.make_story()], status=2, cwd=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("to", ARCHIVES)
def test_archives_follow_source_date_epoch(to):
    records = [samples.make_story(), samples.make_pronouns(), samples.make_bundle()]
    first, second = (
        run("gf-export", "--to", to, stdin=records, env={"SOURCE_DATE_EPOCH": "1700000000", **env}).data
        for env in ({"PYTHONHASHSEED": "1", "TZ": "UTC"}, {"PYTHONHASHSEED": "2", "TZ": "JST-9"})
    )
    assert first == second
    assert {entry.date_time for entry in zipfile.ZipFile(io.BytesIO(first)).infolist()} == {(2023, 11, 14, 22, 13, 20)}


@pytest.mark.parametrize("to", ARCHIVES)
def test_binary_format_rejects_terminal(to):
    process, output = run_in_terminal([samples.make_story()], "--to", to)
    assert (process.returncode, output.strip()) == (2, "")
    assert b"add -o sheet." in process.stderr


def test_terminal_shows_colored_preview():
    _, output = run_in_terminal([samples.make_story(), exercise("[bold]\x1b[2J [[x]]")])
    assert "\x1b[1;32msommes partis" in output
    assert "Ma sœur [2\xa0s’est levée] (se lever)" in re.sub(r"\x1b\[[\d;]*m", "", output)
    assert "[bold]\ufffd[2J" in output


def test_preview_respects_no_color():
    _, output = run_in_terminal([samples.make_story()], env={"NO_COLOR": "1"})
    assert "sommes partis" in output
    assert not re.search(r"\x1b\[[\d;]*3\dm", output)


@pytest.mark.parametrize("option", ["-o", "--key"])
def test_input_is_not_overwritten(option, tmp_path):
    (tmp_path / "gaps.jsonl").write_bytes(jsonl([samples.make_story()]))
    result = run("gf-export", "gaps.jsonl", "--to", "html", option, "./gaps.jsonl", cwd=tmp_path, status=2)
    assert "is an input" in result.stderr


def test_key_keeps_unknown_fields(tmp_path):
    record = samples.make_story() | {"level": "A2"}
    run("gf-export", "--to", "html", "--key", tmp_path / "key.jsonl", stdin=[record])
    assert json.loads((tmp_path / "key.jsonl").read_bytes()).items() > record.items()


def test_preview_shows_choices_and_rivals():
    record = samples.with_fields(samples.make_choice_exercise(), {}, {"rivals": ["eine", "diese"]})
    output = re.sub(r"\x1b\[[\d;]*m", "", run_in_terminal([record])[1])
    assert "(das) [den / dem / das] Haus" in output
    assert "2 die. Passt vielleicht auch: eine · diese" in output
