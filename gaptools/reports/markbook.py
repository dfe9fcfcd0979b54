"""A class's marks as CSV, with one learner a row."""

import csv
import io

from gaptools.errors import UsageError
from gaptools.grading.study import DEFAULT_CONDITION
from gaptools.reports.schema import Report

_FORMULA_PREFIXES = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def is_markbook(first_line: bytes) -> bool:
    """Test whether a file that starts with `first_line` was written by `render_markbook`."""
    return b",points,of,percent" in first_line


def render_markbook(report: Report) -> str:
    """Return the learners of a `report` on graded answers as CSV. Any other kind of report raises `UsageError`.

    Points and their maximum are separate columns, since a spreadsheet reads "3/7" as a date.
    """
    if report["kind"] != "graded":
        raise UsageError(f"CSV output is for graded answers, but the input has {report['kind']}")
    learners = report["learners"] + report["left_out"]
    topics = sorted({topic for learner in learners for topic in learner.get("by_topic", {})})
    header = ["learner", "email", "group", "points", "of", "percent", "unanswered"]
    rows: list[list[object]] = [[*header, *(f"{topic} {name}" for topic in topics for name in ("points", "of"))]]
    for learner in learners:
        group = None if learner["condition"] == DEFAULT_CONDITION else learner["condition"]
        row: list[object] = [learner["learner"], learner.get("email"), group]
        row += learner["points"], learner["of"], round(100 * learner["success"]), learner.get("unanswered")
        for total in map(learner.get("by_topic", {}).get, topics):
            row += (total["points"], total["of"]) if total else (None, None)
        rows.append(row)
    used_columns = [index for index in range(len(rows[0])) if any(row[index] is not None for row in rows[1:])]
    writer = csv.writer(buffer := io.StringIO())
    writer.writerows([_escape_formula(row[index]) for index in used_columns] for row in rows)
    return buffer.getvalue()


def _escape_formula(cell: object) -> object:
    """Prefix an apostrophe to text that a spreadsheet would evaluate, also in a locale that splits at semicolons."""
    if not isinstance(cell, str):
        return cell
    parts = " ".join(cell.split()).split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(_FORMULA_PREFIXES) else part for part in parts)
