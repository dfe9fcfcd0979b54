"""Groups the input records into exercises, and gives each an id."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from gaptools.records import Record, is_bundle
from gaptools.text.segments import IdAllocator, find_record_sentence_spans, get_document_id, get_record_id, join_records

_SHARED_FIELDS = ("lang", "title", "instruction", "type", "model", "example")
_MIN_LINE_DISTANCE = 3  # sentences this many characters apart were not adjacent on one line
_FINAL_MARK = re.compile(r"""[.!?…][\s"'’”“»«)\]]*$""")
_LINE_START = re.compile(r"[—–•*-]|\(?\w{1,3}\)|(?:\d{1,3}|[a-z])\.")
# An id is "TEXT" or "TEXT@EXAMPLE", and either part may be a path.
_ABSOLUTE_DIRECTORIES = re.compile(r"(?:^|(?<=@))(?:[/\\~]|\.\.|[A-Za-z]:)(?:(?:(?!@[/\\]).)*[/\\]|(?<=[/\\]))")
_ANONYMOUS = re.compile(r"(?:-|stdin|[0-9a-f]{16}|)(?:[#~].*)?")


def regroup(records: Iterable[Record], always: bool = False) -> Iterator[Record]:
    """Join consecutive sentences of one source in `records`. Longer passages are joined only if `always` is set."""
    for source, run in groupby(records, _get_parent_id):
        if source is None:
            yield from run
            continue
        parts = list(run)
        if always or _is_sentence_list(parts):
            yield from map(_join, _split_versions(parts))
        else:
            yield from parts


def remove_absolute_directories(record_id: str) -> str:
    """Return `record_id` without the directories of any absolute path in it."""
    return _ABSOLUTE_DIRECTORIES.sub("", record_id)


def assign_ids(records: Iterable[Record], hide_directories: bool) -> Iterator[Record]:
    """Give each of `records` a unique id. With `hide_directories`, an absolute path in an id loses its directories."""
    allocator = IdAllocator()
    for record in records:
        original_id = get_record_id(record)
        record_id = allocator.allocate(remove_absolute_directories(original_id) if hide_directories else original_id)
        if record_id != original_id and "source" not in record:
            record = {**record, "source": {"id": original_id}}
        yield record if record.get("id") == record_id else {**record, "id": record_id}


def is_anonymous(record: Record) -> bool:
    """Return whether `record` came from stdin or had no id, in which case its id names no file."""
    return bool(_ANONYMOUS.fullmatch(get_document_id(record)))


def _get_parent_id(record: Record) -> str | None:
    return record["source"]["id"] if "source" in record and not is_bundle(record) else None


def _is_sentence_list(parts: list[Record]) -> bool:
    """Decide by majority, since a drill may have an item of two sentences and a passage may have only one."""
    sample = parts[:25]
    return 2 * sum(len(find_record_sentence_spans(part)) == 1 for part in sample) > len(sample)


def _split_versions(parts: list[Record]) -> list[list[Record]]:
    """Separate the versions that `gf-predict --each` interleaves. Offsets increase within one version."""
    versions: list[list[Record]] = []
    for part in parts:
        for version in versions[-100:]:
            last = version[-1]
            if _get_distance(last, part) >= 0 and all(last.get(name) == part.get(name) for name in _SHARED_FIELDS):
                version.append(part)
                break
        else:
            versions.append([part])
    return versions


def _get_distance(first: Record, second: Record) -> int:
    """Return the number of characters between `first` and `second` in their source."""
    if "offset" not in first["source"] or "offset" not in second["source"]:
        return _MIN_LINE_DISTANCE
    return second["source"]["offset"] - first["source"]["offset"] - len(first["text"])


def _get_separator(first: Record, second: Record) -> str:
    distance = _get_distance(first, second)
    if distance == 0:
        return ""
    starts_line = second["source"].get("starts_line")
    if starts_line is None:  # offsets alone cannot tell a space from a line break
        starts_line = bool(
            distance > 1 or not _FINAL_MARK.search(first["text"][-8:]) or _LINE_START.match(second["text"])
        )
    return "\n" if starts_line or distance >= _MIN_LINE_DISTANCE else " "


def _join(parts: list[Record]) -> Record:
    if len(parts) == 1:
        return parts[0]
    joined = join_records(parts, [_get_separator(*pair) for pair in pairwise(parts)])
    source_id = joined["source"]["id"]
    joined["id"] = f"{source_id}@{joined['example']}" if "example" in joined else source_id
    joined["source"] = {"id": source_id}
    joined.setdefault("gaps", [])
    joined.pop("gold", None)
    return joined
