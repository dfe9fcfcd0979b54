"""Reads JSON Lines from files or stdin and writes them to a file or stdout, under the rules that protect user data."""

import gzip
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, cast

import click

from gaptools.atomic_write import OutputTransaction, is_replaceable
from gaptools.cli.command import Messages
from gaptools.cli.pipes import check_stdout_reader, is_stdout_pipe
from gaptools.errors import GapToolsError, UsageError
from gaptools.input_sources import map_values
from gaptools.output_guard import OutputGuard, validate_json_lines_output
from gaptools.records import Record, format_line, validate

# The parameters, in any command, that name a file to write or a file to read.
_OUTPUT_PARAMETERS = ("output", "key", "state_path")
_INPUT_PARAMETERS = (
    *("files", "paths", "key_file", "examples", "exemplar_file", "word_list", "fallback_files"),
    *("lm", "baseline", "proficiency", "dev", "dependencies"),
)
# A pipe carries no exit status, so this field tells the next command that an input of this one was missing.
_INCOMPLETE_FIELD = "gaptools_incomplete"


def get_output_guard() -> OutputGuard:
    """Return the running command's guard, which has checked every input that its parameters name."""
    context = click.get_current_context()
    if "output_guard" not in context.meta:
        guard = context.meta["output_guard"] = OutputGuard(map(context.params.get, _OUTPUT_PARAMETERS))
        for value in filter(None, map(context.params.get, _INPUT_PARAMETERS)):
            for path in value if isinstance(value, tuple) else [value]:
                guard.check_input(path)
        guard.check_input(0)
    return cast(OutputGuard, context.meta["output_guard"])


def validate_outputs(inputs: Iterable[str | Path], outputs: Iterable[Path]) -> None:
    """Raise `UsageError` if one of `outputs`, which no parameter names directly, is stdin or one of `inputs`."""
    guard = OutputGuard(outputs)
    for path in (0, *inputs):
        guard.check_input(path)


def get_stdin() -> IO[bytes]:
    """Return stdin. If the next command has already exited, leave it unread, so that the previous one can tell."""
    if sys.stdin is None or sys.stdin.isatty():
        raise UsageError("no input: name a file, or pipe one in")
    context = click.get_current_context()
    if not any(map(context.params.get, ("output", "out_dir", "out"))):
        check_stdout_reader()
    if isinstance(sys.stdin.buffer, io.BufferedReader):
        start = sys.stdin.buffer.peek(1)
        context.meta.setdefault("is_stdin_empty", not start)
        context.obj.has_missing_input |= start.startswith(f'{{"{_INCOMPLETE_FIELD}":'.encode())
    return sys.stdin.buffer


def read_records(files: Sequence[str], messages: Messages) -> Iterator[Record]:
    """Yield the valid records of `files`, or of stdin."""
    return map_records(files, messages, lambda record: record)


def map_records[T](files: Sequence[str], messages: Messages, step: Callable[[Record], T]) -> Iterator[T]:
    """Apply `step` to each record as it is read, so that its `InputError` is reported with file and line."""
    guard = get_output_guard()

    def convert(value: object) -> T:
        if isinstance(value, dict) and value.pop(_INCOMPLETE_FIELD, False) and file == "-":
            messages.has_missing_input = True
        return step(guard.check_record(validate(value)))

    for file in files or ["-"]:
        yield from map_values(
            get_stdin() if file == "-" else file,
            convert,
            on_error=messages.fail,
            on_file_error=messages.report_missing_input,
        )


def has_content(path: Path | None) -> bool:
    """Return whether `path` is a non-empty file that a result would replace."""
    return path is not None and is_replaceable(path) and path.exists() and path.stat().st_size > 0


def validate_complete(paths: Iterable[Path | None], is_empty: bool = False) -> None:
    """Raise `GapToolsError` if a result that lacks an input would replace one of `paths`.

    A result that `is_empty` counts as such after any error, and after an empty stdin, which a failed command leaves.
    """
    context = click.get_current_context()
    messages: Messages = context.obj
    if messages.has_missing_input or (is_empty and messages.failed):
        cause = "an input could not be read"
    elif is_empty and context.meta.get("is_stdin_empty"):
        cause = "stdin was empty"
    else:
        return
    for path in filter(has_content, paths):
        raise GapToolsError(f"{path} was not replaced, since {cause}; it still holds the earlier result")


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[bytes]]:
    """Open stdout if `path` is None or "-", and otherwise the new content of `path`, compressed if it ends in .gz."""
    get_output_guard()
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        return
    with OutputTransaction() as transaction, ExitStack() as stack:
        stream = stack.enter_context(transaction.open(path))
        if path.suffix.lower() == ".gz":
            stream = cast(IO[bytes], stack.enter_context(gzip.GzipFile("", "wb", fileobj=stream, mtime=0)))
        yield stream
        if is_replaceable(path):
            is_empty = not stream.tell()
            validate_complete([path], is_empty)
            if is_empty and click.get_current_context().obj.failed:
                stack.close()
                transaction.discard()


def write_lines(values: Iterable[object], path: Path | None = None) -> None:
    """Write each of `values` as a line of JSON to `path`, or to stdout."""
    get_output_guard()
    if path:
        validate_json_lines_output(path)
    if str(path or "-") == "-" and is_stdout_pipe():
        values = _mark_if_incomplete(values)
    with open_output(path) as stream:
        for value in values:
            stream.write(format_line(value))


def _mark_if_incomplete(values: Iterable[object]) -> Iterator[object]:
    """Add `_INCOMPLETE_FIELD` to the records among `values` once an input is known to be missing."""
    context = click.get_current_context()
    messages: Messages = context.obj
    named_inputs = (*context.params.get("files", ()), *context.params.get("paths", ()))
    will_miss_input = any(path != "-" and not os.access(path, os.R_OK) for path in named_inputs)
    for value in values:
        is_marked = (will_miss_input or messages.has_missing_input) and isinstance(value, dict)
        yield {_INCOMPLETE_FIELD: True, **cast(dict[str, object], value)} if is_marked else value


def with_progress[T](items: Iterable[T], messages: Messages, description: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, and count them on stderr under `description` if stderr is a terminal and stdout is not."""
    if messages.quiet or not sys.stderr.isatty() or sys.stdout.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        yield from progress.track(items, total=total, description=description)
