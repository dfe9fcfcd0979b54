"""JSON Lines. A record with offsets is unchanged. In any other, HTML tags are removed and [[markup]] is parsed."""

import re
from collections.abc import Iterable, Iterator

from gaptools.errors import InputError
from gaptools.readers.cleaning.worksheet import clean_line, clean_question, remove_answer_keys
from gaptools.readers.context import ReaderContext
from gaptools.records import Record, parse_record
from gaptools.text.normalization import normalize_text, remove_empty_lines

_HTML = re.compile(r"</(?:p|div|span|b|i|u|em|strong|li|a|h\d)>|<br ?/?>", re.IGNORECASE)


def read_lines(lines: Iterable[str], context: ReaderContext) -> Iterator[Record]:
    for line_number, line in enumerate(lines, 1):
        if line.strip() and not line.startswith(("```", "//", "#")):
            try:
                yield {"id": f"{context.name}#{line_number}", **clean_record(parse_record(line.encode()), context)}
            except InputError as error:
                context.fail(f"line {line_number}: {error}")


def clean_record(record: Record, context: ReaderContext) -> Record:
    if record.keys() & {"gaps", "gold", "source"}:
        return record
    text = context.repair_text(record["text"])
    if _HTML.search(text):
        from gaptools.readers.formats.html import extract_fragment_text

        text = extract_fragment_text(text, context.options.gap_styles)
    text = remove_empty_lines(normalize_text(text))
    return {**record, **(clean_line(remove_answer_keys(text)) if "instruction" in record else clean_question(text))}
