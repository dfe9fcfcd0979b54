"""The `text` format that gf-export writes, read back with no cleaning."""

from collections.abc import Iterator

from gaptools.readers.context import ReaderContext
from gaptools.records import Record
from gaptools.text.sheet import parse_sheet


def read(data: bytes, context: ReaderContext) -> Iterator[Record]:
    for number, record in enumerate(parse_sheet(context.decode(data), context.fail), 1):
        yield {"id": f"{context.name}#{number}", **record}
