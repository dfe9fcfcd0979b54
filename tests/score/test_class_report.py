"""The report that a teacher reads, and the markbook."""

import csv
import io
import os

import pytest
from commands import exercise, jsonl, run

from gaptools.grading.grader import grade_answers

KEY = exercise("Hier, il [[a plu]]. Nous [[lisions]] un roman. Tu [[dormais]].", id="a", lang="fr")
for gap, topic in zip(KEY["gaps"], ["passé composé", "imparfait", "imparfait"], strict=True):
    gap["topic"] = topic
TABLE = """learner,group,1,2,3
Zoé,5A,a plu,lisons,dormais
Luc,5A,a plu,lisons,dors
Ana,5B,a plu,lisions,dormais
Éva,5B,x,,
"""


def grade_table(table):
    return grade_answers([KEY], io.BytesIO(table.encode()))


def test_report_has_totals_by_learner_and_topic():
    [report] = run("gf-score", stdin=grade_table(TABLE)).records
    assert report["topics"] == {
        "imparfait": {"points": 3, "of": 8, "success": 0.375},
        "passé composé": {"points": 3, "of": 4, "success": 0.75},
    }
    assert report["learners"][0]["by_topic"]["imparfait"] == {"points": 1, "of": 2, "success": 0.5}


def test_table_lists_worst_gaps_first_with_their_sentences():
    table = "learner,1,2,3\nZoé,a plu,lisons,dormais\nLuc,a plu,lisons,dors\n"
    lines = [
        " ".join(line.split()) for line in run("gf-score", "--table", stdin=grade_table(table)).stdout.splitlines()
    ]
    assert "Zoé 2/3 0.67 1/2 1/1" in lines and "imparfait 1/4 0.25" in lines
    first_row = lines.index("Gap Sentence Expected Common errors Success") + 2
    assert lines[first_row : first_row + 3] == [
        "2 Nous ___ un roman. lisions lisons (2) 0.00",
        "3 Tu ___. dormais dors (1) 0.50",
        "1 a plu 1.00",
    ]


def test_csv_suffix_writes_markbook_and_replaces_only_a_markbook(tmp_path):
    for _ in range(2):
        run("gf-score", "-o", tmp_path / "marks.csv", stdin=grade_table(TABLE))
    assert (tmp_path / "marks.csv").read_text("utf-8").splitlines()[:2] == [
        "\ufefflearner,group,points,of,percent,imparfait points,imparfait of,passé composé points,passé composé of",
        "Zoé,5A,2,3,67,1,2,1,1",
    ]
    (tmp_path / "answers.csv").write_text(TABLE)
    run("gf-score", "-o", tmp_path / "answers.csv", stdin=grade_table(TABLE), status=2)
    assert (tmp_path / "answers.csv").read_text() == TABLE


@pytest.mark.parametrize("arguments", [["-o", "a.xlsx"], ["--table", "-o", "a.csv"], ["--csv", "-o", "a.json"]])
def test_output_suffix_of_another_format_is_rejected(tmp_path, arguments):
    run("gf-score", *arguments, stdin=grade_table(TABLE), cwd=tmp_path, status=2)
    assert not list(tmp_path.iterdir())


def test_markbook_is_only_for_graded_answers():
    assert "graded answers" in run("gf-score", "--csv", stdin=[KEY], status=2).stderr


@pytest.mark.parametrize("delimiter", [",", ";"])
def test_markbook_has_no_formula(delimiter):
    names = ["=1+1", "+1", "-1", "@A1", "\t=2", "Zoé;=3", 'Luc;"=4"']
    graded = grade_answers([KEY], [{"learner": name, "group": "=5", "gap": 1} for name in names], on_warning=print)
    rows = list(csv.reader(io.StringIO(run("gf-score", "--csv", stdin=graded).stdout), delimiter=delimiter))
    assert len(rows) == len(names) + 1
    assert not [cell for row in rows for cell in row if cell.strip().startswith(("=", "+", "-", "@"))]


def test_only_significance_tests_and_plots_need_study_extra(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules.update(scipy=None, matplotlib=None)\n")
    env = {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])}
    one_group, two_groups = grade_table(TABLE.replace("5B", "5A")), grade_table(TABLE)
    assert run("gf-score", "--table", stdin=one_group, env=env).stderr == ""
    assert run("gf-score", "--field", "f1", stdin=[KEY | {"gold": KEY["gaps"]}], env=env).records == [100]
    result = run("gf-score", stdin=two_groups, env=env)
    assert ".[study]" in result.stderr and ".[study]" in result.records[0]["untested"]
    assert len(result.records[0]["learners"]) == 4
    assert ".[study]" in run("gf-score", "--plot", tmp_path / "figures", stdin=one_group, env=env, status=1).stderr


def test_table_does_not_replace_source_text(tmp_path):
    (tmp_path / "story.txt").write_text("Il [[dormait]].")
    records = run("gf-clean", "story.txt", cwd=tmp_path).data
    run("gf-score", "--table", "-o", "story.txt", stdin=records, cwd=tmp_path, status=2)
    assert (tmp_path / "story.txt").read_text() == "Il [[dormait]]."


def test_report_does_not_replace_key(tmp_path):
    (tmp_path / "key.jsonl").write_bytes(jsonl([KEY]))
    run("gf-score", "-o", tmp_path / "key.jsonl", stdin=grade_table(TABLE), status=2)
    assert (tmp_path / "key.jsonl").read_bytes() == jsonl([KEY])
