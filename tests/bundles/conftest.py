import pytest
from bundles.toy import BASE, write_arpa
from click.testing import CliRunner
from commands import Result, jsonl

from gaptools.cli.bundle import main


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GAPTOOLS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def arpa(tmp_path_factory):
    return write_arpa(tmp_path_factory.mktemp("ngrams") / "toy.arpa")


@pytest.fixture
def bundle(arpa):
    """Runs gf-bundle in this process, on sentences or records, with the toy n-gram model unless told otherwise."""

    def invoke(*arguments, base=BASE, status=0, lm=arpa):
        records = [{"text": item, "lang": "en"} if isinstance(item, str) else item for item in base]
        completed = CliRunner().invoke(
            main, ["--lm", *map(str, (lm, *arguments))], jsonl(records), catch_exceptions=False
        )
        assert completed.exit_code == status, completed.stderr
        return Result(completed.exit_code, completed.stdout_bytes, completed.stderr)

    return invoke
