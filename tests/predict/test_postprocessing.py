"""What an exemplar shows as a whole: whole verbs, whole expressions, a slip."""

from itertools import pairwise

import pytest
from commands import answers, exercise, run

SPLIT_QUESTIONS = """[[Do]] you [[play]] tennis?\nLook! It [[is raining]].\nHe [[doesn't eat]] meat.
What [[are]] they [[watching]]?\nMy mum [[works]] in a bank.\nI [[am not listening]] now."""
PARTICLES_ALONE = "Ich räume die Küche [[auf]].\nKommst du [[mit]]?\nEr zog die Stiefel [[an]].\nMach die Tür [[zu]]!"
SLIPPED = "Er [[ging]] [[in]] die Schule.\nWir [[spielten]] Karten.\nIch [[las]] ein Buch.\nSie [[kaufte]] Brot."

BUILT_IN = [
    ("de/trennbare-verben", "Heute findet ein Fest statt. Wir kaufen ein. Ich sehe dich.", "findet|statt|kaufen|ein"),
    ("de/praesens", "Paul packt die Bücher ein. Gestern fiel der Kurs aus.", "packt|ein"),
    ("de/imperativ", "Kommst du heute mit? Ruf mich bitte an!", "Ruf|an"),
    ("fr/present", "Qu'est-ce que tu lis ? Réponds, s’il te plaît. Ce livre me plaît.", "lis|plaît"),
    ("fr/articles-contractes", "Du coup, je ne parle pas du tout du film.", "du"),
    ("fr/mots-interrogatifs", "Qu'est-ce que tu fais ?", "Qu'est-ce que"),
]
TYPED = [
    ("en", SPLIT_QUESTIONS, "Prices have already risen. Does she like it?", "Does|like"),
    ("de", PARTICLES_ALONE, "Paul packt die Bücher ein.", "ein"),
    ("de", SLIPPED, "Sie legte den Schlüssel auf den Tisch und wartete vor dem Haus.", "legte|wartete"),
    ("fr", "[[Est]]-ce que tu viens ?\nIl [[est]] là.\nToi [[et]] moi.", "Est-ce que Paul dort ?", "Est"),
]


@pytest.mark.parametrize(("example", "text", "expected"), BUILT_IN)
def test_builtin_examples_split_no_verb_or_expression(example, text, expected):
    [record] = run("gf-predict", "-e", example, stdin=[{"text": text}]).records
    assert answers(record) == expected.split("|")


def test_exemplar_segmentation_is_followed_and_outlier_is_ignored():
    pairs = [{"text": text, "lang": lang, "exemplar": exercise(marked, lang=lang)} for lang, marked, text, _ in TYPED]
    records = run("gf-predict", stdin=pairs).records
    assert ["|".join(answers(record)) for record in records] == [expected for *_, expected in TYPED]
    assert [record["exemplar"] for record in records] == [pair["exemplar"] for pair in pairs]


def test_the_parts_of_a_verb_pass_any_threshold_together():
    story = [{"text": "Er stand früh auf und zog die Jacke an. Dann machte er die Tür zu. Wir kaufen ein."}]

    def predict_gaps(threshold):
        return run("gf-predict", "-e", "de/trennbare-verben", "--threshold", threshold, stdin=story).records[0]["gaps"]

    usual = predict_gaps(0.5)
    cut = sorted(gap["score"] for gap in usual)[-1] - 0.001
    assert len(usual) == 8
    assert [gap["score"] for gap in usual[::2]] == [gap["score"] for gap in usual[1::2]]
    assert predict_gaps(cut) == [gap for gap in usual if gap["score"] >= cut]


def test_hint_does_not_reveal_pronoun_of_gustar():
    [record] = run("gf-predict", "-e", "es/gustar", stdin=[{"text": "¿Os gustó la película?"}]).records
    assert [(gap["answer"], gap["hint"]) for gap in record["gaps"]] == [("Os gustó", "a vosotros / gustar")]


@pytest.mark.parametrize(
    ("example", "clause"),
    [("de/trennbare-verben", "wir räumen die Küche auf"), ("en/present-perfect", "we have not yet seen it")],
)
def test_gaps_are_disjoint_and_ordered_across_windows(example, clause):
    texts = [{"text": "ja " * shift + ", ".join([clause] * 25) + "."} for shift in range(7)]
    for record in run("gf-predict", "-e", example, stdin=texts).records:
        assert len(record["gaps"]) >= 20
        assert all(before["end"] <= gap["start"] for before, gap in pairwise(record["gaps"]))
