"""Finds a target in a sentence, and detects sentences that reveal it or that repeat each other."""

from os.path import commonprefix

import regex

from gaptools.bundles.language_models.base import GapContext
from gaptools.lang import get_candidate_languages
from gaptools.text.normalization import strip_accents
from gaptools.text.tokenizer import casefold_word, find_token_spans

_MIN_DUPLICATE_OVERLAP = 0.6
_MIN_STEM_LENGTH = 3
_MIN_COMPOUND_PART_LENGTH = 4
_LETTER_RUNS = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_OPENS_SPEECH = regex.compile(r"""(?:^|[.!?:"“„«¿¡])[\W]*$""")


def find_letter_runs(text: str) -> list[str]:
    return _LETTER_RUNS.findall(text)


def find_occurrences(sentence: str, target: str, lang: str | None = None) -> list[tuple[int, int]]:
    """Return the offsets at which the case-folded word or phrase `target` covers whole tokens of `sentence`.

    "école" occurs in "l'école", but "eat" does not occur in "great".
    """
    spans = find_token_spans(sentence, lang=lang)
    tokens = [casefold_word(sentence[start:end]) for start, end in spans]
    target_tokens = [target[start:end] for start, end in find_token_spans(target, lang=lang)]
    if target in tokens:
        target_tokens = [target]
    return [
        (spans[index][0], spans[index + len(target_tokens) - 1][1])
        for index, token in enumerate(tokens)
        if token == target_tokens[0] and tokens[index : index + len(target_tokens)] == target_tokens
    ]


def is_sentence_initial(gap_context: GapContext) -> bool:
    """Return whether the gap is at a position where every word has a capital."""
    return bool(_OPENS_SPEECH.search(gap_context.before))


def contains_target(gap_context: GapContext, lang: str | None) -> bool:
    """Return whether the rest of the sentence shows the hidden word: again, in another form or in a compound.

    Of a phrase, only the longest word counts.
    """
    target = max(find_letter_runs(strip_accents(casefold_word(gap_context.word))), key=len, default="")
    spellings = [language.spelling for language in get_candidate_languages(lang)]
    suffixes = frozenset[str]().union(*(spelling.inflection_suffixes for spelling in spellings))
    alternated_forms = {
        target.removesuffix(ending) + replacement
        for spelling in spellings
        for pair in spelling.stem_alternations
        for ending, replacement in (pair, pair[::-1])
        if target.endswith(ending)
    }
    words = strip_accents(_get_context(gap_context)).split()
    return any(
        word in alternated_forms or _is_related(*sorted((word, target), key=len), suffixes=suffixes) for word in words
    )


def _is_related(shorter: str, longer: str, *, suffixes: frozenset[str]) -> bool:
    """Return whether two words are equal, are forms of one stem ("make", "making"), or one is a part of the other."""
    if len(shorter) < _MIN_STEM_LENGTH:
        return shorter == longer
    if shorter in longer and len(shorter) >= _MIN_COMPOUND_PART_LENGTH:
        return True
    extra_length = len(longer) - len(shorter)
    if longer.startswith(shorter) and extra_length >= _MIN_COMPOUND_PART_LENGTH:
        return True
    if longer.endswith(shorter) and extra_length >= _MIN_STEM_LENGTH:
        return True
    prefix_length = len(commonprefix([shorter, longer]))  # noqa: RUF071 (letters, not paths)
    for stem_length in range(_MIN_STEM_LENGTH, prefix_length + 1):
        # A final consonant may be doubled, as in "running".
        endings = {shorter[stem_length:], longer[stem_length:].removeprefix(longer[stem_length - 1])}
        if endings <= {"", "e", *suffixes}:
            return True
    return False


def get_trigrams(gap_context: GapContext) -> frozenset[str]:
    """Return the character trigrams around the gap, of which "tu veux" and "tu voulais" share many."""
    text = _get_context(gap_context)
    return frozenset(text[start : start + 3] for start in range(len(text) - 2))


def is_near_duplicate(trigrams: frozenset[str], other_trigrams: frozenset[str]) -> bool:
    return len(trigrams & other_trigrams) >= _MIN_DUPLICATE_OVERLAP * min(len(trigrams), len(other_trigrams))


def _get_context(gap_context: GapContext) -> str:
    return " ".join(["", *find_letter_runs(f"{gap_context.before} {gap_context.after}".lower()), ""])
