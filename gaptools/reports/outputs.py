"""The files that a report may be written to. `output_guard` has the rules that all commands share."""

from pathlib import Path

from gaptools.errors import UsageError
from gaptools.file_names import get_suffix
from gaptools.output_guard import FORMAT_SUFFIXES, JSON_SUFFIXES, read_first_line
from gaptools.reports.markbook import is_markbook


def is_csv_output(path: Path | None) -> bool:
    """Return whether the name of the output `path`, which is None for stdout, selects CSV."""
    return path is not None and get_suffix(path.name) == ".csv"


def validate_text_output(path: Path, as_csv: bool) -> None:
    """Raise `UsageError` if `path` is named for another format, or is a CSV file such as the learners' answers.

    The report is CSV with `as_csv`, and otherwise plain-text tables.
    """
    suffix, expected_suffix = get_suffix(path.name), ".csv" if as_csv else ".txt"
    if suffix != expected_suffix and suffix in FORMAT_SUFFIXES | JSON_SUFFIXES:
        raise UsageError(f"{path} would not be in the format {suffix}; name a {expected_suffix} file")
    if as_csv and (first_line := read_first_line(path)) and not is_markbook(first_line):
        raise UsageError(f"{path} is not the output of this command, and would be replaced; write to another file")


def validate_not_key(path: Path) -> None:
    """Raise `UsageError` if `path` holds records. Graded answers do not name the key that gf-grade read."""
    first_line = read_first_line(path)
    if b'"text":' in first_line and not first_line.startswith(b'{"kind":"graded"'):
        raise UsageError(f"{path} holds exercises, such as a key, and would be replaced; write to another file")
