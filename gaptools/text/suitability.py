"""Decides whether a sentence can be shown to a class on its own."""

import re
from collections.abc import Collection
from functools import cache

import regex

from gaptools.lang import get_language
from gaptools.text.tokenizer import casefold_word, find_token_spans, is_word

MIN_WORDS = 4
_MAX_CHARACTERS_PER_WORD = 20

_SENTENCE_START = regex.compile(r"""[\s"'‘“„«»¿¡(—–-]{0,4}[\p{Lu}\p{Lt}\p{Lo}]""")
_SENTENCE_END = regex.compile(r"""(?<![.…])(?:[.!?]|\?!|!\?)[\s"'’”“«»)]{0,4}$""")
# Links, markup, footnote marks, blanks, interrupted speech and invalid characters.
_NON_PROSE = regex.compile(r"https?:|www\.|[\[\]{}<>|\\@#*_=•\ufffd]|\w- \p{Lu}|\.\.|…|[^\P{Cc}\t]")


def is_suitable(sentence: str, lang: str | None, max_words: int, allowed_words: Collection[str] = ()) -> bool:
    """Return whether `sentence` is complete, has at most `max_words` words, needs no context and avoids harsh words.

    `allowed_words` are the case-folded words that the teacher asked for, which never count against a sentence.
    """
    if not _is_well_formed(sentence, max_words):
        return False
    tokens = (sentence[start:end] for start, end in find_token_spans(sentence, lang=lang))
    words = [casefold_word(token) for token in tokens if is_word(token)]
    if not MIN_WORDS <= len(words) <= max_words:
        return False
    if words[0] not in allowed_words and words[0] in get_language(lang).suitability.dependent_openers.split():
        return False
    return not any(_compile_excluded_words(lang).fullmatch(word) for word in words if word not in allowed_words)


def _is_well_formed(sentence: str, max_words: int) -> bool:
    """Return whether `sentence` is plain prose, starts and ends as a sentence, and closes its brackets and quotes."""
    count = sentence.count
    return (
        len(sentence) <= max_words * _MAX_CHARACTERS_PER_WORD
        and bool(_SENTENCE_START.match(sentence) and _SENTENCE_END.search(sentence))
        and not (_NON_PROSE.search(sentence) or sentence.isupper())
        and count("(") == count(")")
        and count("«") == count("»")
        and sum(map(count, '"“”„')) % 2 == 0
    )


@cache
def _compile_excluded_words(lang: str | None) -> re.Pattern[str]:
    rules = get_language(lang).suitability
    return re.compile("|".join(f"{rules.sensitive_words} {rules.vulgar_words}".replace("*", ".*").split()))
