"""Reading learners' answers from JSON Lines, CSV files and workbooks."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import partial
from typing import NamedTuple

from gaptools.errors import InputError, Notify
from gaptools.grading.columns import ColumnLayout, has_identity_column
from gaptools.grading.key import AnswerKey
from gaptools.grading.tables import MAX_TITLE_ROWS, Table, is_workbook, iter_csv_candidates, read_workbook
from gaptools.grading.terms import get_field_name
from gaptools.input_sources import InputSource, get_source_label, is_file_source, open_source
from gaptools.records import parse_json
from gaptools.text.encoding import decode

MAX_FILE_BYTES = 256 * 2**20

_HEADER_ADVICE = (
    "name the columns learner, exercise, gap (or shown) and answer, "
    "or, for one learner a row, learner, 1, 2, 3 and so on"
)


class AnswerRow(NamedTuple):
    """One line or row. `parse` returns its unvalidated answers, so that its `InputError` affects no other row."""

    location: str
    parse: Callable[[], Sequence[object]]


class AnswerReader:
    """Reads the answers to the exercises of `key`. `GradeOptions` describes `encoding` and `started_only`."""

    def __init__(self, key: AnswerKey, encoding: str | None, started_only: bool, on_warning: Notify) -> None:
        self._key = key
        self._encoding = encoding
        self._started_only = started_only
        self._on_warning = on_warning

    def iter_rows(self, source: InputSource) -> Iterator[AnswerRow]:
        """Yield the rows of `source`. Raise `InputError` if it is unreadable as a whole."""
        if not is_file_source(source):
            for number, value in enumerate(source, 1):
                yield AnswerRow(f"record {number}", partial(_rename_fields, deepcopy(value)))
            return
        with open_source(source) as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"the file exceeds the limit of {MAX_FILE_BYTES >> 20} MB")
        label = get_source_label(source)
        if is_workbook(data):
            yield from self._read_workbook_rows(data, label)
            return
        text = decode(data, self._encoding) if data else ""
        if re.match(r"\s*\[\s*\{", text):
            raise InputError("this is a JSON list; write one answer a line, as jq -c '.[]' does")
        if text.lstrip()[:1] not in ("{", ""):
            yield from self._read_csv_rows(text, label)
            return
        for line_number, line in enumerate(io.StringIO(text, newline=None), 1):
            if line.strip():
                yield AnswerRow(f"{label}, line {line_number}", partial(_parse_json_line, line))

    def _read_csv_rows(self, text: str, label: str) -> list[AnswerRow]:
        for table in iter_csv_candidates(text, has_identity_column):
            if (rows := self._read_table_rows(table, label)) is not None:
                return rows
        raise InputError(f"found neither JSON Lines nor a CSV header; {_HEADER_ADVICE}")

    def _read_workbook_rows(self, data: bytes, label: str) -> list[AnswerRow]:
        tables = {name: table for name, table in read_workbook(data).items() if table.rows}
        rows_by_sheet = {name: self._read_table_rows(table, label) for name, table in tables.items()}
        if all(rows is None for rows in rows_by_sheet.values()):
            raise InputError(f"no sheet of this workbook has a header; {_HEADER_ADVICE}")
        for name, rows in rows_by_sheet.items():
            if rows is None:
                self._on_warning(f"{label}: skipped the sheet {name!r}, which has no header for answers")
        return [row for rows in rows_by_sheet.values() for row in rows or ()]

    def _read_table_rows(self, table: Table, label: str) -> list[AnswerRow] | None:
        """Return the rows below the header, or None if `table` has no header."""
        for index, (_, header) in enumerate(table.rows[:MAX_TITLE_ROWS]):
            if has_identity_column(header):
                rows = [row for row in table.rows[index + 1 :] if row.cells != header]
                if (layout := ColumnLayout(header, rows, self._key)).has_answers:
                    break
        else:
            return None
        layout.validate(self._started_only)

        def parse_row(location: str, cells: list[str]) -> Sequence[object]:
            is_unanswered = layout.is_unanswered(cells)
            if table.delimiter and (not is_unanswered or any("\n" in cell for cell in cells)):
                layout.validate_row(cells, table.delimiter)
            if is_unanswered:
                self._on_warning(
                    f"{location}: left out, since it has no answer: {' '.join(filter(None, cells))[:60]!r}"
                )
                return []
            return layout.parse_row(cells)

        locations = [f"{label}, {row.location}" for row in rows]
        return [
            AnswerRow(location, partial(parse_row, location, row.cells))
            for location, row in zip(locations, rows, strict=True)
        ]


def _parse_json_line(line: str) -> list[object]:
    return _rename_fields(parse_json(line.encode()))


def _rename_fields(value: object) -> list[object]:
    """Accept the headers of a table, such as "Student", as the keys of an object."""
    if isinstance(value, dict) and not value.keys() >= {"learner", "answer"}:
        value = {get_field_name(str(name)): field for name, field in value.items()}
    return [value]
