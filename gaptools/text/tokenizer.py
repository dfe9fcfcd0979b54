"""Splits text into tokens, the smallest units that a predicted gap can cover."""

import unicodedata
from functools import cache, lru_cache

import regex

from gaptools.lang import get_candidate_languages
from gaptools.lang.tokenization import APOSTROPHE, APOSTROPHE_VARIANTS, HYPHEN, LETTER

TYPOGRAPHY_REPLACEMENTS = {
    **dict.fromkeys(APOSTROPHE_VARIANTS, "'"),
    **dict.fromkeys("‐‑", "-"),
    **dict.fromkeys("«»“”„‹›", '"'),
    **dict.fromkeys("—–―", "--"),
    **{"œ": "oe", "Œ": "Oe", "\xad": ""},
}
_TYPOGRAPHY_TABLE = str.maketrans(TYPOGRAPHY_REPLACEMENTS)


def find_token_spans(
    text: str, start: int = 0, end: int | None = None, lang: str | None = None
) -> list[tuple[int, int]]:
    """Return the offsets of each word and punctuation mark in `text[start:end]`.

    Apostrophes and hyphens join words, as in "aujourd'hui" and "knock-on", except where the tokenization rules of
    `lang` split them. If `lang` is None or unsupported, the rules of all supported languages apply.
    """
    return [match.span() for match in _compile_token_pattern(lang).finditer(text, start, end, concurrent=False)]


@cache
def _compile_token_pattern(lang: str | None) -> regex.Pattern[str]:
    rule_sets = [language.tokenization for language in get_candidate_languages(lang)]
    boundaries = "".join(f"(?!{pattern})" for rules in rule_sets for pattern in rules.boundaries)
    joiner = rf"{boundaries}(?:{HYPHEN}|{APOSTROPHE}|(?<=\d)[.,:](?=\d))"
    alternatives = (
        rf"{LETTER}++(?=[\s;!?]|,\D|$)",  # the fast path for a word with no joiner
        *(pattern for rules in rule_sets for pattern in rules.tokens),
        rf"{LETTER}++(?:{joiner}{LETTER}++)*+",
        r"\.\.\.|--|[^\s\p{Cf}\p{Cc}]",
    )
    return regex.compile("|".join(alternatives), regex.IGNORECASE | regex.VERSION1)


def is_word(token: str) -> bool:
    """Return whether `token` is a word or a number. Punctuation, and a letter between two hyphens, are not."""
    return token.isalnum() or (any(map(str.isalnum, token)) and normalize_typography(token)[::2] != "--")


@lru_cache(maxsize=2**16)
def normalize_typography(word: str) -> str:
    """Return `word` with composed accents, straight apostrophes and quotes, and no ligatures."""
    return unicodedata.normalize("NFKC", word.translate(_TYPOGRAPHY_TABLE))


def casefold_word(word: str) -> str:
    """Return the form under which the case variants and typographic variants of `word` are equal."""
    return normalize_typography(word).lower()
