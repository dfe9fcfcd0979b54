"""Inclusive spellings are one word, and a German date does not end a sentence."""

from pathlib import Path

import pytest
from commands import answers, exercise, run

from gaptools.text.tokenizer import find_token_spans

CASES = Path(__file__).parents[1] / "clean" / "cases"


@pytest.mark.parametrize(
    ("lang", "tokens"),
    [
        ("de", "Fahrer*in Kolleg:in Lehrer_innen Schüler(innen) Lehrer/-in Bus-Fahrer*innen jede*r Ärzt*innenkammer"),
        ("de", "eine:n neue:n Lehrer:innen Schüler*innen Freund_innen Der*die"),
        (
            "fr",
            "arrivé·e·s allé(e) venu(e)s parti(e)(s) acteur·rice étudiant.e.s heureux·se né/e parti-e-s acteur/rice",
        ),
        ("es", "alumnos/as querido(a) niñ@s profesor/a"),
    ],
)
def test_inclusive_spelling_is_one_token(lang, tokens):
    for rules_lang in (lang, None):
        assert [tokens[start:end] for start, end in find_token_spans(tokens, lang=rules_lang)] == tokens.split()


@pytest.mark.parametrize(
    ("lang", "text", "count"),
    [
        ("de", "Ort: in Bonn", 4),
        ("de", "Ort:Bonn", 3),
        ("de", "km/s", 3),
        ("fr", "dort(enfin)", 4),
        ("es", "y/o", 3),
        ("fr", "il/elle", 3),
        ("fr", "prends-le", 3),
    ],
)
def test_other_punctuation_still_splits(lang, text, count):
    assert len(find_token_spans(text, lang=lang)) == count


def test_gap_never_covers_inclusive_suffix():
    example = exercise("Er wohnt [[in]] Bonn. Sie sitzt [[in]] der Bahn. Wir sind [[auf]] dem Hof.", lang="de")
    text = "Die Fahrer*in wartet in der Stadt. Eine Kolleg:in sitzt auf dem Sofa."
    [record] = run("gf-predict", stdin=[{"text": text, "lang": "de", "exemplar": example}]).records
    assert answers(record) == ["in", "auf"]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Wir haben am 4.11. Geburtstag gefeiert.", "Es war schön."],
        ["Sie hat vom 01.02. bis 15.03. Urlaub gemacht."],
        ["Er hat am Montag, 4.11. Kuchen gebacken."],
        ["Wir haben am 4. 11. Besuch bekommen."],
        ["Wir haben Mo., 7.8. Ferien gemacht."],
        ["Wir haben Samstag, 7.8. Besuch bekommen."],
        ["Das Fest war am 4.11.", "Danach fuhren wir heim."],
        ["Wir treffen uns am 4.11. (Montag) im Hof.", "Ich helfe Dir.", "Kommst du mit?"],
        ["Sie spielt beim 1. FC Nord.", "Das war ihr 12. Tor.", "Ludwig XIV. baute ein Schloss."],
        ["Sie wurde 18.", "Danach zog sie um."],
        ["Ich nutze Version 4.11.", "Kollegen warten noch."],
    ],
)
def test_german_date_does_not_end_sentence(sentences):
    records = run("gf-split", stdin=[{"text": " ".join(sentences), "lang": "de"}]).records
    assert [record["text"] for record in records] == sentences


def test_inclusive_sample_file():
    text = (CASES / "inclusive-de.txt").read_text("utf-8")
    tokens = [text[start:end] for start, end in find_token_spans(text, lang="de")]
    assert [token for token in tokens if token != "."] == text.replace(".", "").split()


def test_ordinals_sample_file():
    records = run("gf-split", stdin=run("gf-clean", CASES / "ordinals-de.txt").data).records
    assert [record["text"] for record in records] == [
        "Sie spielt beim 1. FC Nord.",
        "Das war ihr 12. Tor.",
        "Ludwig XIV. baute ein Schloss.",
        "Wir treffen uns am 4.11. (Montag) im Hof.",
        "Ich helfe Dir.",
        "Kommst du mit?",
        "Sie wurde 18.",
        "Danach zog sie um.",
    ]
