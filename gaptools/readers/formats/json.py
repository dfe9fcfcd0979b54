"""A JSON file: one record, a list of records, or the `content.json` of an H5P package."""

from collections.abc import Iterator

from gaptools.errors import InputError
from gaptools.readers.common.containers import parse_json
from gaptools.readers.context import ReaderContext, check_length
from gaptools.readers.formats import h5p
from gaptools.readers.formats.jsonl import clean_record
from gaptools.records import Record, validate


def read(data: bytes, context: ReaderContext) -> Iterator[Record]:
    source = context.decode(data)
    check_length(len(source))
    content = parse_json(source)
    values = content if isinstance(content, list) else [content]
    if not any(isinstance(value, dict) and "text" in value and "questions" not in value for value in values):
        yield from h5p.read_content(content, context)
        return
    for number, value in enumerate(values, 1):
        try:
            yield {"id": f"{context.name}#{number}", **clean_record(validate(value), context)}
        except InputError as error:
            context.fail(f"record {number}: {error}")
