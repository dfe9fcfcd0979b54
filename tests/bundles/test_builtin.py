"""gf-bundle and gf-score with the shipped filler models, and the options for small bases."""

import json

import pytest
from bundles.toy import CLEAR, VAGUE, get_lines
from commands import ROOT, answers, jsonl, run

from gaptools.fillers.model import SHIPPED_FILLERS_DIRECTORY, FillerQuery, load_filler_model
from gaptools.lang import SUPPORTED_LANGUAGES

SENTENCES = [{"text": (ROOT / "examples/bundles/sentences.txt").read_text("utf-8"), "lang": "en"}]
# The text before a gap, its answer, the text after it, and a wrong filler.
GAPS = {
    "de": ("Wir fahren morgen ", "mit", " dem Zug nach Berlin.", "für"),
    "en": ("My sister is afraid ", "of", " big dogs.", "at"),
    "es": ("Mañana vamos ", "a", " la playa con mis padres.", "sin"),
    "fr": ("Nous avons besoin ", "de", " temps pour finir.", "sur"),
}


def score_fillers(lang, before, answer, after, fillers):
    query = FillerQuery(len(before), len(before) + len(answer), fillers)
    return load_filler_model(lang).score_spans(before + answer + after, [query])[0]


@pytest.mark.parametrize("lang", SUPPORTED_LANGUAGES)
def test_model_is_small_and_ranks_answer_first(lang):
    assert sum(path.stat().st_size for path in (SHIPPED_FILLERS_DIRECTORY / lang).iterdir()) < 10_000_000
    before, answer, after, wrong_filler = GAPS[lang]
    scores = score_fillers(lang, before, answer, after, [answer, wrong_filler])
    assert load_filler_model(lang).words[scores.words.argmax()] == answer
    assert scores.fillers[0] > scores.fillers[1] + 2


def test_scores_do_not_depend_on_hidden_word():
    first, second = (
        score_fillers("en", "We ", answer, " the door at night.", ["lock"]) for answer in ("lock", "really admire")
    )
    assert first.fillers == pytest.approx(second.fillers, abs=0.2)


def test_phrases_and_unlisted_words_are_scored():
    fillers = ["in front of", "of front in"]
    phrase, shuffled = score_fillers("en", "The car is parked ", "behind", " the house.", fillers).fillers
    assert phrase > shuffled + 2
    fillers = ["glorping", "glorped"]
    assert not set(fillers) & set(load_filler_model("en").words)
    gerund_score, past_score = score_fillers("en", "She kept on ", "x", " all day.", fillers).fillers
    assert gerund_score > past_score


def test_default_model_needs_no_torch_and_other_words_change_nothing():
    result = run("gf-bundle", "make", stdin=SENTENCES, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "torch" not in result.stderr
    [record] = result.records
    assert (record["lm"], record["ambiguous"], answers(record)) == ("gaptools-fillers-en", False, ["make"] * 4)
    assert run("gf-bundle", "want", "make", stdin=SENTENCES).records[1] == record
    [item] = json.loads(run("gf-score", stdin=[record]).stdout)["items"]
    assert [size["d"] for size in item["sizes"]] == pytest.approx(record["disambiguation"], abs=0.01)


def test_vague_short_bundle_is_left_out():
    base = [{"text": "I really want it now. They want some of those.", "lang": "en"}]
    result = run("gf-bundle", "want", stdin=base, status=1)
    assert result.records == []
    assert "2 leave its bundle ambiguous" in result.stderr


def test_phrase_is_one_gap_in_each_sentence():
    sentences = [
        "Please do not give up before the end.",
        "My uncle had to give up smoking last year.",
        "They give uplifting talks at our school.",
        "Good players never give up hope.",
    ]
    base = [{"text": sentence, "lang": "en"} for sentence in sentences]
    [record] = run("gf-bundle", "give up", "--size", 3, "--keep-ambiguous", stdin=base).records
    assert answers(record) == ["give up"] * 3
    assert sorted(get_lines(record)) == sorted(sentences[:2] + sentences[3:])


def test_second_base_only_fills_up(bundle, tmp_path):
    fallback_path = tmp_path / "fallback.jsonl"
    fallback_path.write_bytes(jsonl([{"text": sentence, "lang": "en"} for sentence in CLEAR]))
    assert bundle("eat", base=VAGUE[:1], status=1).records == []
    [record] = bundle("eat", "--fill-from", fallback_path, base=VAGUE[:1]).records
    first, *others = get_lines(record)
    assert first == VAGUE[0]
    assert others
    assert set(others) <= set(CLEAR)
    base = [*VAGUE, *CLEAR]
    assert bundle("eat", "--fill-from", fallback_path, base=base).records == bundle("eat", base=base).records


def test_min_size_ends_bundle_once_it_is_clear(bundle):
    [complete] = bundle("eat").records
    [short] = bundle("eat", "--min-size", 2).records
    assert not short["ambiguous"]
    assert 2 <= len(get_lines(short)) < len(get_lines(complete))
    assert get_lines(short) == get_lines(complete)[: len(get_lines(short))]
