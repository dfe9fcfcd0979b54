"""Lists the files under a directory, in the same order on every run."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from gaptools.errors import Notify

_IGNORED_FILENAMES = frozenset(("thumbs.db", "desktop.ini", "__macosx", "icon\r"))


def walk(directory: str, on_error: Notify) -> Iterator[str]:
    """Yield paths that start with `directory` as given. Links are followed, but no directory is visited twice.

    A directory that cannot be listed is reported to `on_error`.
    """
    visited: set[tuple[int, int]] = set()
    pending, links = [directory], list[str]()
    while pending or links:
        # Linked directories come last, so that a new link never changes the ids of existing files.
        path = pending.pop() if pending else links.pop(0)
        try:
            status = Path(path).stat()
            if (status.st_dev, status.st_ino) in visited:
                continue
            visited.add((status.st_dev, status.st_ino))
            with os.scandir(path) as found:
                entries = sorted((entry for entry in found if not _is_hidden(entry.name)), key=lambda entry: entry.name)
        except OSError as error:
            on_error(f"{path}: {error.strerror}")
            continue
        directories: list[str] = []
        for entry in entries:
            if (file_type := _get_file_type(entry)) == stat.S_IFDIR:
                (links if entry.is_symlink() else directories).append(entry.path)
            elif file_type == stat.S_IFREG:  # reading a named pipe could block forever
                yield entry.path
        pending += reversed(directories)


def _get_file_type(entry: os.DirEntry[str]) -> int:
    try:
        return stat.S_IFMT(entry.stat().st_mode)
    except OSError:  # a broken link, which is reported when it is opened
        return stat.S_IFREG


def _is_hidden(name: str) -> bool:
    """Return whether `name` is that of a hidden file, an office program's lock file or an editor's backup."""
    return (
        name.startswith((".", "~$")) or name.endswith(("~", "#", ".lock", ".lck")) or name.lower() in _IGNORED_FILENAMES
    )
