"""The `text` format: an editable file that round-trips records exactly.

=== exercise
id: lyon.txt
lang: fr

Hier, nous [[sommes allés::aller]] au parc.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, cast

from gaptools.errors import InputError, Notify
from gaptools.records import Record
from gaptools.text.markup import MarkupError, escape, escape_code_point, format_markup, parse_markup, unescape
from gaptools.text.normalization import compose_accents

FIELDS = ("id", "lang", "title", "instruction", "target", "strategy")

_SECTION_HEADER = re.compile(r"^[ \t]*+===[^\S\n]*+(exercise|bundle)[^\S\n]*+$", re.MULTILINE | re.IGNORECASE)
_FIELD = re.compile(rf"({'|'.join(FIELDS)})\s*:(.*)", re.IGNORECASE)
_INVISIBLE = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff]|\A\s|\s\Z"
_UNSTABLE_IN_TEXT = re.compile(rf"{_INVISIBLE}|=(?===\s*+(?i:exercise|bundle))|[ \t]$", re.MULTILINE)
_UNSTABLE_IN_FIELD = re.compile(rf"{_INVISIBLE}|\n")
_COMPOSABLE = re.compile(r"[^\x00-\u02ff\u2010-\u2027]")


def format_sheet(records: Iterable[Record]) -> Iterator[str]:
    """Yield the section of each of `records`. The file is their concatenation."""
    for index, record in enumerate(records):
        fields: dict[str, Any] = dict(record)
        lines = [""] if index else []
        lines.append("=== bundle" if record.get("kind") == "bundle" else "=== exercise")
        for name in filter(fields.__contains__, FIELDS):
            lines.append(f"{name}: {_escape_unstable(escape(fields[name]), _UNSTABLE_IN_FIELD)}")
        lines += "", _escape_unstable(format_markup(record["text"], record.get("gaps", [])), _UNSTABLE_IN_TEXT), ""
        yield "\n".join(lines)


def is_sheet(text: str) -> bool:
    return "===" in text and _SECTION_HEADER.search(text.replace("\r", "\n")) is not None


def parse_sheet(text: str, on_error: Notify | None = None) -> Iterator[Record]:
    """Yield the records in `text`. An invalid section is reported to `on_error` if given, or raises `InputError`."""
    text = compose_accents(text.replace("\r\n", "\n").replace("\r", "\n"))
    preamble, *parts = _SECTION_HEADER.split(text)
    if preamble.strip():
        raise InputError('line 1: this stands above the first header; start the file with "=== exercise"')
    line = preamble.count("\n") + 1
    for kind, section in zip(parts[::2], parts[1::2], strict=True):
        try:
            yield _parse_section(kind.lower(), section, line)
        except InputError as error:
            if on_error is None:
                raise
            on_error(str(error))
        line += section.count("\n")


def _escape_unstable(marked: str, unstable: re.Pattern[str]) -> str:
    """Escape the characters of `marked` that an editor may change invisibly, so that the parser can normalize them."""
    if not unicodedata.is_normalized("NFC", marked):
        marked = _COMPOSABLE.sub(escape_code_point, marked)
    return unstable.sub(escape_code_point, marked)


def _parse_section(kind: str, section: str, first_line: int) -> Record:
    record: dict[str, Any] = {"kind": "bundle"} if kind == "bundle" else {}
    lines = [line.rstrip(" \t") for line in section.split("\n")]
    start = 1
    while start < len(lines) and (field := _FIELD.match(lines[start])):
        record[field[1].lower()] = unescape(field[2].strip())
        start += 1
    if start + 1 < len(lines) and re.match(r"\w+:", lines[start]) and "[[" not in lines[start]:
        raise InputError(
            f"line {first_line + start}: a header holds only {', '.join(FIELDS)}; an empty line comes before the text"
        )
    if kind == "bundle" and not record.get("target"):
        raise InputError(f'line {first_line}: a bundle needs the line "target: WORD" in its header')
    while start < len(lines) and not lines[start]:
        start += 1
    try:
        record["text"], gaps = parse_markup("\n".join(lines[start:]).rstrip("\n"))
    except MarkupError as error:
        raise InputError(f"line {first_line + start + error.line - 1}: {error}") from None
    if gaps:
        record["gaps"] = gaps
    return cast(Record, record)
