"""The spreadsheet terms of all languages, combined: a table's language need not be that of its exercises."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from importlib.util import find_spec

from gaptools.lang import SUPPORTED_LANGUAGES, import_rules
from gaptools.lang.spreadsheet_terms import SpreadsheetTerms
from gaptools.text.normalization import strip_accents

TERMS_BY_LANGUAGE: dict[str, SpreadsheetTerms] = {
    code: import_rules(code, "spreadsheet_terms").SPREADSHEET_TERMS
    for code in SUPPORTED_LANGUAGES
    if find_spec(f"gaptools.lang.{code}.spreadsheet_terms")
}
_ALL_TERMS = TERMS_BY_LANGUAGE.values()


def _compile_union(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


FIELD_HEADERS = {
    field: _compile_union(terms.field_headers[field] for terms in _ALL_TERMS if field in terms.field_headers)
    for field in dict.fromkeys(field for terms in _ALL_TERMS for field in terms.field_headers)
}
FIRST_NAME_HEADER = _compile_union(terms.first_name_header for terms in _ALL_TERMS)
LAST_NAME_HEADER = _compile_union(terms.last_name_header for terms in _ALL_TERMS)
NAME_QUESTION_HEADER = _compile_union(terms.name_question_header for terms in _ALL_TERMS)
EMAIL_HEADER = _compile_union(terms.email_header for terms in _ALL_TERMS)
GAP_LABEL = _compile_union(terms.gap_label for terms in _ALL_TERMS)
MOODLE_RESPONSE_LABEL = _compile_union(terms.moodle_response_label for terms in _ALL_TERMS)
SUMMARY_ROW_LABEL = _compile_union(terms.summary_row_label for terms in _ALL_TERMS)
SOLUTION_ROW_LABEL = _compile_union(terms.solution_row_label for terms in _ALL_TERMS)


def casefold_text(text: str) -> str:
    """Return `text` without case, accents or compatibility characters such as no-break spaces."""
    return strip_accents(unicodedata.normalize("NFKD", text)).casefold()


@lru_cache(maxsize=1024)
def normalize_label(cell: str) -> str:
    """Return `cell` in the form that the patterns of `SpreadsheetTerms` match."""
    return " ".join(re.findall(r"[^\W_]+", casefold_text(cell)))


def extract_letters(text: str) -> str:
    """Return the case-folded letters of `text`, to compare texts whose spacing, numbering and punctuation differ."""
    return re.sub(r"[\W\d_]+", "", casefold_text(text))


def get_field_name(header: str) -> str:
    """Return the field of an answer that `header` denotes, or the stripped header if it denotes none."""
    label = normalize_label(header)
    return next((field for field, pattern in FIELD_HEADERS.items() if pattern.fullmatch(label)), header.strip())
