import pytest
from commands import jsonl, run


@pytest.fixture
def grade_with_key(tmp_path):
    """Return a function that runs gf-grade in `tmp_path` with a key of records, and the answers on stdin."""

    def run_grade(key, answers, *arguments, status=0):
        (tmp_path / "key.jsonl").write_bytes(jsonl(key))
        return run("gf-grade", "key.jsonl", *arguments, stdin=answers, status=status, cwd=tmp_path)

    return run_grade


@pytest.fixture
def get_marks():
    """Return a function that maps each learner in the result of gf-grade to the points and maximum of gf-score."""

    def score_result(result):
        [report] = run("gf-score", stdin=result.data).records
        return {row["learner"]: (row["points"], row["of"]) for row in report["learners"]}

    return score_result
