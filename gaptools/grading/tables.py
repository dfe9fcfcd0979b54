"""The rows of CSV files and workbooks, as strings."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from gaptools.errors import InputError

MAX_TITLE_ROWS = 50
MAX_WORKBOOK_BYTES = 256 * 2**20
_DELIMITERS = ",;\t|"
_ZIP_SIGNATURE = b"PK\x03\x04"
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"


class Row(NamedTuple):
    location: str
    cells: list[str]


class Table(NamedTuple):
    """The rows that are not empty. `delimiter` is None for a sheet of a workbook."""

    rows: list[Row]
    delimiter: str | None


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP_SIGNATURE, _XLS_SIGNATURE))


def iter_csv_candidates(text: str, is_header_candidate: Callable[[list[str]], bool]) -> Iterator[Table]:
    """Parse `text` once for each delimiter under which one of its first rows satisfies `is_header_candidate`."""
    for delimiter in _DELIMITERS:
        has_candidate = False
        with suppress(InputError):
            first_rows = islice(_iter_csv_rows(text, delimiter), MAX_TITLE_ROWS)
            has_candidate = any(is_header_candidate(row.cells) for row in first_rows)
        if has_candidate:
            yield Table(list(_iter_csv_rows(text, delimiter)), delimiter)


def _iter_csv_rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    line_number = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield Row(f"line {line_number}", cells)
            line_number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"invalid CSV from line {line_number} on ({error}); look for an unclosed quote") from None


def read_workbook(data: bytes) -> dict[str, Table]:
    """Return the visible sheets of an xlsx, ods or xls file, by name."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if data.startswith(_ZIP_SIGNATURE):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
                    raise InputError(f"the uncompressed workbook exceeds the limit of {MAX_WORKBOOK_BYTES >> 20} MB")
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        values_by_sheet = {
            sheet.name: workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"this is not a readable xlsx, ods or xls workbook ({error}); save the sheet as CSV") from None
    tables = {}
    for name, values in values_by_sheet.items():
        rows = (
            Row(f"sheet {name!r}, row {n}", list(map(_format_cell, row)))
            for n, row in enumerate(values, 1)
            if row.count("") < len(row)
        )
        tables[name] = Table([row for row in rows if "".join(row.cells).strip()], None)
    return tables


def _format_cell(value: object) -> str:
    """A spreadsheet stores a typed 3 as 3.0, and a typed "true" as a Boolean."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
