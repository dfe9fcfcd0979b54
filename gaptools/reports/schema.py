"""The report type, and access to a report's fields by path."""

from typing import Any

from gaptools.errors import UsageError
from gaptools.grading.schema import GradeReport
from gaptools.scoring.schema import BundleReport, CorpusReport, PredictionReport

type Report = PredictionReport | BundleReport | GradeReport | CorpusReport
"""A JSON object, whose "kind" selects the member of the union."""

_MAX_LISTED_FIELDS = 20


def get_report_field(report: Report, path: str) -> Any:
    """Return the value at `path`, whose keys and list indices are joined by dots, as in "types.IM.recall"."""
    value: Any = report
    for name in path.split("."):
        fields = {str(index): item for index, item in enumerate(value)} if isinstance(value, list) else value
        if not isinstance(fields, dict) or name not in fields:
            names = list(fields)[:_MAX_LISTED_FIELDS] if isinstance(fields, dict) else []
            raise UsageError(f"the report has no field {name!r}" + (f"; there are {', '.join(names)}" if names else ""))
        value = fields[name]
    return value
