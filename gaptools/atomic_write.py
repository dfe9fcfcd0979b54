"""Replaces files so that a reader finds either the old content or the complete new content."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Self

_FILE_DESCRIPTOR_PATH = re.compile(r"/dev/std(?:out|err)|/(?:dev|proc/[^/]+)/fd/\d+")


def is_replaceable(path: Path) -> bool:
    """Return whether `path` is a regular file or does not exist, and does not stand for an open file descriptor."""
    return not _FILE_DESCRIPTOR_PATH.fullmatch(str(path)) and (path.is_file() or not path.exists())


class OutputTransaction:
    """A context manager that replaces several files together, once all of them are completely on disk.

    If the block raises, or calls `discard`, no file changes.
    """

    def __init__(self) -> None:
        self._temporary_paths: dict[Path, Path] = {}
        self._removed_paths: list[Path] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, exception_type: type[BaseException] | None, *_: object) -> None:
        try:
            if exception_type is None:
                for target, temporary_path in self._temporary_paths.items():
                    temporary_path.replace(target)
                for path in self._removed_paths:
                    path.unlink(missing_ok=True)
        finally:
            self.discard()

    @contextmanager
    def open(self, path: Path) -> Iterator[IO[bytes]]:
        """Open the new content of `path`. A device, a pipe or a file descriptor is appended to at once."""
        if not is_replaceable(path):
            with path.open("ab") as stream:
                yield stream
            return
        target = path.resolve()
        temporary_path = self._temporary_paths[target] = target.with_name(f".gaptools-{os.urandom(8).hex()}.tmp")
        try:
            with temporary_path.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, temporary_path)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
        except BaseException as error:
            self._temporary_paths.pop(target, None)
            temporary_path.unlink(missing_ok=True)
            if isinstance(error, OSError) and error.filename in (None, str(temporary_path)):
                error.filename = str(path)
            raise

    def remove(self, path: Path) -> None:
        """Delete `path` when the transaction commits."""
        self._removed_paths.append(path)

    def discard(self) -> None:
        """Drop all pending changes."""
        for temporary_path in self._temporary_paths.values():
            temporary_path.unlink(missing_ok=True)
        self._temporary_paths.clear()
        self._removed_paths.clear()


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """Open the new content of `path`, which replaces the old content unless the block raises."""
    with OutputTransaction() as transaction, transaction.open(path) as stream:
        yield stream
