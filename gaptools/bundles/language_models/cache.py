"""Filler distributions on disk, in one SQLite file that concurrent runs share."""

import hashlib
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import ujson

from gaptools.bundles.language_models.base import Fillers, GapContext, LanguageModel, LogProbabilities
from gaptools.errors import Notify

FORMAT_VERSION = 2  # incremented whenever a model's results would change
MAX_ROWS = 100_000
_MEMORY_CACHE_SIZE = 2000
_LOCK_TIMEOUT_SECONDS = 30


class Store:
    """JSON values by key, in `directory`. After an error, `notify` is told once and the store is disabled."""

    def __init__(self, directory: Path | None, notify: Notify) -> None:
        self._path = directory / "fillers.sqlite" if directory else None
        self._notify = notify

    def read(self, keys: Sequence[bytes]) -> dict[bytes, Any]:
        found = {}
        if self._path and keys:
            with self._handle_errors(), self._open(self._path) as database:
                for key in keys:
                    for (value,) in database.execute("SELECT value FROM fillers WHERE key = ?", (key,)):
                        found[key] = ujson.loads(zlib.decompress(value))
        return found

    def write(self, values: dict[bytes, Any]) -> None:
        if self._path and values:
            rows = [(key, zlib.compress(ujson.dumps(value).encode(), 1)) for key, value in values.items()]
            with self._handle_errors(), self._open(self._path) as database, database:
                database.executemany("INSERT OR IGNORE INTO fillers VALUES (?, ?)", rows)
                database.execute("DELETE FROM fillers WHERE rowid <= (SELECT max(rowid) FROM fillers) - ?", (MAX_ROWS,))

    @contextmanager
    def _open(self, path: Path) -> Iterator[sqlite3.Connection]:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=_LOCK_TIMEOUT_SECONDS)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS fillers (key BLOB PRIMARY KEY, value BLOB)")
            yield database

    @contextmanager
    def _handle_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, zlib.error) as error:
            self._notify(f"continuing without the cache {self._path} ({error}); delete it, or name another --cache")
            self._path = None


class CachedModel:
    """A `LanguageModel` that calls `load` only when `store` lacks a result. `identity` must change with its weights."""

    def __init__(self, identity: str, load: Callable[[], LanguageModel], store: Store) -> None:
        self._identity = identity
        self._load = load
        self._store = store
        self._recent: dict[bytes, Any] = {}

    def predict_fillers(self, gap_contexts: Sequence[GapContext]) -> list[Fillers]:
        values = self._look_up("fillers", gap_contexts, lambda missing: self._model.predict_fillers(missing))
        return [Fillers(*value) for value in values]

    def search_compound_fillers(self, gap_contexts: Sequence[GapContext]) -> list[LogProbabilities]:
        return self._look_up("search", gap_contexts, lambda missing: self._model.search_compound_fillers(missing))

    def score_compound_fillers(self, gap_contexts: Sequence[GapContext]) -> list[float | None]:
        return self._look_up("score", gap_contexts, lambda missing: self._model.score_compound_fillers(missing))

    def find_similar_words(self, word: str) -> dict[str, float]:
        return {}

    @cached_property
    def _model(self) -> LanguageModel:
        return self._load()

    def _look_up[T](
        self, operation: str, gap_contexts: Sequence[GapContext], compute: Callable[[list[GapContext]], list[T]]
    ) -> list[T]:
        if len(self._recent) > _MEMORY_CACHE_SIZE:
            self._recent.clear()
        keys = [self._compute_key(operation, gap_context) for gap_context in gap_contexts]
        self._recent |= self._store.read([key for key in keys if key not in self._recent])
        if missing := {
            key: context for key, context in zip(keys, gap_contexts, strict=True) if key not in self._recent
        }:
            computed = dict(zip(missing, compute(list(missing.values())), strict=True))
            self._store.write(computed)
            self._recent |= computed
        return [self._recent[key] for key in keys]

    def _compute_key(self, operation: str, gap_context: GapContext) -> bytes:
        description = ujson.dumps([FORMAT_VERSION, self._identity, operation, *gap_context])
        return hashlib.blake2b(description.encode(), digest_size=16).digest()
