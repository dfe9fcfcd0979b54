"""Decides whether a hyphen at a line break belongs to the word or to the typesetting."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from gaptools.readers.cleaning.terms import TERMS, compile_lazily

_MAX_WORD_LENGTH = 80
_WORD = compile_lazily(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_HYPHENATED_WORD = compile_lazily(r"(?<![^\W\d_])[^\W\d_]++(?:-[^\W\d_]++)*+(?=-$)")
_COMPOUND_PREFIX = compile_lazily(TERMS.compound_prefixes)
_COMPOUND_SUFFIX = compile_lazily(TERMS.compound_suffixes)
_SUSPENDED_HYPHEN_CONJUNCTION = compile_lazily(TERMS.suspended_hyphen_conjunctions)
_VOCABULARY_PATH = Path(__file__).parents[2] / "data" / "model" / "vocabulary.txt"


@cache
def _load_word_list() -> bytes:
    """Return the word features of the shipped model, in which a line `=word` is a known word form."""
    features = _VOCABULARY_PATH.read_bytes()
    return features[features.find(b"\n=") : features.find(b"\n>") + 1]


def _normalize_word(word: str) -> str:
    from gaptools.text.tokenizer import casefold_word  # imported late: most documents have no line-end hyphen

    return casefold_word(word)


def is_known_word(word: str) -> bool:
    """Return whether `word` is in the shipped model's vocabulary, ignoring case."""
    return f"\n={_normalize_word(word)}\n".encode() in _load_word_list()


@cache
def _load_known_compounds() -> frozenset[str]:
    return frozenset(word.decode() for word in re.findall(rb"\n=([^\n-]++-.++)", _load_word_list()))


@dataclass
class HyphenationLexicon:
    """The word counts of `text`, the document whose lines are being joined."""

    text: str

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(_WORD.findall(self.text.lower()))

    def append_separator(self, line: str, following: str) -> str:
        """Return `line` as it stands before `following` once the two are joined."""
        first = _HYPHENATED_WORD.search(line[-_MAX_WORD_LENGTH:]) if line.endswith("-") else None
        second = _WORD.match(following) if first else None
        if not (first and second) or _SUSPENDED_HYPHEN_CONJUNCTION.fullmatch(second[0]):
            return line + " "
        return line if self._is_compound(first[0], second[0]) else line[:-1]

    def _is_compound(self, first: str, second: str) -> bool:
        if second[0].isupper() and not (first.isupper() and second.isupper()):
            return True
        first, second = first.lower(), second.lower()
        hyphenated, solid = f"{first}-{second}", first + second
        if self._counts[hyphenated] or self._counts[solid]:
            return self._counts[hyphenated] > self._counts[solid]
        if _normalize_word(hyphenated) in _load_known_compounds():
            return True
        if "-" in solid or _COMPOUND_SUFFIX.fullmatch(second) or _COMPOUND_PREFIX.fullmatch(first):
            return not is_known_word(solid)
        return all(len(part) > 2 and self._counts[part] > 1 for part in (first, second)) and not is_known_word(solid)
