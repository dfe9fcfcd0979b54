"""Recognizes a user's own document at an output path, which an earlier command of the pipeline may be reading."""

import re
import zipfile
from pathlib import Path

from gaptools.atomic_write import is_replaceable
from gaptools.errors import UsageError

_HEAD_SIZE = 4096
_MIN_DOCUMENT_WORDS = 4
_TEXT_SHEET = re.compile(rb"(?:\xef\xbb\xbf)?\s*=== ")
_HTML_GENERATOR = b'<meta name="generator" content="gaptools">'
_DOCX_STYLE = b'w:styleId="BlankNumber"'


def validate_sheet_output(path: Path, format_name: str) -> None:
    """Raise `UsageError` if `path` holds a text, HTML or docx document that gf-export did not write."""
    if is_replaceable(path) and path.is_file() and _is_foreign_document(path, format_name):
        raise UsageError(f"{path} was not written by gf-export, and would be replaced; write to another file")


def _is_foreign_document(path: Path, format_name: str) -> bool:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return "word/styles.xml" in archive.namelist() and _DOCX_STYLE not in archive.read("word/styles.xml")
    if format_name not in ("text", "html"):
        return False
    with path.open("rb") as stream:
        head = stream.read(_HEAD_SIZE)
    is_document = b"[[" in head or len(head.split()) >= _MIN_DOCUMENT_WORDS
    return is_document and not (_TEXT_SHEET.match(head) or _HTML_GENERATOR in head)
