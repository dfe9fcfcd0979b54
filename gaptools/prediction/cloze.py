"""Gaps by rule: the C-test (Klein-Braley and Raatz 1982) and the cloze of every nth word (Taylor 1953).

Both leave a lead-in intact, which is any heading and the first sentence. Neither gaps a name or a number, which
cannot be inferred from the context.
"""

from typing import NamedTuple

import regex

from gaptools.errors import Notify
from gaptools.lang import get_candidate_languages, get_language
from gaptools.prediction.output import build_prediction
from gaptools.records import Gap, Record, get_language_code, make_gap, validate_not_bundle
from gaptools.text.sentence_splitter import find_sentence_spans
from gaptools.text.tokenizer import find_token_spans, is_word, normalize_typography

_LETTER = regex.compile(r"\p{L}[\p{M}\xad]*")
_FINAL_MARK = regex.compile(r"[.!?…]\W*$")


class _Word(NamedTuple):
    start: int
    end: int
    is_restorable: bool


def build_cloze_prediction(record: Record, interval: int | None, on_warning: Notify) -> Record:
    """Return `record` with a gap on every `interval`th word or, if that is None, as a C-test."""
    validate_not_bundle(record)
    gaps = find_c_test_gaps(record) if interval is None else find_nth_word_gaps(record, interval)
    if not gaps:
        on_warning(f"{record.get('id', 'a text')} is too short: its first sentence stays intact as a lead-in")
    return build_prediction(record, gaps, "c-test" if interval is None else f"every-{interval}")


def find_c_test_gaps(record: Record) -> list[Gap]:
    """Return a gap on the second half of every second word of `record`, from the second word after the lead-in.

    The gap takes the larger half of an odd number of letters. Words of one letter, or with a hyphen or an apostrophe,
    are not counted. The last sentence stays intact too, unless it is the only one after the lead-in.
    """
    text, sentences = record["text"], _get_words_after_lead_in(record)
    halves = []
    for word in (word for sentence in sentences[:-1] or sentences for word in sentence):
        letters = [letter.start() for letter in _LETTER.finditer(text, word.start, word.end)]
        if word.is_restorable and len(letters) > 1 and normalize_typography(text[word.start : word.end]).isalpha():
            halves.append(make_gap(text, letters[len(letters) // 2], word.end))
    return halves[1::2]


def find_nth_word_gaps(record: Record, interval: int) -> list[Gap]:
    """Return a gap on every `interval`th word after the lead-in, or on the next word in place of a name or number."""
    gaps, word_count = [], 0
    for word in (word for sentence in _get_words_after_lead_in(record) for word in sentence):
        word_count += 1
        if word_count >= interval and word.is_restorable:
            gaps.append(make_gap(record["text"], word.start, word.end))
            word_count = 0
    return gaps


def _get_words_after_lead_in(record: Record) -> list[list[_Word]]:
    """Return the words of each sentence of `record` that follows the lead-in."""
    text, lang = record["text"], get_language_code(record)
    spans = find_sentence_spans(text, lang)
    finished = (index for index, (_, end) in enumerate(spans) if _FINAL_MARK.search(text, max(0, end - 5), end))
    sentences = [
        [span for span in find_token_spans(text, *sentence_span, lang) if is_word(text[slice(*span)])]
        for sentence_span in spans
    ]
    capitals_mark_names = not get_language(lang).spelling.capitalizes_nouns and not text.isupper()
    names = (
        _find_names([[text[start:end] for start, end in sentence_span] for sentence_span in sentences])
        if capitals_mark_names
        else set()
    )

    names -= {word for language in get_candidate_languages(lang) for word in language.spelling.capitalized_words}

    def is_restorable(word: str) -> bool:
        return word not in names and not any(map(str.isdigit, word))

    return [
        [_Word(start, end, is_restorable(text[start:end])) for start, end in sentence]
        for sentence in sentences[next(finished, 0) + 1 :]
        if sentence
    ]


def _find_names(sentences: list[list[str]]) -> set[str]:
    """Return the words that are capitalized inside one of `sentences` and never occur in lower case."""
    written = {word for sentence in sentences for word in sentence}
    inner = {word for sentence in sentences for word in sentence[1:]}
    return {word for word in inner if word[0].isupper() and word.lower() not in written}
