import gzip
import math

import pytest
from bundles.toy import BASE, compute_distribution

from gaptools.bundles.language_models.arpa import ArpaModel
from gaptools.bundles.language_models.base import GapContext


@pytest.mark.parametrize("sentence", [*BASE[:6], "Eat an apple!", "Zebras often eat.", "We eat zebra soup."])
def test_substitutes_are_those_of_scoring_every_word_in_turn(arpa, sentence):
    start = sentence.lower().index("eat")
    (found,) = ArpaModel(arpa).predict_fillers([GapContext.from_span(sentence, start, start + 3)])
    expected = {word: math.log(probability) for word, probability in compute_distribution(sentence).items()}
    assert found.words == pytest.approx(expected, abs=0.002)


def test_fillers_are_truncated_and_case_variants_are_summed(tmp_path):
    unigrams = [f"{-3 - number / 1000} w{number}" for number in range(1200)]
    path = tmp_path / "flat.arpa"
    path.write_text("\n".join(["\\data\\", "\\1-grams:", "-3 W0", *unigrams, "\\end\\"]))
    (found,) = ArpaModel(path).predict_fillers([GapContext("a ", "b", ".")])
    assert list(found.words) == [f"w{number}" for number in range(1000)]
    assert found.floor == found.words["w999"]
    assert found.words["w0"] - found.words["w1"] == pytest.approx(math.log(2), abs=0.01)


@pytest.mark.parametrize(
    ("name", "save"),
    [("a.arpa.gz", gzip.compress), ("B.ARPA", lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"))],
)
def test_arpa_file_variants_are_parsed(bundle, arpa, tmp_path, name, save):
    (tmp_path / name).write_bytes(save(arpa.read_bytes()))
    (made,) = bundle("eat", lm=tmp_path / name).records
    assert [made | {"lm": str(arpa)}] == bundle("eat").records


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[: data.index(b"\\3-grams")], "truncated"),
        (lambda data: data.replace(b"eat an apple", b"eat an"), "is not a 3-gram"),
        (lambda data: data.replace(b"\\2-grams:", b"\\2-grams:\nnan eat an"), "is not a 2-gram"),
        (lambda data: b"\0\1 binary", "lists no n-grams"),
    ],
)
def test_a_damaged_model_is_refused(bundle, arpa, tmp_path, damage, cause):
    (tmp_path / "bad.arpa").write_bytes(damage(arpa.read_bytes()))
    assert cause in bundle("eat", lm=tmp_path / "bad.arpa", status=1).stderr


def test_a_missing_model_is_named(bundle):
    assert "gone.arpa: No such file" in bundle("eat", lm="gone.arpa", status=1).stderr
