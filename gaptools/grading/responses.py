"""Validation and normalization of the fields of an answer."""

import math
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from gaptools.errors import InputError, Notify
from gaptools.grading.schema import GradedAnswer, Response

_MISSING_NUMBER_MARKERS = ("na", "n/a", "#n/a", "nan", "null", "-")
_CEFR_LEVELS = ("A1", "A2", "B1", "B2", "C1", "C2")
_CEFR_LEVEL = re.compile(r"([ABC][12])(?:\.1|(\+|\.2))?")
_INTEGER = re.compile(r"(\d{1,9})(?:[.,]0{0,2})?")
_MAX_PROFICIENCY = 1e9


def validate_response(value: object, on_warning: Notify) -> Response:
    """Validate an answer, and normalize its names and numbers in place.

    An invalid "proficiency" does not affect the grade, so it is removed and reported to `on_warning`. Any other
    invalid field raises `InputError`.
    """
    if not isinstance(value, dict):
        raise InputError("an answer must be a JSON object")
    for field, parse in _PARSERS.items():
        if field in value:
            if type(value[field]) not in (str, int, float, type(None)):
                raise InputError(f'"{field}" must be a string or a number')
            _parse_field(value, field, parse)
    if "proficiency" in value:
        _parse_proficiency_field(value, on_warning)
    for field in ("sheet", "email", "canvas_id"):
        if not isinstance(value.get(field, ""), str):
            value[field] = str(value[field] or "")
    if "learner" not in value:
        if "@" not in value.get("email", ""):
            raise InputError('this answer has no "learner"; every answer needs a name, a number or an e-mail address')
        value["learner"] = value["email"].strip().lower()
    value.setdefault("answer", "")
    return cast(Response, value)


def validate_graded_answer(value: object, on_warning: Notify) -> GradedAnswer:
    """Like `validate_response`, for an answer that gf-grade wrote."""
    fields = cast(dict[str, Any], validate_response(value, on_warning))
    if type(fields.get("correct")) is not bool:
        raise InputError('"correct" in a graded answer must be true or false')
    if "exercise" not in fields or ("gap" in fields) == ("shown" in fields):
        raise InputError('a graded answer needs "exercise", and exactly one of "gap" and "shown"')
    if not all(isinstance(fields.get(field) or "", str) for field in ("error", "expected", "target", "strategy")):
        raise InputError('"error", "expected", "target" and "strategy" in a graded answer must be strings')
    for field in ("sentence", "topic"):  # these may be a user's own fields, which gf-grade passed through
        if not isinstance(fields.get(field, ""), str):
            del fields[field]
    return cast(GradedAnswer, fields)


def normalize_name(name: str) -> str:
    """Return `name` in NFC with single spaces."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def _parse_field(fields: dict[str, Any], field: str, parse: Callable[[str, str], object]) -> None:
    text = "" if fields.get(field) is None else str(fields[field]).strip()
    if not text or (parse is not _parse_text and text.lower() in _MISSING_NUMBER_MARKERS):
        fields.pop(field, None)
    else:
        fields[field] = parse(field, text)


def _parse_proficiency_field(fields: dict[str, Any], on_warning: Notify) -> None:
    try:
        _parse_field(fields, "proficiency", _parse_proficiency)
    except InputError as error:
        del fields["proficiency"]
        on_warning(str(error))


def _parse_text(_field: str, text: str) -> str:
    return normalize_name(text)


def _parse_proficiency(field: str, text: str) -> float:
    """Parse a number, or a CEFR level as its rank from 1 (A1) to 6 (C2). "B1+" and "B1.2" add half a level."""
    text = unicodedata.normalize("NFKC", text)
    if level := _CEFR_LEVEL.fullmatch(text.upper().replace(" ", "")):
        return _CEFR_LEVELS.index(level[1]) + (1.5 if level[2] else 1.0)
    with suppress(ValueError):
        number = float(text.removesuffix("%").replace(",", "."))
        if math.isfinite(number) and abs(number) <= _MAX_PROFICIENCY:
            return number
    raise InputError(f'ignored "{field}" {text[:40]!r}, which is neither a number nor a level from A1 to C2')


def _parse_integer(field: str, text: str) -> int:
    if not (match := _INTEGER.fullmatch(text)):
        raise InputError(f'"{field}" must be a whole number, counted from 1, got {text[:40]!r}')
    return int(match[1])


_PARSERS: dict[str, Callable[[str, str], object]] = {
    **dict.fromkeys(("learner", "exercise", "group", "answer"), _parse_text),
    **dict.fromkeys(("gap", "shown"), _parse_integer),
}
