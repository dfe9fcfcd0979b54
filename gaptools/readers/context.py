"""The options, callbacks and limits that every reader receives."""

from collections.abc import Iterator
from dataclasses import dataclass

from gaptools.errors import InputError, Notify
from gaptools.readers.cleaning.blanks import count_blanks, normalize_blanks
from gaptools.readers.cleaning.gap_syntax import convert_cloze_markup
from gaptools.readers.cleaning.marks import remove_note_marks
from gaptools.readers.cleaning.worksheet import clean_document
from gaptools.records import Record
from gaptools.text.encoding import decode, repair_mojibake
from gaptools.text.normalization import remove_empty_lines, strip_gutenberg

MEGABYTE = 2**20
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 200 * MEGABYTE
MAX_TEXT_LENGTH = 50_000_000
MAX_LINES = 1_000_000
MAX_GAPS = 200_000


@dataclass(frozen=True)
class ReadOptions:
    """The options of gf-clean. `format`, `encoding` and `lang` are detected where they are None."""

    format: str | None = None
    encoding: str | None = None
    lang: str | None = None
    lines: bool = False
    gap_styles: frozenset[str] = frozenset()
    """Which of "bold" and "underline" mark a gap."""


@dataclass(frozen=True)
class ReaderContext:
    """The file `name` being read. `note` receives warnings, and `fail` errors after which the reader continues."""

    name: str
    options: ReadOptions
    note: Notify
    fail: Notify

    def decode(self, data: bytes) -> str:
        """Return the text of `data` exactly as it is encoded, for formats that hold offsets or escapes."""
        return decode(data, self.options.encoding)

    def decode_document(self, data: bytes) -> str:
        """Return the text of `data`, with doubly encoded UTF-8 repaired."""
        return self.repair_text(self.decode(data))

    def repair_text(self, text: str) -> str:
        """Return `text` with doubly encoded UTF-8 repaired, unless the user named the encoding."""
        return text if self.options.encoding else repair_mojibake(text)

    def build_records(self, text: str) -> Iterator[Record]:
        """Yield the records of a document whose normalized `text` has one paragraph a line."""
        check_document_size(text)
        text = remove_note_marks(normalize_blanks(convert_cloze_markup(strip_gutenberg(text))))
        records = clean_document(remove_empty_lines(text), self.note)
        has_gaps = any("gaps" in record for record in records)
        if has_gaps and (blanks := sum(count_blanks(record["text"]) for record in records)):
            self.note(f"blanks that stay in the text, since no [[answer]] stands in their place: {blanks}")
        if self.options.gap_styles and records and not has_gaps:
            self.note(f"no word is marked by {' or '.join(sorted(self.options.gap_styles))}, so there are no gaps")
        for number, record in enumerate(records, 1):
            yield {"id": self.name if len(records) == 1 else f"{self.name}#{number}", **record}


def check_limit(count: int, limit: int, unit: str) -> None:
    """Raise `InputError` if `count` exceeds `limit`. `unit` names what is counted, in the plural."""
    if count > limit:
        raise InputError(f"the file has more than the limit of {limit:,} {unit}; split the file")


def check_length(length: int) -> None:
    """Raise `InputError` if a text of `length` characters is too long for one record."""
    if length > MAX_TEXT_LENGTH:
        raise InputError(
            f"one record would exceed the limit of {MAX_TEXT_LENGTH:,} characters; split the file, or use --lines"
        )


def check_document_size(text: str) -> None:
    """Raise `InputError` if `text` has too many characters, lines or gaps to be cleaned as one document."""
    check_length(len(text))
    check_limit(text.count("\n") - text.count("\n\n"), MAX_LINES, "lines")
    check_limit(text.count("[[") + text.count("{{c"), MAX_GAPS, "gaps")
