"""Multiword expressions, whose words are not inflected: the "est" of "est-ce que" is not a verb to conjugate."""

from collections import defaultdict
from functools import cache

from gaptools.lang import get_language
from gaptools.models.base import Sentence
from gaptools.text.tokenizer import find_token_spans


def is_partial_expression(sentence: Sentence, first: int, last: int) -> bool:
    """Return whether the words `first` to `last` of `sentence` cover part of an expression, but not all of it."""
    for edge in {first, last}:
        [word] = sentence.get_normalized_words(edge, edge)
        for expression, index in _index_expressions(sentence.lang).get(word, ()):
            start, stop = edge - index, edge - index + len(expression) - 1
            if (start < first or stop > last) and sentence.get_normalized_words(start, stop) == expression:
                return True
    return False


@cache
def _index_expressions(lang: str | None) -> dict[str, list[tuple[list[str], int]]]:
    """Map each word to the expressions that contain it, and to its index in each."""
    occurrences = defaultdict(list)
    for text in get_language(lang).grammar.expressions.lower().split(","):
        expression = [text[start:end] for start, end in find_token_spans(text, lang=lang)]
        for index, word in enumerate(expression):
            occurrences[word].append((expression, index))
    return occurrences
