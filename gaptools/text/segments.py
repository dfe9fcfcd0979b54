"""Identifies records, splits them into segments and joins segments, with all offsets kept consistent."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from gaptools.records import Record, Source, get_language_code, get_source_id, shift_gap
from gaptools.text.normalization import LINE_BREAK
from gaptools.text.sentence_splitter import Span, find_sentence_spans

GAP_FIELDS: tuple[Literal["gaps", "gold"], ...] = ("gaps", "gold")
_MAX_INDENT_LENGTH = 40
# "#3" or "#0-57" for a part, with "~2" for a repeated id, and "@1" for a pair.
_ID_SUFFIXES = re.compile(r"(?:#\d+(?:-\d+)?(?:~\d+)?|@\d+)+\Z")


def get_record_id(record: Record) -> str:
    """Return the id of `record` or, if it has none, a digest of its text, which is the same in any run."""
    if "id" in record:
        return record["id"]
    import hashlib

    return hashlib.blake2b(record["text"].encode(), digest_size=8).hexdigest()


def get_document_id(record: Record) -> str:
    """Return the identity of the document that `record` comes from, which all its exercises and segments share.

    That is the id of its source without the suffixes that commands add, so "quiz.xml#3~2" gives "quiz.xml".
    """
    source_id = get_source_id(record) or get_record_id(record)
    return (_ID_SUFFIXES.sub("", source_id) if "#" in source_id or "@" in source_id else "") or source_id


class IdAllocator:
    """Makes ids unique by appending "~2", "~3" and so on."""

    def __init__(self) -> None:
        self._use_counts: dict[str, int] = {}

    def allocate(self, requested_id: str) -> str:
        """Return `requested_id`, with a suffix if an earlier call has returned it."""
        unique_id = requested_id
        while unique_id in self._use_counts:
            self._use_counts[requested_id] += 1
            unique_id = f"{requested_id}~{self._use_counts[requested_id]}"
        self._use_counts[unique_id] = 1
        return unique_id


def get_source(record: Record) -> Source:
    """Return the `source` of a segment that covers all of `record`."""
    return record["source"] if "source" in record else {"id": get_record_id(record), "offset": 0}


def _get_source_at(source: Source, text: str, start: int) -> Source:
    """Return `source` advanced to `text[start]`. `starts_line` tells a later join which separator to restore."""
    if "offset" not in source:
        return source
    before = text[max(0, start - _MAX_INDENT_LENGTH) : start]
    starts_line = bool(LINE_BREAK.search(before, len(before.rstrip()))) if start else source.get("starts_line", True)
    return {**source, "offset": source["offset"] + start, "starts_line": starts_line}


def extract_segments(record: Record, spans: Iterable[Span]) -> Iterator[Record]:
    """Yield a record for each of `spans`, with the `gaps` and `gold` inside it and all other fields.

    A segment's id is "ID#START-END". Its `source` names the original record, even if `record` is itself a segment.
    """
    name = get_record_id(record)
    text, source = record["text"], get_source(record)
    by_field = {field: sorted(record[field], key=lambda gap: gap["start"]) for field in GAP_FIELDS if field in record}
    starts = {field: [gap["start"] for gap in gaps] for field, gaps in by_field.items()}
    for start, end in spans:
        segment: Record = {"id": name, **record, "text": text[start:end], "source": _get_source_at(source, text, start)}
        segment["id"] = f"{name}#{start}-{end}"
        for field, gaps in by_field.items():
            starting_here = gaps[bisect_left(starts[field], start) : bisect_left(starts[field], end)]
            segment[field] = [shift_gap(gap, -start) for gap in starting_here if gap["end"] <= end]
        yield segment


def extract_segment(record: Record, start: int, end: int) -> Record:
    """Return the segment of `record` from `start` to `end`."""
    return next(extract_segments(record, [(start, end)]))


def find_record_sentence_spans(record: Record) -> list[Span]:
    """Return the offsets of the sentences of `record`. No boundary falls inside a gap."""
    gaps = [(gap["start"], gap["end"]) for field in GAP_FIELDS for gap in record.get(field, ())]
    return find_sentence_spans(record["text"], get_language_code(record), gaps)


def split_sentences(record: Record) -> list[Record]:
    """Return one segment for each sentence of `record`."""
    return list(extract_segments(record, find_record_sentence_spans(record)))


def join_records(records: Sequence[Record], separator: str | Sequence[str]) -> Record:
    """Return the first of `records` with the texts, `gaps` and `gold` of all of them.

    `separator` stands between every two texts, or is a sequence with one string for each boundary.
    """
    separators = [separator] * (len(records) - 1) if isinstance(separator, str) else separator
    joined = records[0].copy()
    texts, offset = [joined["text"]], len(joined["text"])
    for field in GAP_FIELDS:
        if field in joined:
            joined[field] = joined[field].copy()
    for record, boundary in zip(records[1:], separators, strict=True):
        texts += boundary, record["text"]
        offset += len(boundary)
        for field in GAP_FIELDS:
            if field in record:
                joined.setdefault(field, []).extend([shift_gap(gap, offset) for gap in record[field]])
        offset += len(record["text"])
    joined["text"] = "".join(texts)
    return joined
