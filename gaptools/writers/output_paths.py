"""Gives each source a path of its own inside an output directory, the same in every run."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from gaptools.errors import InputError
from gaptools.sheet_index import SheetIndex, compute_digest

_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"|?*\\]|\A\.(?=\.\Z)|[. ]\Z')
_MAX_NAME_BYTES = 200


class SheetSource(NamedTuple):
    """What one sheet is made from. `origin` is the file that a record with an id of its own was read from, or ""."""

    name: str
    origin: str


def compute_source_digest(index: SheetIndex, source: SheetSource) -> str:
    """Return the identity of `source` in `index`, which does not depend on the base directory."""
    if not source.origin:
        return index.compute_file_digest(source.name)
    return compute_digest(repr((index.compute_file_digest(source.origin), source.name)).encode())


class PathAllocator:
    """Mirrors sources' paths from `base_directory` down into the directory of `index`, and appends `suffix`.

    A name keeps its source's extension ("lyon.txt.html"). A file that the index does not list, as in a directory that
    has no index yet, belongs to the source whose path it mirrors.
    """

    def __init__(self, index: SheetIndex, suffix: str, base_directory: Path) -> None:
        self._index = index
        self._suffix = suffix
        self._base_directory = os.path.normpath(base_directory.absolute())
        self._owners = {_normalize_filename(name): entry.source for name, entry in index.entries.items()}
        self._allocated: set[str] = set()
        self._list_directory = cache(_list_directory)

    def allocate(self, source: SheetSource) -> Path:
        """Return the path of the sheet of `source`. Raises `InputError` if a link leads out of the directory."""
        stem = "/".join(map(_sanitize_filename, self._get_parts(source.name)))
        name = next(name for name in self._iter_names(stem) if self._is_available(name, source))
        self._allocated.add(_normalize_filename(name))
        return self.resolve(name)

    def resolve(self, name: str) -> Path:
        """Return the path of the entry `name`. Raises `InputError` if it is outside the directory."""
        directory = self._index.directory
        if not Path(os.path.realpath(directory / name)).is_relative_to(os.path.realpath(directory)):
            raise InputError(f"{directory / name} is not written: a link leads out of {directory}; remove the link")
        return directory / name

    def allocate_backup(self, path: Path) -> Path:
        """Return an unused path for a copy of the sheet at `path`."""
        stem = path.relative_to(self._index.directory).as_posix().removesuffix(self._suffix)
        name = next(
            name
            for name in self._iter_names(f"{stem}.edited")
            if not os.path.lexists(self._index.directory / name)
            and _normalize_filename(name) not in self._allocated
            and _normalize_filename(name) not in self._owners
        )
        self._allocated.add(_normalize_filename(name))
        return self.resolve(name)

    def _iter_names(self, stem: str) -> Iterator[str]:
        return (f"{stem}{f'~{number}' if number > 1 else ''}{self._suffix}" for number in count(1))

    def _is_available(self, name: str, source: SheetSource) -> bool:
        if (normalized_name := _normalize_filename(name)) in self._allocated:
            return False
        if normalized_name in self._owners:
            return self._owners[normalized_name] == compute_source_digest(self._index, source)
        path = self._index.directory / name
        existing_name = self._list_directory(path.parent).get(_normalize_filename(path.name))
        return existing_name is None or (existing_name == path.name and self._is_implied(name, source))

    def _is_implied(self, name: str, source: SheetSource) -> bool:
        mirrored_name = "stdin" if source.name == "-" else "/".join(self._get_parts(source.name))
        return not source.origin and name == mirrored_name + self._suffix

    def _get_parts(self, name: str) -> tuple[str, ...]:
        path, absolute_path = Path(name), Path(os.path.normpath(Path(name).absolute()))
        if absolute_path.is_relative_to(self._base_directory):
            path = absolute_path.relative_to(self._base_directory)
        return path.relative_to(path.anchor).parts or ("exercise",)


def _list_directory(directory: Path) -> dict[str, str]:
    """Return the names in `directory` by their normalized form."""
    return {_normalize_filename(path.name): path.name for path in directory.iterdir()} if directory.is_dir() else {}


def _sanitize_filename(name: str) -> str:
    name = "stdin" if name == "-" else _UNSAFE.sub("_", name)
    return name.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")


def _normalize_filename(name: str) -> str:
    """Many file systems ignore case and Unicode normalization form."""
    return unicodedata.normalize("NFC", name).casefold()
