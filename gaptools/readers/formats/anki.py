"""Reads the cloze notes of Anki's "Notes in Plain Text" export."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from html import escape

from gaptools.errors import InputError
from gaptools.readers.cleaning.gap_syntax import convert_cloze_markup
from gaptools.readers.common.quiz import Question, UnsupportedQuestionError, read_questions, strip_html
from gaptools.readers.context import ReaderContext, check_length
from gaptools.records import Record
from gaptools.text.markup import TOKEN, parse_markup
from gaptools.text.markup import escape as escape_markup

_HEADER = re.compile(r"#([a-z ]++):(.*+)\n")
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}


def read(data: bytes, context: ReaderContext) -> Iterator[Record]:
    """Return a record for each cloze note in the export whose bytes are `data`."""
    source = re.sub("\r\n?", "\n", context.decode_document(data))
    check_length(len(source))
    headers: dict[str, str] = {}
    offset = 0
    while header := _HEADER.match(source, offset):
        headers[header[1]], offset = header[2].strip(" "), header.end()
    separator = headers.get("separator") or "tab"
    try:
        rows = csv.reader(io.StringIO(source[offset:]), delimiter=_SEPARATORS.get(separator.lower(), separator[0]))
        notes = [next((text for text in row if "{{c" in text), "") for row in rows if any(row)]
    except (csv.Error, ValueError) as error:
        raise InputError(f"the notes cannot be parsed ({error}); export them again") from None
    is_html = headers.get("html") != "false"
    return read_questions((("", partial(_read_note, note, is_html)) for note in notes), context)


def _read_note(text: str, is_html: bool) -> Record:
    if not text:
        raise UnsupportedQuestionError("without a cloze deletion")
    question = Question()

    def replace_gap(token: re.Match[str]) -> str:
        if token["gap"] is None:
            return token[0][1]
        (gap,) = parse_markup(token[0])[1]
        return question.add_gap([strip_html(gap["answer"])], strip_html(gap.get("hint", "")))

    html = text if is_html else escape(text, quote=False).replace("\n", "<br>")
    return question.build_record(TOKEN.sub(replace_gap, convert_cloze_markup(escape_markup(html))))
