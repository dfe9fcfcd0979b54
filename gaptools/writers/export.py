"""Exports records to one worksheet or quiz file, with its key."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO

from gaptools.atomic_write import OutputTransaction
from gaptools.errors import GapToolsError, InputError, Notify
from gaptools.records import Record, format_line
from gaptools.text.blanks import enumerate_blanks
from gaptools.writers.choices import assign_choices
from gaptools.writers.kinds import create_exercise
from gaptools.writers.layout import Exercise
from gaptools.writers.registry import ExportOptions, Writer, load_writer
from gaptools.writers.regroup import assign_ids, regroup, remove_absolute_directories
from gaptools.writers.splitting import ExerciseTooLongError, split_exercise

NO_EXERCISE_MESSAGE = "there is no exercise to export, so nothing was written"


def prepare_exercises(
    records: Iterable[Record], options: ExportOptions, on_warning: Notify, on_error: Notify
) -> Iterator[Exercise]:
    """Yield the exercises in `records`. Each one that the format cannot hold is reported to `on_error` instead."""
    writer, is_source = load_writer(options.to), options.output_format.is_source
    if options.regroup is not False:
        records = regroup(records, always=bool(options.regroup))
    for record in assign_ids(_filter_gapped(records, on_warning), hide_directories=not is_source):
        if options.instruction:
            record = {**record, "instruction": options.instruction}
        if options.title and is_source:  # which has no heading but those of its exercises
            record = {**record, "title": options.title}
        try:
            exercise = create_exercise(record, options)
            if (record_with_choices := assign_choices(exercise)) is not record:
                exercise = create_exercise(record_with_choices, options)
            if not is_source:
                exercise.check()
            parts = list(_fit_to_format(exercise, writer))
        except InputError as error:
            on_error(f"{record['id'][:200]!r} is left out: {error}")
        else:
            if len(parts) > 1:
                on_warning(f"{record['id'][:200]!r} is too long for one question, and is split into {len(parts)}")
            yield from parts


def _fit_to_format(exercise: Exercise, writer: Writer) -> Iterator[Exercise]:
    """Yield `exercise`, or its parts if it is too long for `writer`. Raises `InputError` if it does not fit at all."""
    try:
        writer.check(exercise)
    except ExerciseTooLongError as error:
        for part in split_exercise(exercise, error):
            yield from _fit_to_format(part, writer)
    else:
        yield exercise


def build_key_record(exercise: Exercise, first_exercise: Exercise) -> Record:
    """Return the key's record for `exercise`, which is in the file that starts with `first_exercise`."""
    key_gaps = {id(blank.gap): exercise.build_key_gap(blank) for blank in exercise.blanks}
    record: Record = {
        **exercise.record,
        "gaps": [key_gaps.get(id(gap), gap) for gap in exercise.record["gaps"]],
        "word_bank": exercise.bank,
        "sheet": exercise.digest,
        "worksheet": first_exercise.digest,
    }
    record.pop("ignore_case", None)
    if exercise.options.ignore_case:
        record["ignore_case"] = True
    return record if exercise.options.output_format.is_source else _remove_directories(record)


def _remove_directories(record: Record) -> Record:
    """Return the key's `record` without absolute paths in `source`, `example` and `gaptools_origin`."""
    record = record.copy()
    record.pop("gaptools_origin", None)
    if "source" in record:
        record["source"] = {**record["source"], "id": remove_absolute_directories(record["source"]["id"])}
    if isinstance(record.get("example"), str):
        record["example"] = remove_absolute_directories(record["example"])
    return record


def write_exercises(
    exercises: Iterable[Exercise],
    transaction: OutputTransaction,
    output: Path | IO[bytes],
    key_output: Path | IO[bytes] | None = None,
    writer: Writer | None = None,
) -> None:
    """Write `exercises` to `output` and their key to `key_output`. Paths change when `transaction` commits.

    `writer` replaces the writer of the exercises' format. Raises `GapToolsError` if there is no exercise.
    """
    remaining = iter(exercises)
    if (first := next(remaining, None)) is None:
        raise GapToolsError(NO_EXERCISE_MESSAGE)
    with ExitStack() as stack:

        def open_stream(target: Path | IO[bytes]) -> IO[bytes]:
            return stack.enter_context(transaction.open(target)) if isinstance(target, Path) else target

        def add_to_key(exercise: Exercise) -> Exercise:
            if key_stream and exercise.blanks:
                key_stream.write(format_line(build_key_record(exercise, first)))
            return exercise

        key_stream, stream = open_stream(key_output) if key_output else None, open_stream(output)
        writer = writer or load_writer(first.options.to)
        stream.writelines(writer.render(map(add_to_key, chain([first], remaining)), first.options))
        stream.flush()


def _filter_gapped(records: Iterable[Record], on_warning: Notify) -> Iterator[Record]:
    skipped_count = overlap_count = 0
    for record in records:
        if not record.get("gaps"):
            skipped_count += 1
            continue
        if any("type" in gap for gap in record["gaps"]):
            overlap_count += len(record["gaps"]) - len(enumerate_blanks(record))
        yield record
    if skipped_count:
        on_warning(f"skipped {skipped_count} record{'s' * (skipped_count > 1)} with no gap")
    if overlap_count:
        on_warning(f"left out {overlap_count} gap{'s' * (overlap_count > 1)} that overlapped an earlier one")
