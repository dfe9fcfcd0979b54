"""Corrections to the lemmas of nouns and adjectives, which the teacher often leaves inflected.

Suffix rules generate candidate lemmas. The first candidate that occurs uninflected in the corpus, in the same word
class, is selected.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from recipe.corpora.schema import Word


@dataclass(frozen=True, kw_only=True)
class LemmaRules:
    """Space-separated "suffix>replacement" rules, most specific first. An empty string disables that inflection."""

    plural: str
    feminine: str = ""
    degree: str = ""
    attributive: str = ""
    """The declension endings of attributive adjectives, which are removed before `degree` applies."""
    stem_vowels: Mapping[int, int] = field(default_factory=dict)
    """A `str.translate` table that reverses the vowel changes of inflection, such as umlaut."""
    infixes: tuple[str, ...] = ()
    """Inflectional morphemes that precede the stem of a verb, which the learned lemma rules may delete."""
    separate_feminine_nouns: bool = False
    """Whether a noun's lemma must match the noun in being feminine or not."""


def _apply_suffix_rules(word: str, rules: str) -> Iterator[str]:
    for suffix, _, replacement in (rule.partition(">") for rule in rules.split()):
        if word.endswith(suffix):
            yield word.removesuffix(suffix) + replacement


class Lemmatizer:
    """Applies `rules`, and validates their output against the uninflected words among `corpus_words`."""

    def __init__(self, rules: LemmaRules, corpus_words: Iterable[Word]) -> None:
        self._rules = rules
        self._lemma_counts = Counter(
            (self._get_word_class(word), word.lower) for word in corpus_words if not self._is_inflected(word)
        )

    def correct_lemma(self, word: Word) -> None:
        """Set the lemma of `word`. With no evidence for any lemma it becomes "", which excludes it from the loss."""
        if word.pos in ("NOUN", "ADJ") and self._is_inflected(word):
            word_class = self._get_word_class(word)
            counts = {lemma: self._lemma_counts[word_class, lemma] for lemma in self._generate_candidates(word)}
            # Tagging errors count a few inflected words as lemmas, so much rarer candidates are skipped.
            threshold = max(counts.values(), default=0) / (2 if word.pos == "NOUN" else 10)
            attested = (lemma for lemma, count in counts.items() if count > threshold)
            word.lemma = next(attested, word.lemma if word.lemma != word.lower else "")

    def _is_inflected(self, word: Word) -> bool:
        rules = self._rules
        if word.pos == "ADJ" and rules.attributive:
            return word.relation == "amod" or bool(word.degree)
        is_feminine = (word.pos == "ADJ" or word.form == "participle") and word.gender == "Fem" and bool(rules.feminine)
        # Where adjectives decline, an adverb with a degree counts as uninflected.
        is_graded = bool(word.degree and rules.degree) and not rules.attributive
        return word.number == "Plur" or is_feminine or is_graded

    def _generate_candidates(self, word: Word) -> list[str]:
        rules, lemmas = self._rules, [word.lower]
        if word.pos == "ADJ" and rules.degree:
            if word.relation == "amod" and rules.attributive:
                lemmas = list(_apply_suffix_rules(word.lower, rules.attributive))
            if word.degree:
                lemmas = [lemma for stem in lemmas for lemma in _apply_suffix_rules(stem, rules.degree)]
        else:
            if word.number == "Plur":
                lemmas = list(_apply_suffix_rules(word.lower, rules.plural))
            if word.pos == "ADJ" and word.gender == "Fem":
                lemmas = [lemma for stem in lemmas for lemma in _apply_suffix_rules(stem, rules.feminine)] + lemmas
        return lemmas + [lemma.translate(rules.stem_vowels) for lemma in lemmas]

    def _get_word_class(self, word: Word) -> str:
        if word.pos == "NOUN" and self._rules.separate_feminine_nouns:
            return "feminine NOUN" if word.gender == "Fem" else "NOUN"
        return "ADJ" if word.pos == "ADV" or word.form == "participle" else word.pos
