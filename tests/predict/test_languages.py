"""One language's rules do not apply to another."""

import pytest
from commands import answers, exercise, run

from gaptools.lang import SUPPORTED_LANGUAGES, get_language


def test_spanish_link_word_does_not_remove_english_article():
    [record] = run(
        "gf-predict", "--keep-gaps", stdin=[exercise("Yesterday [[a dog barked]] at me.", lang="en")]
    ).records
    assert record["gaps"][0]["hint"] == "a / dog / bark"


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "It rained. Yes a knock-on effect came.", ["a", "effect"]),
        ("fr", "Il pleut. Alors dit-on cela ici ?", ["dit", "cela"]),
    ],
)
def test_only_french_splits_pronoun_after_hyphen(lang, text, expected):
    [record] = run("gf-predict", "--every", 2, stdin=[{"text": text, "lang": lang}]).records
    assert answers(record) == expected


@pytest.mark.parametrize("code", SUPPORTED_LANGUAGES)
def test_language_has_every_message(code):
    assert get_language(code).messages.keys() == get_language(None).messages.keys()
