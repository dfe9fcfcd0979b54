"""Reads the records of one file in any format."""

import importlib
import os
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import IO, NoReturn, cast

from gaptools.errors import InputError, Notify
from gaptools.readers import registry
from gaptools.readers.context import MAX_FILE_BYTES, MEGABYTE, ReaderContext, ReadOptions, check_length
from gaptools.records import Record, is_bundle
from gaptools.text.encoding import decode_blocks
from gaptools.text.language_detection import CollectionLanguageDetector, detect_language

_BLOCK_BYTES = MEGABYTE // 4
_LANGUAGE_SAMPLE_LENGTH = 20_000


def read_file(path: Path, notify: Notify, options: ReadOptions | None = None) -> Iterator[Record]:
    """Yield the records of `path`, with warnings to `notify`. Any error raises an `InputError` that names it."""
    name = get_printable_name(str(path))

    def raise_input_error(message: str) -> NoReturn:
        raise InputError(message)

    context = ReaderContext(name, options or ReadOptions(), lambda note: notify(f"{name}: {note}"), raise_input_error)
    try:
        with path.open("rb") as stream:
            yield from read_stream(stream, context)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None
    except InputError as error:
        raise InputError(format_location(name, str(error))) from None


def read_stream(stream: IO[bytes], context: ReaderContext) -> Iterator[Record]:
    """Yield the records of the open file `stream`, each with an id and, if it can be detected, a language."""
    try:
        yield from _read(_read_blocks(stream), context)
    except InputError, OSError:
        raise
    except Exception as error:  # a parser's failure on one file must not stop the other files
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"this could not be read ({cause}); save it in another format") from error


def get_printable_name(path: str) -> str:
    """Return `path` with any bytes that are not UTF-8 escaped."""
    return os.fsencode(path).decode(errors="backslashreplace")


def format_location(name: str, message: str) -> str:
    """Prefix `message` with the file `name`."""
    return f"{name}, {message}" if message.startswith(("line ", "question ")) else f"{name}: {message}"


def _read_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """Yield the bytes of `stream`, decompressed if necessary, in blocks that end at a line feed where one is near."""
    if hasattr(stream, "peek") and stream.peek(2).startswith(b"\x1f\x8b"):
        import gzip

        stream = cast(IO[bytes], gzip.GzipFile(fileobj=stream))
    try:
        while block := stream.read(_BLOCK_BYTES):
            yield block + stream.readline(_BLOCK_BYTES)
    except EOFError, zlib.error:
        raise InputError("this gzip file is damaged or incomplete; copy it again") from None


def _read(blocks: Iterator[bytes], context: ReaderContext) -> Iterator[Record]:
    options = context.options
    head = next(blocks, b"")
    if not head:
        return
    blocks = chain([head], blocks)
    name = (
        options.format
        or registry.detect_binary_format(context.name, head)
        or registry.detect_text_format(context.name, next(decode_blocks([head], options.encoding)))
    )
    if name == "jsonl" or (name == "text" and options.lines):
        lines = _iter_lines(decode_blocks(blocks, options.encoding))
        records = _load_reader(name).read_lines(lines, context)
    else:
        data = _join_blocks(blocks)
        if name == "zip":
            from gaptools.readers.common.containers import Archive

            name = registry.detect_archive_format(Archive(data).names)
        records = _load_reader(name).read(data, context)
    if options.lines and name != "text":
        records = chain.from_iterable(map(_split_into_lines, records))
    yield from _assign_language(records, options.lang, is_collection=name in ("json", "jsonl"))


def _load_reader(format_name: str) -> ModuleType:
    return importlib.import_module(f"gaptools.readers.formats.{registry.READERS[format_name]}")


def _join_blocks(blocks: Iterable[bytes]) -> bytes:
    data = bytearray()
    for block in blocks:
        data += block
        if len(data) > MAX_FILE_BYTES:
            raise InputError(
                f"this is larger than the limit of {MAX_FILE_BYTES // MEGABYTE} MB; "
                "only JSON Lines, and plain text with --lines, may be of any size"
            )
    return bytes(data)


def _iter_lines(blocks: Iterable[str]) -> Iterator[str]:
    """Yield the lines in `blocks`. Only CR and LF end a line, so a JSON string may contain U+2028."""
    pending: list[str] = []
    after_return = False
    for block in blocks:
        text = block.removeprefix("\n") if after_return else block
        after_return = block.endswith("\r")
        *complete, rest = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        if complete:
            complete[0] = "".join(pending) + complete[0]
            pending = []
            yield from complete
        pending.append(rest)
        check_length(sum(map(len, pending)))
    yield "".join(pending)


def _split_into_lines(record: Record) -> Iterator[Record]:
    from gaptools.text.segments import extract_segments

    if is_bundle(record):
        yield record
        return
    spans, start = [], 0
    for line in record["text"].split("\n"):
        if line.strip():
            spans.append((start, start + len(line)))
        start += len(line) + 1
    yield from extract_segments(record, spans)


def _assign_language(records: Iterator[Record], lang: str | None, is_collection: bool) -> Iterator[Record]:
    """Set `lang` on all `records` or, if it is None, the language of the file's start on those that have none.

    If the file `is_collection` of separate texts, each record may be in another language than the file.
    """
    if lang:
        for record in records:
            record["lang"] = lang
            yield record
        return
    buffered: list[Record] = []
    length = 0
    for record in records:
        if "lang" in record and not buffered:
            yield record
            continue
        buffered.append(record)
        if (length := length + len(record["text"]) + 1) > _LANGUAGE_SAMPLE_LENGTH:
            break
    samples = [_get_language_sample(record) for record in buffered if "lang" not in record]
    lang = detect_language("\n".join(samples))
    detector = CollectionLanguageDetector(lang, samples) if is_collection else None
    for record in chain(buffered, records):
        record_lang = lang
        if detector and "lang" not in record:
            record_lang = detector.detect_language(_get_language_sample(record))
        yield {"id": record["id"], "lang": record_lang, **record} if record_lang else record


def _get_language_sample(record: Record) -> str:
    """Return the text of `record` alone unless it is very short, since an instruction may be in another language."""
    hints = (gap.get("hint", "") for gap in record.get("gaps", ()))
    return (
        record["text"]
        if len(record["text"]) > 25
        else " ".join((record["text"], *hints, record.get("instruction", "")))
    )
