"""Reads many files in one run. An invalid file is reported, and the others are still read."""

import hashlib
import mimetypes
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from gaptools.errors import InputError, Notify
from gaptools.file_names import get_suffix
from gaptools.readers.context import ReaderContext, ReadOptions
from gaptools.readers.directories import walk
from gaptools.readers.read import format_location, get_printable_name, read_stream
from gaptools.readers.registry import can_be_document
from gaptools.readers.state import State, build_settings_key, compute_revision
from gaptools.records import Origin, Record
from gaptools.sheet_index import SheetIndex, create_invalidation_record
from gaptools.text.segments import IdAllocator, get_document_id

# The period in "M. Dupont", "M.Dupont" or "texte du 3.10" starts no extension.
_EXTENSION = re.compile(r"\.(?=.*[A-Za-z])(?:[a-z0-9]{1,8}|[A-Z0-9]{1,4})")


@dataclass
class FileSetReader:
    """Reads the files of one run of gf-clean.

    Attributes:
        options: The options for every file.
        on_warning: Receives warnings.
        on_error: Receives errors in a file.
        on_missing_input: Receives errors by which a whole directory, or a whole file that was named, is not read.
        state: The files to skip, which is updated in memory.
        sheet_index: The index whose complete revisions are skipped, or None if sheets are not tracked.
        dependencies: The files and strings whose change gives every file a new revision.
    """

    options: ReadOptions
    on_warning: Notify
    on_error: Notify
    on_missing_input: Notify
    state: State | None = None
    sheet_index: SheetIndex | None = None
    dependencies: Iterable[str] = ()
    _ids: IdAllocator = field(default_factory=IdAllocator)
    _named_files: set[str] = field(default_factory=set)
    _error_count: int = 0

    def __post_init__(self) -> None:
        self._settings_key = build_settings_key(self.options, self.dependencies)
        index = self.sheet_index
        self._complete_revisions = index.find_complete_revisions() if index else set()
        self._indexed_files = {entry.input_file for entry in index.entries.values()} if index else set()

    def find_files(self, paths: Iterable[str], excluded_paths: Iterable[Path]) -> list[str]:
        """Return the files in `paths` and the documents under its directories, once each, except `excluded_paths`."""
        excluded = [status for path in excluded_paths if (status := _get_status(path))]
        files: list[str] = []
        skipped_counts: Counter[str] = Counter()
        for path in paths:
            if path == "-" or not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir may raise)
                files.append(path)
                self._named_files.add(get_printable_name(path))
                continue
            for file in walk(path, self.on_missing_input):
                if (status := _get_status(Path(file))) and any(os.path.samestat(status, other) for other in excluded):
                    continue
                if can_be_document(file) or not _has_extension(file):
                    files.append(file)
                else:
                    skipped_counts[get_printable_name(get_suffix(file))] += 1
        if skipped_counts:
            kinds = ", ".join(f"{count} {kind}" for kind, count in sorted(skipped_counts.items()))
            self.on_warning(f"skipped files that are not documents: {kinds}")
        return list(dict.fromkeys(files))

    def read_path(self, path: str) -> Iterator[Record]:
        """Yield the records of the file at `path`, unless an incremental run can skip it."""
        name = get_printable_name(path)
        try:
            with Path(path).open("rb") as stream:
                if (self.state or self.sheet_index) and stream.seekable():
                    yield from self._read_incrementally(stream, name)
                else:
                    yield from self.read(stream, name)
        except OSError as error:
            self._report(name, error.strerror or str(error), is_whole_file=True)

    def read(self, stream: IO[bytes], name: str) -> Iterator[Record]:
        """Yield the records of `stream`, which has the file name `name`."""
        warnings: list[str] = []
        context = ReaderContext(name, self.options, warnings.append, lambda message: self._report(name, message))
        error_count, is_empty = self._error_count, True
        try:
            for record in read_stream(stream, context):
                is_empty = False
                yield self._assign_id(record, name)
        except InputError as error:
            self._report(name, str(error), is_whole_file=True)
        except OSError as error:
            self._report(name, error.strerror or str(error), is_whole_file=True)
        if is_empty and not warnings and self._error_count == error_count:
            warnings.append("there is no text in it")
        for warning in warnings:
            self.on_warning(f"{name}: {warning}")

    def _read_incrementally(self, stream: IO[bytes], name: str) -> Iterator[Record]:
        revision, error_count = compute_revision(stream, self._settings_key), self._error_count
        origin: Origin = {"path": name}
        if self.state:
            if self.state.revisions.get(name) != revision:
                for record in self.read(stream, name):
                    yield record if get_document_id(record) == name else {**record, "gaptools_origin": origin}
            if self._error_count == error_count:
                self.state.revisions[name] = revision
            return
        # Two files with the same content each need a sheet.
        revision = hashlib.blake2b(f"{revision}{name}".encode(), digest_size=16).hexdigest()
        if self.sheet_index and revision not in self._complete_revisions:
            self._ids = IdAllocator()  # an id must not depend on which other files this run reads
            records = list(self.read(stream, name))
            if self._error_count == error_count:
                origin["revision"] = revision
            for record in records:
                yield {**record, "gaptools_origin": origin}
            # The file may have no record now, or a later command may reject its records.
            if "revision" in origin and self.sheet_index.compute_file_digest(name) in self._indexed_files:
                yield create_invalidation_record(name)

    def _report(self, name: str, message: str, is_whole_file: bool = False) -> None:
        self._error_count += 1
        report = self.on_missing_input if is_whole_file and name in self._named_files else self.on_error
        report(format_location(name, message))

    def _assign_id(self, record: Record, name: str) -> Record:
        """Make the id of `record` unique. The ids of --lines cannot collide, and are not kept in memory."""
        if not (self.options.lines and record["id"].startswith(f"{name}#")):
            record["id"] = self._ids.allocate(record["id"])
        return record


def _has_extension(path: str) -> bool:
    suffix = Path(path.removesuffix(".gz")).suffix
    return bool(_EXTENSION.fullmatch(suffix)) or suffix.lower() in mimetypes.types_map


def _get_status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except OSError:
        return None
