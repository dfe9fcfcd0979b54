"""The shipped model, on sentences written for these tests."""

import random
import unicodedata

import pytest
from commands import ROOT, answers, exercise, run

STORY = (
    "Quand j'étais petit, nous habitions à Lyon. Un jour, mon père a trouvé un chat qui dormait sous sa voiture. "
    "Demain, nous irons voir ma tante et nous mangerons chez elle."
)
IMPARFAIT = ["étais", "habitions", "dormait"]


def predict(texts, *arguments, **options):
    return run("gf-predict", *arguments, stdin=[{"text": text} for text in texts], **options).records


def predict_answers(exemplar, text, lang="fr"):
    [record] = run("gf-predict", stdin=[{"text": text, "lang": lang, "exemplar": exercise(exemplar)}]).records
    return answers(record)


def test_each_exemplar_gives_its_own_gaps():
    names = ["fr/imparfait", "fr/passe-compose", "fr/futur-simple"]
    versions = predict([STORY], "--each", *(word for name in names for word in ("-e", name)))
    assert list(map(answers, versions)) == [IMPARFAIT, ["a trouvé"], ["irons", "mangerons"]]
    assert [version["example"] for version in versions] == names
    assert len({version["id"] for version in versions}) == len({version["instruction"] for version in versions}) == 3


def test_several_examples_give_their_union_and_the_longer_span_wins(tmp_path):
    (tmp_path / "participles.txt").write_text("Il a [[mangé]].\nNous avons [[fini]] tôt.\nTu as [[pris]] le bus.\n")
    [participles] = predict([STORY], "-e", tmp_path / "participles.txt")
    [union] = predict([STORY], "-e", tmp_path / "participles.txt", "-e", "fr/passe-compose", "-e", "fr/imparfait")
    assert answers(participles) == ["trouvé"]
    assert answers(union) == ["étais", "habitions", "a trouvé", "dormait"]


def test_a_union_has_the_instructions_of_the_examples_that_matched():
    [alone] = predict([STORY], "-e", "fr/imparfait")
    [union] = predict([STORY], "-e", "fr/conditionnel-passe", "-e", "fr/imparfait")
    assert union["instruction"] == alone["instruction"]


@pytest.mark.parametrize(
    ("exemplar", "expected"),
    [
        ("Il s'[[est lavé]].\nElle n'[[a pas compris]].\nNous [[avons ri]].", ["est levée", "a pas mangé"]),
        ("Il [[s'est lavé]].\nElle [[n'a pas compris]].\nNous [[avons ri]].", ["s'est levée", "n'a pas mangé"]),
        ("Il s'est [[lavé]].\nElle n'a pas [[compris]].\nNous avons [[ri]].", ["levée", "mangé"]),
        ("Il s'[[est]] lavé.\nElle n'[[a]] pas compris.\nNous [[avons]] ri.", ["est", "a"]),
    ],
)
def test_span_boundaries_follow_exemplar(exemplar, expected):
    assert predict_answers(exemplar, "Marie s'est levée tard, et elle n'a pas mangé.") == expected


def test_a_contraction_after_a_space_keeps_its_apostrophe():
    exemplar = "I [['m trying]] to sleep.\nShe [['s wearing]] a hat.\nThey [[are playing]] outside."
    assert predict_answers(exemplar, "We ’re sitting in the garden.", "en") == ["’re sitting"]


def test_closed_set_exemplar_matches_only_its_words():
    exemplar = "Paul [[et]] Zoé jouent.\nLe ciel [[est]] gris [[et]] bas.\nElle [[est]] là.\nDu pain [[et]] du lait."
    assert predict_answers(exemplar, "Mon frère est grand et fort, mais il a peur des chiens ou des chats.") == [
        "est",
        "et",
    ]


@pytest.mark.parametrize(
    ("example", "text", "expected"),
    [
        ("en/present-perfect", "She has lost her keys, but she found her hat yesterday.", ["has lost"]),
        ("de/praeteritum", "Gestern regnete es, aber heute scheint die Sonne.", ["regnete"]),
        ("es/preterito-imperfecto", "Antes vivíamos en Cádiz, pero ahora vivimos aquí.", ["vivíamos"]),
    ],
)
def test_other_languages(example, text, expected):
    [record] = predict([text], "-e", example)
    assert (answers(record), record["lang"]) == (expected, example[:2])


def test_typography_changes_no_gap():
    text = "Il s'appelait Léon ; sa sœur était là. Ils œuvraient ici."
    spellings = [text, text.replace("'", "’"), text.replace(" ", "\xa0"), unicodedata.normalize("NFD", text)]
    records = predict(spellings, "-e", "fr/imparfait")
    for record in records:
        assert [unicodedata.normalize("NFC", answer) for answer in answers(record)] == [
            "appelait",
            "était",
            "œuvraient",
        ]
        assert [gap["score"] for gap in record["gaps"]] == [gap["score"] for gap in records[0]["gaps"]]


def test_capitals_long_sentences_and_nothing_to_gap():
    long = ", ".join(["le chat dormait près du feu", "les enfants jouaient dans la cour"] * 150)
    records = predict([STORY.upper(), long, "Il fait beau et je sors.", "", " … ", "x" * 50_000], "-e", "fr/imparfait")
    assert list(map(answers, records)) == [list(map(str.upper, IMPARFAIT)), ["dormait", "jouaient"] * 150, *[[]] * 4]


def test_result_is_independent_of_other_records_and_threads():
    lines = run("gf-split", stdin=run("gf-clean", *sorted(ROOT.glob("examples/texts/l*"))).data).data.splitlines(True)
    arguments = ("gf-predict", "-e", "fr/present", "--threshold", "0.01")
    together = run(*arguments, stdin=b"".join(lines * 8)).data.splitlines()
    assert together == together[: len(lines)] * 8
    for chosen in (slice(5, 6), slice(None, None, -7)):
        alone = run(*arguments, "--jobs", 1, stdin=b"".join(lines[chosen])).data.splitlines()
        assert alone == together[: len(lines)][chosen]


def test_offsets_are_valid_in_random_text():
    rng = random.Random(0)
    pieces = STORY.split()
    pieces += ["l'", "d’", "-t-", "-", "\n", "\x10", "😀", "était", "\u2028", "«", "»", "…", "\xad", "3,5", "[[", ""]
    texts = [
        "".join(rng.choice(pieces) + rng.choice(["", " ", " "]) for _ in range(rng.randrange(200))) for _ in range(60)
    ]
    records = predict(texts, "-e", "fr/imparfait", "-e", "fr/present", "--threshold", "0.02")
    assert [record["text"] for record in records] == texts
    assert sum(len(record["gaps"]) for record in records) > 100
    for record in records:
        ends = [0, *(gap["end"] for gap in record["gaps"])]
        for gap, reached in zip(record["gaps"], ends, strict=False):
            assert reached <= gap["start"]
            assert record["text"][gap["start"] : gap["end"]] == gap["answer"] == gap["answer"].strip()
