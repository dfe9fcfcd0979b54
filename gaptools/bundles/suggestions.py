"""Suggests content words of medium frequency for which a sentence base has enough sentences."""

from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise

import stop_words

from gaptools.bundles.sentence_filters import find_letter_runs
from gaptools.lang import get_candidate_languages
from gaptools.records import Record, create_rng, get_language_code
from gaptools.text.language_detection import detect_language
from gaptools.text.tokenizer import casefold_word

_MIN_LETTERS = 4
_TOP_FREQUENCY_SHARE = 0.05
_MAX_RANK = 2000
_SUPPORT_FACTOR = 4  # a well-supported word has this many times the required sentences, so that selection has a choice
_MAX_VOCABULARY = 200_000


class WordFrequencies:
    """Counts the words that are not names, in bounded memory."""

    def __init__(self, lang: str | None) -> None:
        self._lang = lang
        self._counts: defaultdict[str | None, Counter[str]] = defaultdict(Counter)

    def read(self, record: Record) -> None:
        lang = self._lang or get_language_code(record)
        counts = self._counts[lang]
        # Where nouns are capitalized like names, a determiner tells them apart.
        determiners = {
            word for language in get_candidate_languages(lang) for word in language.spelling.noun_determiners
        }
        counts.update(
            word
            for previous, word in pairwise(find_letter_runs(record["text"]))
            if len(word) >= _MIN_LETTERS and (word.islower() or previous in determiners)
        )
        if len(counts) > _MAX_VOCABULARY:
            self._counts[lang] = Counter(dict(counts.most_common(_MAX_VOCABULARY // 2)))

    def rank_suggestions(self, min_count: int, seed: int) -> list[str]:
        """Return the words that occur at least `min_count` times, the well-supported ones first, shuffled by `seed`."""
        if not self._counts:
            return []
        lang = max(self._counts, key=lambda code: self._counts[code].total())
        counts = self._counts[lang]
        ranked = sorted((word for word in counts if counts[word] >= min_count), key=lambda word: (-counts[word], word))
        function_words = _load_function_words(lang or detect_language(" ".join(ranked[:200])))
        content = [word for word in ranked if word.isalpha() and casefold_word(word) not in function_words][:_MAX_RANK]
        mid_frequency = content[int(_TOP_FREQUENCY_SHARE * len(content)) :]
        well_supported = [word for word in mid_frequency if counts[word] >= _SUPPORT_FACTOR * min_count]
        return (
            sorted(well_supported, key=lambda word: create_rng(seed, word).random())
            + mid_frequency[len(well_supported) :]
        )


@cache
def _load_function_words(lang: str | None) -> frozenset[str]:
    """Return the letter runs in the stop words of `lang`, which include the "aujourd" of "aujourd'hui"."""
    listed = stop_words.safe_get_stop_words(lang) if lang else []
    return frozenset(run for word in listed for run in find_letter_runs(casefold_word(word)))
