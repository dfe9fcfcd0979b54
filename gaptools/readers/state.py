"""Decides which files an incremental run of gf-clean can skip."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO

import ujson

from gaptools.atomic_write import atomic_write
from gaptools.errors import GapToolsError
from gaptools.readers.context import ReadOptions
from gaptools.records import format_line

_KEY = "gf-clean state"


class State:
    """The state file at `path`. `revisions` maps the name of each file that was read without error to its revision."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            content = path.read_bytes()
            self.revisions: dict[str, str] = dict(ujson.loads(content)[_KEY]) if content else {}
        except FileNotFoundError:
            self.revisions = {}
        except ValueError, KeyError, TypeError:
            raise GapToolsError(f"{path}: this is not a state file of gf-clean; remove it, or name another") from None

    def save(self) -> None:
        with atomic_write(self._path) as stream:
            stream.write(format_line({_KEY: dict(sorted(self.revisions.items()))}))


def build_settings_key(options: ReadOptions, dependencies: Iterable[str]) -> bytes:
    """Return all that a result depends on besides its text. A dependency is a file, a directory or any other string."""
    # Existing state files hold digests of exactly this text.
    key = (
        f"Options(format={options.format!r}, encoding={options.encoding!r}, lang={options.lang!r}, "
        f"lines={options.lines}, gap_styles=frozenset()){sorted(options.gap_styles)}"
    ).encode()
    for dependency in dependencies:
        key += hashlib.sha256(os.fsencode(dependency)).digest()
        for path in (
            sorted(Path(dependency).rglob("*")) if dependency and Path(dependency).is_dir() else [Path(dependency)]
        ):
            if path.is_file():
                with path.open("rb") as stream:
                    key += hashlib.file_digest(stream, "sha256").digest()
    return key


def compute_revision(stream: IO[bytes], settings_key: bytes) -> str:
    """Return a digest of `settings_key` and `stream`, which is rewound. A copied file may keep an old timestamp."""
    hasher = hashlib.sha256(settings_key)
    while block := stream.read(2**20):
        hasher.update(block)
    stream.seek(0)
    return hasher.hexdigest()
