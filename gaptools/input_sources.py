"""Inputs of library functions: a path, a binary stream, or records in memory."""

import gzip
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from copy import deepcopy
from pathlib import Path
from typing import IO, Any, TypeIs, cast

from gaptools.errors import GapToolsError, InputError, Notify
from gaptools.records import iter_numbered_lines, parse_json

type FileSource = str | os.PathLike[str] | IO[bytes]
type InputSource = FileSource | Iterable[Mapping[str, Any]]


class EmptyInputError(GapToolsError):
    """An input has no valid record, so there is no result."""


def raise_error(message: str) -> None:
    """The default `on_error` callback, which stops at the first invalid input."""
    raise GapToolsError(message)


def is_file_source(source: InputSource) -> TypeIs[FileSource]:
    return isinstance(source, str | os.PathLike) or hasattr(source, "readline")


def get_source_label(source: InputSource) -> str:
    """Return the name of `source` in messages and reports: its path, "stdin", "stream" or "records"."""
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return str(getattr(source, "name", "stream")).strip("<>") if is_file_source(source) else "records"


def open_source(source: FileSource) -> AbstractContextManager[IO[bytes]]:
    """Open a path for reading, decompressed if it ends in .gz. A stream is returned as it is, and stays open."""
    if not isinstance(source, str | os.PathLike):
        return nullcontext(source)
    return cast(IO[bytes], gzip.open(source)) if Path(source).suffix.lower() == ".gz" else Path(source).open("rb")


@contextmanager
def report_errors(location: str, on_error: Notify) -> Iterator[None]:
    """Pass an `InputError` or a read error of the block to `on_error`, prefixed with `location`, and suppress it."""
    try:
        yield
    except (InputError, OSError, EOFError, zlib.error) as error:
        on_error(f"{location}: {getattr(error, 'strerror', None) or error}")


def map_values[T](
    source: InputSource, convert: Callable[[Any], T], on_error: Notify, on_file_error: Notify
) -> Iterator[T]:
    """Yield `convert(value)` for each JSON value of `source`, which is JSON Lines if it is a file.

    `convert` may modify its argument: records in memory are copied. Each `InputError` goes to `on_error` with its
    line number, and reading continues. An error that makes the whole file unreadable goes to `on_file_error`.
    """
    label = get_source_label(source)
    if is_file_source(source):
        with report_errors(label, on_file_error), open_source(source) as stream:
            yield from _map_lines(stream, label, convert, on_error)
        return
    for number, value in enumerate(cast(Iterable[object], source), 1):
        with report_errors(f"record {number}", on_error):
            yield convert(deepcopy(value))


def _map_lines[T](stream: IO[bytes], label: str, convert: Callable[[Any], T], on_error: Notify) -> Iterator[T]:
    """Plain text fails on every line, so only its first line is reported, followed by a count."""
    prose_line_count = 0
    for line_number, line in iter_numbered_lines(stream):
        try:
            yield convert(parse_json(line))
        except InputError as error:
            is_prose = not line.lstrip().startswith((b"{", b"["))
            prose_line_count += is_prose
            if not is_prose or prose_line_count == 1:
                on_error(f"{label}, line {line_number}: {error}")
    if prose_line_count > 1:
        on_error(f"{label}: {prose_line_count:,} lines in all are not JSON, and were skipped")
