import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from bundles.toy import BASE
from commands import run

from gaptools.bundles.language_models import cache as cache_module
from gaptools.bundles.language_models import loader


def test_a_repeated_run_does_not_load_the_model(bundle, monkeypatch):
    fresh = bundle("eat", "--no-cache").data
    bundle("eat", "--size", 1, "--keep-ambiguous")
    assert bundle("eat").data == fresh
    monkeypatch.setattr(loader, "_load_arpa", lambda path: pytest.fail("the model was loaded"))
    assert bundle("eat").data == fresh


def test_no_cache_writes_nothing(bundle, cache):
    bundle("eat", "--no-cache")
    assert not cache.exists()


def test_changed_model_invalidates_cache(bundle, arpa, tmp_path):
    model = tmp_path / "mine.arpa"
    model.write_text(arpa.read_text())
    assert bundle("eat", lm=model).records[0]["rivals"][0]["word"] == "make"
    model.write_text(arpa.read_text().replace("make", "cook"))
    os.utime(model, (1, 1))
    assert bundle("eat", lm=model).records[0]["rivals"][0]["word"] == "cook"


def test_corrupt_cache_causes_one_warning(bundle, cache):
    good = bundle("eat").data
    (cache / "fillers.sqlite").write_bytes(b"not a database" * 100)
    result = bundle("eat")
    assert result.data == good
    assert result.stderr.count("without the cache") == 1


def test_oldest_entries_are_evicted(bundle, cache, monkeypatch):
    monkeypatch.setattr(cache_module, "MAX_ROWS", 3)
    bundle("eat")
    with closing(sqlite3.connect(cache / "fillers.sqlite")) as database:
        assert database.execute("SELECT count(*) FROM fillers").fetchone() == (3,)


def test_concurrent_runs_share_one_cache(bundle, arpa):
    base = [{"text": sentence, "lang": "en"} for sentence in BASE]
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: run("gf-bundle", "eat", "--lm", arpa, stdin=base), range(4)))
    assert {(result.data, result.stderr) for result in results} == {(bundle("eat", "--no-cache").data, "")}
