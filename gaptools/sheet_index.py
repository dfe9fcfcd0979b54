"""The index in an output directory, which records the source of each sheet, and the revision it was made from."""

import hashlib
import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import ujson

from gaptools.atomic_write import OutputTransaction
from gaptools.errors import GapToolsError
from gaptools.records import Record, format_line

INDEX_FILE = ".gaptools-sheets.json"
FORMAT_VERSION = 1


class IndexEntry(NamedTuple):
    """One sheet.

    Attributes:
        source: A digest that identifies its source. The index holds no path, since learners may see the directory.
        input_file: A digest that identifies the file that contains its source.
        revision: The digest that `gf-clean --sheets` gave that file, or None.
        content: The digest of the bytes that gf-export wrote, or None if the source had nothing to gap.
    """

    source: str
    input_file: str
    revision: str | None
    content: str | None


def compute_digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()


def create_invalidation_record(path: str) -> Record:
    """Return the record that marks all existing sheets of the input file at `path` as out of date."""
    return {"id": path, "text": "", "gaps": [], "gaptools_origin": {"path": path}}


def is_invalidation_record(record: Record) -> bool:
    return not record["text"] and "gaptools_origin" in record and "revision" not in record["gaptools_origin"]


class SheetIndex:
    """The index of `directory`, which is empty if the directory has none.

    Attributes:
        entries: The entry for each path relative to `directory`.
        is_incremental: Whether `gf-clean --sheets` selects the input, so that an empty input is not an error.
    """

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.path = directory / INDEX_FILE
        self.entries: dict[str, IndexEntry] = {}
        self.is_incremental = False
        if self.path.exists():
            try:
                content = ujson.loads(self.path.read_bytes())
                if content["format"] != FORMAT_VERSION:
                    raise GapToolsError(f"{self.path} has format {content['format']}; upgrade gaptools")
                self.is_incremental = content["incremental"]
                self.entries = {name: IndexEntry(**entry) for name, entry in content["sheets"].items()}
            except ValueError, KeyError, TypeError, AttributeError:
                raise GapToolsError(f"{self.path} is damaged; delete it to make every sheet again") from None

    def find_complete_revisions(self) -> set[str]:
        """Return the revisions whose sheets all exist."""
        is_complete: defaultdict[str | None, bool] = defaultdict(lambda: True)
        for name, entry in self.entries.items():
            is_complete[entry.revision] &= entry.content is None or (self.directory / name).is_file()
        return {revision for revision, value in is_complete.items() if revision and value}

    def compute_file_digest(self, name: str) -> str:
        """Return a digest that identifies the input file `name`, or the record id `name` if it is not a path.

        The digest covers the path relative to `directory`, so it is stable when a common parent directory is moved.
        """
        path = Path(name)
        if "\0" not in name and (path.is_absolute() or os.path.isfile(path)):  # noqa: PTH113 (Path.is_file may raise)
            real_path = Path(os.path.realpath(path.parent), path.name)
            with suppress(ValueError):  # Windows has no relative path between two drives
                real_path = Path(os.path.relpath(real_path, os.path.realpath(self.directory)))
            name = f"file:{real_path.as_posix()}"
        return compute_digest(repr(name).encode())

    def enable_incremental_mode(self) -> None:
        """Set `is_incremental` on disk, creating the directory and the index if necessary."""
        if not self.is_incremental:
            self.is_incremental = True
            with OutputTransaction() as transaction:
                self.save(transaction)

    def save(self, transaction: OutputTransaction) -> None:
        """Write the index as part of `transaction`."""
        sheets = {name: entry._asdict() for name, entry in sorted(self.entries.items())}
        self.directory.mkdir(parents=True, exist_ok=True)
        with transaction.open(self.path) as stream:
            stream.write(format_line({"format": FORMAT_VERSION, "incremental": self.is_incremental, "sheets": sheets}))
