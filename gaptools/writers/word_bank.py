"""Builds the word bank, whose order and capitalization must not reveal where a word belongs."""

import re
import unicodedata
from collections.abc import Sequence

from gaptools.lang import get_candidate_languages
from gaptools.lang.abbreviations import get_abbreviation_rules
from gaptools.records import Gap, Record, create_rng, get_language_code
from gaptools.text.answer_matching import normalize_answer

# Both are matched against the text before a gap, reversed.
_SENTENCE_START = re.compile(r"""[\s"'‘’“”„«»‹›(\[¿¡—–―\-•*]*?(?:[\n.!?…:«“„¿¡—]|\)\w{1,3}(?:\(|\s|$)|$)""")
_ABBREVIATION = re.compile(r"\s\.(\w+)")
_NAME = re.compile(r"(?<=[a-zß-ÿ,;] )[A-ZÀ-ÞŒ]\w*")
_FIRST_WORD = re.compile(r"\w+")


def build_word_bank(record: Record, gaps: Sequence[Gap], seed: int) -> list[str]:
    """Return the distinct answers of `gaps` in `record`, shuffled by `seed`, without sentence-initial capitals."""
    text = record["text"]
    names: set[str] | None = None
    words = {}
    for gap in gaps:
        word = " ".join(unicodedata.normalize("NFC", gap["answer"]).split())
        if has_sentence_capital(record, gap):
            if names is None:
                names = set(_NAME.findall(text))
            word = word if _should_keep_capital(word, names, record) else to_lowercase_initial(word)
        words[normalize_answer(word)] = word
    bank = sorted(words.values())
    create_rng(seed, record["id"]).shuffle(bank)
    return bank


def has_sentence_capital(record: Record, gap: Gap) -> bool:
    """Return whether the answer of `gap` is capitalized and starts a sentence of `record`."""
    is_capitalized = gap["answer"].lstrip()[:1].isupper()
    return is_capitalized and _is_sentence_initial(record["text"], gap["start"], get_language_code(record))


def to_lowercase_initial(word: str) -> str:
    return word[:1].lower() + word[1:]


def _is_sentence_initial(text: str, offset: int, lang: str | None) -> bool:
    before = text[max(0, offset - 16) : offset][::-1]
    abbreviation = _ABBREVIATION.match(before)
    return bool(_SENTENCE_START.match(before)) and not (
        abbreviation and abbreviation[1][::-1] in get_abbreviation_rules(lang).leading
    )


def _should_keep_capital(word: str, names: set[str], record: Record) -> bool:
    """Return whether `word` is an acronym, is always capitalized, or is among the text's `names`."""
    first = found[0] if (found := _FIRST_WORD.match(word)) else word
    languages = get_candidate_languages(get_language_code(record))
    is_always_capitalized = any(first in language.spelling.capitalized_words for language in languages)
    return first in names or first[1:] != first[1:].lower() or is_always_capitalized
