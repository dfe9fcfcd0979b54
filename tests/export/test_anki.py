"""Decks, imported by Anki's own engine."""

import html
import re

import pytest
from commands import exercise, run
from export import hosts, samples

pytestmark = pytest.mark.slow


@pytest.fixture
def collection(tmp_path):
    import anki.lang
    from anki.collection import Collection

    anki.lang.set_lang("fr")  # where the built-in note type is not called "Cloze"
    collection = Collection(str(tmp_path / "collection.anki2"))
    yield collection
    collection.close()


@pytest.fixture
def import_deck(collection, tmp_path):
    from anki.collection import ImportAnkiPackageRequest

    def export_and_import(records, date=1_700_000_000):
        run("gf-export", "-o", tmp_path / "deck.apkg", stdin=records, env={"SOURCE_DATE_EPOCH": str(date)})
        collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(tmp_path / "deck.apkg")))
        return [collection.get_card(card) for card in collection.find_cards("", order="c.due, c.ord")]

    return export_and_import


def get_front_text(card):
    return hosts.extract_text(re.search('<div class="text">(.*?)</div>', card.question(), re.S)[1])


def get_typed_answer(card):
    return html.unescape(re.sub("<[^>]*>", "", card.col.extract_cloze_for_typing(card.note()["Text"], card.ord + 1)))


def test_gap_becomes_card_with_sentence_and_hint(import_deck, collection):
    cards = import_deck([samples.make_story()])
    assert [get_front_text(card) for card in cards] == [
        "Nous [partir] tôt.",
        "Ma sœur [se lever] la première.",
        "J’[déjà / manger].",
    ]
    assert [get_typed_answer(card) for card in cards] == ["sommes partis", "s'est levée", "ai déjà mangé"]
    assert "sommes parties" in cards[0].answer()
    assert collection.decks.name(cards[0].did) == "À Lyon"


def test_bundle_becomes_one_card(import_deck):
    [card] = import_deck([samples.make_bundle()])
    assert (get_front_text(card).count("[...]"), get_typed_answer(card)) == (3, "add")
    assert "add" not in hosts.extract_text(re.sub("<style>.*</style>", "", card.question(), flags=re.S))


def test_unhinted_card_bank_contains_answer(import_deck):
    for card in import_deck([exercise(" ".join(f"Voici [[mot{number}]]." for number in range(30)))]):
        words = card.note()["Word bank"].split(" · ")
        assert get_typed_answer(card) in words
        assert len(words) <= 9


def test_cloze_syntax_in_text_is_escaped(import_deck):
    cards = import_deck([exercise("Soit [[a::b]] et [[c}]] {{c9::d}} [sound:e.mp3] <b>.")])
    assert [get_typed_answer(card) for card in cards] == ["a::b", "c}"]
    assert get_front_text(cards[0]) == "Soit [...] et c} {{c9::d}} [sound:e.mp3] <b>."
    assert cards[0].question_av_tags() == []


def test_reserved_characters_in_answers_are_preserved(import_deck, collection):
    records = list(samples.generate_reserved_character_exercises(100, seed=2))
    cards = import_deck(records)
    expected = [gap["answer"] for record in records for gap in record["gaps"]]
    assert [get_typed_answer(card) for card in cards] == expected
    for card, answer in zip(cards, expected, strict=True):
        compared = collection.compare_answer(
            collection.extract_cloze_for_typing(card.note()["Text"], card.ord + 1), answer
        )
        assert "typeBad" not in compared
        assert "typeMissed" not in compared


def test_reimport_updates_corrected_note(import_deck):
    [before] = import_deck([exercise("il [[dort]] ici", id="nuit.txt")])
    [after] = import_deck([exercise("Il dort [[ici]].", id="nuit.txt")], date=1_700_000_060)
    assert (after.id, get_front_text(after), get_typed_answer(after)) == (before.id, "Il dort [...].", "ici")


def test_different_text_with_same_id_adds_note(import_deck):
    import_deck([exercise("Il [[dort]] ici.", id="nuit.txt")])
    assert len(import_deck([exercise("Elle [[lit]] là.", id="nuit.txt")], date=1_700_000_060)) == 2


def test_different_instruction_adds_notes(import_deck):
    import_deck([exercise("Il [[dort]].", id="nuit.txt", instruction="Les verbes")])
    assert len(import_deck([exercise("[[Il]] dort.", id="nuit.txt", instruction="Les pronoms")], 1_700_000_060)) == 2


def test_stdin_texts_have_distinct_notes(import_deck):
    import_deck(run("gf-clean", stdin="Il [[dort]] ici.").data)
    assert len(import_deck(run("gf-clean", stdin="Elle [[lit]] là.").data, date=1_700_000_060)) == 2


@pytest.mark.parametrize(
    ("marked", "fronts"),
    [
        (
            "Er [[hat]] Brot [[gekauft]], das ich [[esse]].",
            ["Er [...] Brot [...], das ich esse.", "Er hat Brot gekauft, das ich [...]."],
        ),
        ("Hi. She [[has]] never [[been]] here.", ["She [...] never [...] here."]),
    ],
)
def test_discontinuous_verb_is_one_card(import_deck, marked, fronts):
    record = exercise(marked)
    first, second, *_ = record["gaps"]
    second["continues"] = second["start"] - first["start"]
    cards = import_deck([record])
    assert [get_front_text(card) for card in cards] == fronts
    assert get_typed_answer(cards[0]) == f"{first['answer']}, {second['answer']}"


def test_card_shows_choices(import_deck):
    first, second = import_deck([samples.make_choice_exercise()])
    assert get_front_text(first) == "Er wartet vor [das: den / dem / das] Haus und geht in die Stadt."
    assert ("in [die / der] Stadt" in get_front_text(second), get_typed_answer(second)) == (True, "die")
