"""Grading and scoring from Python."""

import io
from copy import deepcopy

import pytest
from commands import exercise, jsonl, run

from gaptools.errors import GapToolsError
from gaptools.grading.grader import GradeOptions, grade_answers
from gaptools.reports.build import ScoreOptions, build_report
from gaptools.scoring.spans import score_spans

KEY = [exercise("Il [[dormait]]. Elle [[rêvait]].", id="a")]
ANSWERS = [{"learner": 7, "gap": "1", "answer": "dormait"}, {"learner": 7, "gap": 2, "answer": "revait"}]
INVALID_RECORDS = [
    {},
    "text",
    None,
    {"gold": [{}]},
    {"gold": 3},
    {"gold": ["a"]},
    {"gold": [], "gaps": [{"start": 1}]},
    {"gold": [{"start": "0", "end": [1]}]},
    {"gold": [], "exemplar": "a"},
    {"gold": [], "type": ["a"]},
]


def test_paths_streams_and_records_give_the_commands_results(tmp_path):
    (tmp_path / "key.jsonl").write_bytes(jsonl(KEY))
    expected = run("gf-grade", "--ignore-accents", tmp_path / "key.jsonl", stdin=ANSWERS).records
    options, answers = GradeOptions(ignore_accents=True), deepcopy(ANSWERS)
    assert grade_answers(KEY, answers, options=options) == expected and answers == ANSWERS
    assert grade_answers(tmp_path / "key.jsonl", io.BytesIO(jsonl(ANSWERS)), options=options) == expected
    report = build_report(expected)
    assert [report] == run("gf-score", stdin=expected).records and report["success"] == 1


@pytest.mark.parametrize("record", INVALID_RECORDS, ids=str)
@pytest.mark.parametrize(
    "function",
    [
        score_spans,
        build_report,
        lambda records: grade_answers(records, ANSWERS),
        lambda records: grade_answers(KEY, records),
    ],
    ids=["score_spans", "build_report", "key", "answers"],
)
def test_invalid_record_raises_gaptools_error(function, record):
    with pytest.raises(GapToolsError):
        function([record])


def test_on_error_receives_invalid_records_and_unreadable_files(tmp_path):
    errors = []
    graded = grade_answers(KEY, [{}, *ANSWERS], tmp_path / "absent.csv", on_error=errors.append)
    assert len(graded) == 2
    assert [error.partition(": ")[0] for error in errors] == ["record 1", str(tmp_path / "absent.csv")]


def test_invalid_options_raise_gaptools_error():
    with pytest.raises(GapToolsError, match="min_f1"):
        ScoreOptions(min_f1=float("nan"))
    with pytest.raises(GapToolsError, match="encoding"):
        GradeOptions(encoding="base64")
    with pytest.raises(GapToolsError, match="is for predictions"):
        build_report(KEY, options=ScoreOptions(misses=True))
