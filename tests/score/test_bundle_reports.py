import pytest
from commands import exercise, run

# After "we", both "eat" and "see" are likely, "see" the more so; after "cows", only "eat" is.
ARPA = """\\data\\
ngram 1=7
ngram 2=3

\\1-grams:
-1.0\t<s>\t0
-1.0\t</s>
-2.0\t<unk>
-1.0\twe\t-1
-1.0\tcows\t-1
-1.0\teat\t0
-1.0\tsee\t0

\\2-grams:
-0.6\twe eat
-0.3\twe see
-0.1\tcows eat

\\end\\
"""


@pytest.fixture
def score(tmp_path):
    (tmp_path / "tiny.arpa").write_text(ARPA)
    options = ["--no-cache", "--lm", tmp_path / "tiny.arpa"]
    return lambda records, *more, status=0: run("gf-score", *options, *more, stdin=records, status=status)


def test_second_sentence_disambiguates_bundle(score):
    bundle = exercise("we [[eat]]\ncows [[eat]]", id="b", lang="en", kind="bundle", target="eat", strategy="maximize")
    assert [size["solved"] for size in score([bundle]).records[0]["strategies"]["maximize"]] == [0, 1]
    rows = [line.split()[:4] for line in score([bundle], "--table").stdout.splitlines()]
    assert ["maximize", "2", "1", "1.00"] in rows and rows[-3][:3] == ["b", "eat", "see"]


def test_exercise_is_scored_as_bundle_unless_answers_differ(score):
    result = score([exercise("we [[eat]]\nwe [[see]]"), exercise("cows [[eat]]")], status=1)
    assert "line 1" in result.stderr and "one word" in result.stderr
    assert [item["sizes"][0]["solved"] for item in result.records[0]["items"]] == [True]
