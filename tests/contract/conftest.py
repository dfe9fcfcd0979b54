import pytest
from commands import exercise, jsonl
from contract.samples import ANSWER, ARPA, GOOD, PAIR


@pytest.fixture
def get_call(tmp_path):
    """A function from a command's name to its arguments and one valid line of input."""
    (tmp_path / "key.jsonl").write_bytes(jsonl([exercise("Il [[dormait]].", id="good")]))
    (tmp_path / "tiny.arpa").write_text(ARPA)
    arguments = {
        "predict": ["-e", "fr/imparfait"],
        "bundle": ["dormait", "--size", "1", "--keep-ambiguous", "--no-cache", "--lm", tmp_path / "tiny.arpa"],
        "grade": [tmp_path / "key.jsonl"],
        "train": ["--out", tmp_path / "model", "--epochs", "1"],
    }
    lines = {"grade": ANSWER, "train": PAIR}
    return lambda name: ([f"gf-{name}", *map(str, arguments.get(name, []))], jsonl([lines.get(name, GOOD)]))
