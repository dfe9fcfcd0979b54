"""Splits records into sentences or passages."""

from collections.abc import Iterable, Iterator

from gaptools.datasets.validation import copy_exercises, validate_count
from gaptools.records import Record
from gaptools.sheet_index import is_invalidation_record
from gaptools.text.passages import find_passage_spans
from gaptools.text.segments import extract_segments, find_record_sentence_spans


def split_records(records: Iterable[Record], max_words: int | None = None) -> Iterator[Record]:
    """Yield the sentences of `records` or, if `max_words` is set, passages of at most that many words.

    No boundary falls inside a gap. Raises `InputError` for an invalid record or a bundle.
    """
    if max_words is not None:
        validate_count(max_words, "max_words (--words)")
    return (segment for record in copy_exercises(records) for segment in split_record(record, max_words))


def split_record(record: Record, max_words: int | None) -> Iterator[Record]:
    """Apply `split_records` to one `record` that is already validated."""
    if is_invalidation_record(record):
        return iter([record])
    spans = find_passage_spans(record, max_words) if max_words else find_record_sentence_spans(record)
    return extract_segments(record, spans)
