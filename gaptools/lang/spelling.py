"""Official spellings of one word, such as paie and paye, or travelled and traveled."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

_WORD = re.compile(r"[^\W\d_]+")


class StemVariant(NamedTuple):
    """`replacement` may stand for `stem` before an ending that matches `ending_pattern`."""

    stem: str
    replacement: str
    ending_pattern: str


def build_stem_variants(first: str, second: str, ending_pattern: str) -> list[StemVariant]:
    """Return the variants by which the stems `first` and `second` replace each other."""
    return [StemVariant(first, second, ending_pattern), StemVariant(second, first, ending_pattern)]


class SpellingRules:
    """A language overrides these attributes and methods as it needs.

    Attributes:
        stem_pairs: Patterns for an ending, each with the space-separated "stem/stem" pairs that take it.
        lemma_patterns: Spellings that also belong to another word, each with the lemmas for which it has a variant.
        capitalized_words: Words other than names that keep their capital inside a sentence.
        capitalizes_nouns: Whether all nouns have a capital, so that a capital does not mark a name.
        noun_determiners: If `capitalizes_nouns`, the words that precede nouns and seldom precede names.
        inflection_suffixes: Endings that give another form of a word.
        stem_alternations: Pairs of endings that replace each other in the forms of a word, as in "city" and "cities".
    """

    stem_pairs: ClassVar[Sequence[tuple[str, str]]] = ()
    lemma_patterns: ClassVar[Mapping[str, str]] = {}
    capitalized_words: frozenset[str] = frozenset()
    capitalizes_nouns = False
    noun_determiners: frozenset[str] = frozenset()
    inflection_suffixes: frozenset[str] = frozenset(["s"])
    stem_alternations: tuple[tuple[str, str], ...] = ()

    def find_variants(self, text: str, lemma: str | None) -> list[str]:
        """Return the other spellings of `text`, each with one word respelled. `lemma` may be None if it is unknown."""
        text = unicodedata.normalize("NFC", text)
        lemma = re.split("[ '’]", unicodedata.normalize("NFC", lemma or "").lower())[-1]  # without a reflexive pronoun
        spans = dict.fromkeys([(0, len(text)), *(match.span() for match in _WORD.finditer(text))])
        variants = [
            text[:start] + _copy_capitalization(text[start:end], variant) + text[end:]
            for start, end in spans
            for variant in self._iter_word_variants(text[start:end].lower(), lemma)
        ]
        return list(dict.fromkeys(variants))

    def add_ligatures(self, text: str) -> str:
        """Return `text` with the ligatures that the language writes and that a keyboard may lack."""
        return text

    def get_lemma_variants(self, lemma: str) -> Sequence[StemVariant]:
        """Return the variants that follow by rule from `lemma`, which is "" if it is unknown."""
        return ()

    def _iter_word_variants(self, word: str, lemma: str) -> Iterator[str]:
        if word in self.lemma_patterns and not re.fullmatch(self.lemma_patterns[word], lemma):
            return
        for stem, replacement, ending in (*self._variants_by_prefix.get(word[:2], ()), *self.get_lemma_variants(lemma)):
            if word.startswith(stem) and re.fullmatch(ending, word[len(stem) :]):
                yield replacement + word[len(stem) :]

    @cached_property
    def _variants_by_prefix(self) -> dict[str, list[StemVariant]]:
        index: dict[str, list[StemVariant]] = {}
        for ending_pattern, pairs in self.stem_pairs:
            for first, second in (pair.split("/") for pair in pairs.split()):
                for variant in build_stem_variants(first, second, ending_pattern):
                    index.setdefault(variant.stem[:2], []).append(variant)
        return index


def _copy_capitalization(source: str, word: str) -> str:
    if source.isupper():
        return word.upper()
    return word.capitalize() if source[0].isupper() else word


SPELLING = SpellingRules()
