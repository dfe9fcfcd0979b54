"""Exports one file for each source into a directory, and updates the key and the index along with the files."""

import io
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from gaptools.atomic_write import OutputTransaction, is_replaceable
from gaptools.errors import GapToolsError, InputError, Notify, format_os_error
from gaptools.records import Record, format_line, parse_record
from gaptools.sheet_index import IndexEntry, SheetIndex, compute_digest, is_invalidation_record
from gaptools.text.segments import get_document_id, get_record_id
from gaptools.writers.export import NO_EXERCISE_MESSAGE, build_key_record, prepare_exercises, write_exercises
from gaptools.writers.kinds import create_exercise
from gaptools.writers.layout import Exercise
from gaptools.writers.output_paths import PathAllocator, SheetSource, compute_source_digest
from gaptools.writers.registry import ExportOptions
from gaptools.writers.regroup import assign_ids


def export_to_directory(
    records: Iterable[Record],
    options: ExportOptions,
    output_directory: Path,
    base_directory: Path,
    key_path: Path | None,
    on_warning: Notify,
    on_error: Notify,
) -> None:
    """Write a sheet for each source of `records`, at its path relative to `base_directory`.

    An unmodified sheet is removed if its source has no gap, or if an invalidation record names its file and `records`
    no longer has its source. The key at `key_path` keeps the records of all other sources. A sheet that cannot be
    written is reported to `on_error`, and the others are still written.
    """
    all_records = list(records)
    records = [record for record in all_records if not is_invalidation_record(record)]
    index, old_key = SheetIndex(output_directory), _read_key(key_path)
    exercises_by_source: defaultdict[SheetSource, list[Exercise]] = defaultdict(list)
    for exercise in prepare_exercises(records, options, on_warning, on_error):
        exercises_by_source[_get_source(exercise.record, exercise.get_output_name())].append(exercise)
    gapped_sources = {_get_source(record) for record in records if record.get("gaps") != []}
    revisions = {_get_source(record): record.get("gaptools_origin", {}).get("revision") for record in records}
    input_paths = {os.path.realpath(name) for source in revisions for name in source if "\0" not in name}
    suffix, old_entries = options.output_format.suffixes[0], index.entries.copy()
    with OutputTransaction() as transaction:
        allocator = PathAllocator(index, suffix, base_directory)
        updater = _SheetUpdater(index, allocator, transaction, input_paths, on_warning)
        for source, exercises in exercises_by_source.items():
            with _report_errors(on_error):
                updater.write_sheet(source, exercises, revisions.get(_get_source(exercises[0].record)))
        for source, revision in revisions.items():
            if source not in gapped_sources:
                with _report_errors(on_error):
                    updater.clear_source(source, revision)
        for name in _find_orphaned_sheets(index, all_records, [*revisions, *exercises_by_source], suffix):
            with _report_errors(on_error):
                updater.remove_orphaned_sheet(name)
        if key_path and updater.exercises_by_digest:
            with transaction.open(key_path) as stream:
                stream.writelines(map(format_line, _merge_key(old_key, updater.exercises_by_digest, index, options)))
        if index.entries != old_entries:
            index.save(transaction)
    if not (exercises_by_source or updater.exercises_by_digest or index.is_incremental or any(revisions.values())):
        raise GapToolsError(NO_EXERCISE_MESSAGE)


class _SheetUpdater:
    """Writes and removes the sheets of `index` in `transaction`, and updates the entries of `index` in memory.

    Attributes:
        exercises_by_digest: The new exercises for the digest of each source whose sheet was written or removed.
    """

    def __init__(
        self,
        index: SheetIndex,
        allocator: PathAllocator,
        transaction: OutputTransaction,
        input_paths: Collection[str],
        on_warning: Notify,
    ) -> None:
        self._index = index
        self._allocator = allocator
        self._transaction = transaction
        self._input_paths = input_paths
        self._on_warning = on_warning
        self.exercises_by_digest: dict[str, Sequence[Exercise]] = {}

    def write_sheet(self, source: SheetSource, exercises: Sequence[Exercise], revision: str | None) -> None:
        """Write the sheet of `source`. If the existing sheet was modified, a copy of it is kept."""
        path, name = self._allocate_path(source)
        buffer = io.BytesIO()
        write_exercises(exercises, self._transaction, buffer)
        if name in self._index.entries and self._is_modified(name):
            backup_path = self._allocator.allocate_backup(path)
            self._write_file(backup_path, path.read_bytes())
            self._on_warning(f"{path} was modified after its export; that version is now {backup_path}")
        self._write_file(path, buffer.getvalue())
        entry = self._index.entries[name] = self._create_entry(source, revision, compute_digest(buffer.getvalue()))
        self.exercises_by_digest[entry.source] = exercises

    def clear_source(self, source: SheetSource, revision: str | None) -> None:
        """Remove the sheet of `source`, which has no gap, and record that `revision` is complete."""
        _, name = self._allocate_path(source)
        old_entry = self._index.entries.get(name)
        entry = self._create_entry(source, revision, None)
        if not self._remove_file(name):
            entry = entry._replace(content=old_entry and old_entry.content)
        elif old_entry and old_entry.content:
            self.exercises_by_digest[entry.source] = []
        if old_entry or revision:
            self._index.entries[name] = entry

    def remove_orphaned_sheet(self, name: str) -> None:
        """Remove the sheet `name`, whose source its input file no longer yields."""
        if self._remove_file(name):
            self.exercises_by_digest[self._index.entries.pop(name).source] = []
        else:
            self._index.entries[name] = self._index.entries[name]._replace(revision=None)

    def _allocate_path(self, source: SheetSource) -> tuple[Path, str]:
        """Return the path of the sheet of `source`, and its name in the index."""
        path = self._allocator.allocate(source)
        if os.path.realpath(path) in self._input_paths:
            raise InputError(f"{path} is not written: it is one of the sources; choose another directory")
        return path, path.relative_to(self._index.directory).as_posix()

    def _create_entry(self, source: SheetSource, revision: str | None, content: str | None) -> IndexEntry:
        input_file = self._index.compute_file_digest(source.origin or source.name)
        return IndexEntry(compute_source_digest(self._index, source), input_file, revision, content)

    def _is_modified(self, name: str) -> bool:
        """Return whether the file `name` exists, and its content is not the one that the index records."""
        path, entry = self._index.directory / name, self._index.entries.get(name)
        return path.is_file() and (entry is None or entry.content != compute_digest(path.read_bytes()))

    def _write_file(self, path: Path, content: bytes) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._transaction.open(path) as stream:
            stream.write(content)

    def _remove_file(self, name: str) -> bool:
        """Remove the file `name`, if it exists. Return False if it is kept because it may have been modified."""
        path = self._allocator.resolve(name)
        if self._is_modified(name):
            self._on_warning(f"kept {path}, which may have been edited, although its text no longer has a gap")
            return False
        if path.is_file():
            self._on_warning(f"removed {path}, since its text no longer has a gap")
            self._transaction.remove(path)
        return True


@contextmanager
def _report_errors(on_error: Notify) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        on_error(str(error))
    except OSError as error:
        on_error(format_os_error(error))


def _find_orphaned_sheets(
    index: SheetIndex, records: Iterable[Record], sources: Iterable[SheetSource], suffix: str
) -> list[str]:
    """Return the names with `suffix` whose input file `records` invalidates, and whose source is not in `sources`."""
    paths = (record["gaptools_origin"]["path"] for record in filter(is_invalidation_record, records))
    invalidated_files = set(map(index.compute_file_digest, paths))
    source_digests = {compute_source_digest(index, source) for source in sources}
    return [
        name
        for name, entry in index.entries.items()
        if name.endswith(suffix) and entry.input_file in invalidated_files and entry.source not in source_digests
    ]


def _get_source(record: Record, name: str | None = None) -> SheetSource:
    document_id = get_document_id(record)
    origin = record["gaptools_origin"]["path"] if "gaptools_origin" in record else ""
    return SheetSource(name or document_id, "" if origin == document_id else origin)


def _read_key(path: Path | None) -> list[Record]:
    if path is None or not (is_replaceable(path) and path.exists()):
        return []
    try:
        return [parse_record(line) for line in path.read_bytes().split(b"\n") if line.strip()]
    except InputError as error:
        raise GapToolsError(f"{path} is not a key ({error}); remove it, or give --key another file") from None


def _merge_key(
    old_key: Iterable[Record],
    exercises_by_digest: Mapping[str, Sequence[Exercise]],
    index: SheetIndex,
    options: ExportOptions,
) -> list[Record]:
    """Return `old_key` with the records of the sources in `exercises_by_digest` replaced, and with unique ids."""

    def get_source_digest(record: Record) -> str:
        if "source_digest" in record:
            return record["source_digest"]
        exercise = create_exercise({**record, "id": get_record_id(record)}, options)
        return compute_source_digest(index, _get_source(record, exercise.get_output_name()))

    records = [record for record in old_key if get_source_digest(record) not in exercises_by_digest]
    for source_digest, exercises in exercises_by_digest.items():
        for exercise in exercises:
            if exercise.blanks:
                record = build_key_record(exercise, exercises[0])
                record["source_digest"] = source_digest
                records.append(record)
    return list(assign_ids(records, hide_directories=False))
