import pytest
from commands import jsonl, run

# For each learner, how many of four bundles they solve with one sentence and with two.
SOLVED = {"maximize": [(0, 4), (1, 3), (2, 4)], "minimize": [(0, 0), (1, 1), (2, 2)]}


def make_graded_answer(learner, exercise, correct, **fields):
    answer = {"answer": "a" if correct else "b", "correct": correct, "error": None if correct else "wrong"}
    return {"kind": "graded", "learner": learner, "exercise": exercise, "expected": "a", **answer, **fields}


STUDY = [
    make_graded_answer(
        f"{strategy}{n}", f"{strategy}/{item}", item < solved, shown=shown, strategy=strategy, proficiency=10 * n
    )
    for strategy, learners in SOLVED.items()
    for n, counts in enumerate(learners)
    for item in range(4)
    for shown, solved in enumerate(counts, 1)
]
DROPOUT = make_graded_answer("dropout", "maximize/0", True, shown=1, strategy="maximize")


def test_analysis_by_size_excludes_incomplete_learners():
    result = run("gf-score", stdin=[DROPOUT, *STUDY])
    [report] = result.records
    assert (report["complete"], report["incomplete"]) == (6, 1) and "left out 1 of 7" in result.stderr
    assert [(row["learner"], row["unanswered"]) for row in report["left_out"]] == [("dropout", 7)]
    one, two = report["sizes"]
    assert (one["success"], one["anova"]["p"]) == (0.25, pytest.approx(1))
    assert {name: each["success"] for name, each in two["conditions"].items()} == {"maximize": 0.9167, "minimize": 0.25}
    assert two["anova"] == {"f": 16, "df": [1, 4], "p": pytest.approx(0.01613, abs=1e-5)}
    assert [report["learners"][1][field] for field in ("points", "of", "by_size")] == [3, 4, {"1": 0.25, "2": 0.75}]
    assert report["items"][0] == {
        **{"condition": "maximize", "exercise": "maximize/0", "shown": 1},
        **{"expected": "a", "success": 0.6667, "common_errors": {"b": 1}},
    }
    assert {name: each["r"] for name, each in report["proficiency"].items()} == {"maximize": 0, "minimize": 1}


def test_proficiency_from_graded_test_appears_in_tables_and_figures(tmp_path):
    test = [make_graded_answer(f"minimize{n}", "c-test", gap > n, gap=gap) for n in range(3) for gap in (1, 2)]
    (tmp_path / "c-test.jsonl").write_bytes(jsonl(test))
    arguments = ["--proficiency", "c-test.jsonl", "--table", "--plot", "figures", "--plot-format", "svg"]
    rows = [line.split() for line in run("gf-score", *arguments, stdin=STUDY, cwd=tmp_path).stdout.splitlines()]
    assert ["maximize", "3", "0.25", "0.92"] in rows and ["2", "1,", "4", "16.00", "0.016"] in rows
    assert ["minimize", "3", "-1.00", "<0.001"] in rows
    figures = {path.name: path.read_text() for path in (tmp_path / "figures").iterdir()}
    assert sorted(figures) == ["conditions.svg", "items.svg", "proficiency.svg"]
    assert "minimize (r = -1.00)" in figures["proficiency.svg"]


def test_group_on_one_row_applies_to_all_rows(tmp_path):
    rows = [
        make_graded_answer("Zoé", "$x_$", True, gap=1, group="$5_$"),
        make_graded_answer("Zoé", "$x_$", False, gap=2),
    ]
    [report] = run("gf-score", "--plot", tmp_path, stdin=rows).records
    assert report["learners"] == [{"learner": "Zoé", "condition": "$5_$", "points": 1, "of": 2, "success": 0.5}]
    assert report["errors"] == {"wrong": 1} and "untested" in report
    assert sorted(path.name for path in tmp_path.iterdir()) == ["conditions.png", "items.png"]


def test_duplicate_answer_is_reported_and_ignored():
    result = run(
        "gf-score",
        stdin=[make_graded_answer("1", "x", False, gap=1), make_graded_answer("1", "x", True, gap=1)],
        status=1,
    )
    assert "line 2" in result.stderr and result.records[0]["success"] == 0


def test_conditions_that_share_a_learner_are_not_tested_as_independent():
    shared = [{**answer, "learner": answer["learner"][-1]} for answer in STUDY]
    assert "more than one condition" in run("gf-score", stdin=shared).records[0]["untested"]
