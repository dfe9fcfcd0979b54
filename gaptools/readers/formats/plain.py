"""Reads plain text, with or without gap markup."""

from collections.abc import Iterable, Iterator

from gaptools.errors import InputError
from gaptools.readers.cleaning.blanks import normalize_blanks
from gaptools.readers.cleaning.gap_syntax import convert_cloze_markup
from gaptools.readers.cleaning.marks import remove_line_numbers
from gaptools.readers.cleaning.unwrap import unwrap
from gaptools.readers.cleaning.worksheet import clean_line
from gaptools.readers.context import ReaderContext, check_document_size, check_length
from gaptools.records import Record
from gaptools.text.markup import MarkupError, parse_markup
from gaptools.text.normalization import convert_typewriter_marks, normalize_text, strip_gutenberg


def read(data: bytes, context: ReaderContext) -> Iterator[Record]:
    """Return the records of the text file whose bytes are `data`."""
    text = context.decode(data)
    check_length(len(text))
    text = normalize_text(context.repair_text(text))
    check_document_size(text)
    check_markup(text)
    text = remove_line_numbers(normalize_blanks(convert_cloze_markup(strip_gutenberg(text))))
    return context.build_records(convert_typewriter_marks(unwrap(text)))


def check_markup(text: str) -> None:
    """Raise `InputError` for a mistyped gap, with its line number in `text`, which must not be unwrapped yet."""
    try:
        if "[[" in text:
            parse_markup(text)
    except MarkupError as error:
        raise InputError(f"line {error.line}: {error}") from None


def read_lines(lines: Iterable[str], context: ReaderContext) -> Iterator[Record]:
    """Yield one record for each non-empty line of `lines`."""
    offset = 0
    for line_number, line in enumerate(lines, 1):
        try:
            record = clean_line(normalize_text(context.repair_text(line)).strip())
        except InputError as error:
            context.fail(f"line {line_number}: {error}")
            continue
        if record["text"]:
            yield {"id": f"{context.name}#{line_number}", **record, "source": {"id": context.name, "offset": offset}}
            offset += len(record["text"]) + 1
