"""Data augmentation: verb substitution, oversampling of rare homographs, and surface noise."""

import random
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from gaptools.models.base import MAX_SENTENCE_WORDS
from gaptools.text.normalization import strip_accents
from recipe.corpora.schema import LabeledSentence, Word
from recipe.dataset.annotator import AnnotatedSentence, RuleAnnotator
from recipe.grammar.lexicon import MorphologicalAnalysis, VerbLexicon
from recipe.grammar.spans import LabeledSpan

HOMOGRAPH_COPY_COUNT = 3
VERBLESS_KEEP_PROBABILITY = 0.3  # many verbless sentences are postal addresses
# The expected number of substituted copies of a sentence, by its rarest verb form.
_COPY_RATE_BY_FORM = {"subjunctive": 2.0, "past-subjunctive": 1.5, "imperative": 1.0, "conditional": 0.7, "future": 0.7}
_DEFAULT_COPY_RATE = 0.3
_PREFIXES = (["--"], ["--"], ["-"], ['"'], ["1", "."], ["4", ")"], ["b", ")"], ["Marie", ":"], ["A", ":"], ["("])
_SEPARATORS = (",", ",", ";", ";", ":", "--")


def augment_sentences(
    annotator: RuleAnnotator, sentences: list[LabeledSentence], rng: random.Random
) -> Iterator[AnnotatedSentence]:
    """Yield `sentences` and augmented copies in random order, annotated by `annotator`. Corrects them in place."""
    substituter = VerbSubstituter(annotator.lexicon, annotator.config.non_substitutable_verbs, rng)
    originals = [annotator.correct_labels(sentence) for sentence in sentences]
    originals = [
        words for words in originals if any(word.form for word in words) or rng.random() < VERBLESS_KEEP_PROBABILITY
    ]
    versions = originals + [copy for words in originals for copy in substituter.generate_copies(words)]
    versions += _select_rare_homograph_sentences(originals) * HOMOGRAPH_COPY_COUNT
    rng.shuffle(versions)
    return add_surface_noise(map(annotator.label_spans, versions), rng, annotator.config.always_capitalized_words)


class VerbSubstituter:
    """Replaces verbs with others of `lexicon` in the same form, so that rare verbs occur in context."""

    def __init__(self, lexicon: VerbLexicon, excluded_lemmas: frozenset[str], rng: random.Random) -> None:
        self._lexicon, self._excluded_lemmas, self._rng = lexicon, excluded_lemmas, rng
        self._lemmas = sorted({analysis.lemma for analysis in lexicon.spellings})
        self._cumulative_weights = list(
            accumulate((lexicon.frequencies.get(lemma, 0) + 0.01) ** 0.35 for lemma in self._lemmas)
        )

    def generate_copies(self, words: list[Word]) -> Iterator[list[Word]]:
        """Yield a random number of copies of the sentence `words`, each with at least one verb replaced."""
        copy_rate = max(_COPY_RATE_BY_FORM.get(word.form, _DEFAULT_COPY_RATE) for word in words)
        for _ in range(int(copy_rate + self._rng.random())):
            copy = [self._substitute_verb(word) for word in words]
            if any(new is not old for new, old in zip(copy, words, strict=True)):
                yield copy

    def _substitute_verb(self, word: Word) -> Word:
        if word.pos != "VERB" or word.lemma in self._excluded_lemmas or word.fused:
            return word
        for lemma in self._rng.choices(self._lemmas, cum_weights=self._cumulative_weights, k=6):
            spellings = self._lexicon.spellings.get(
                MorphologicalAnalysis(lemma, word.form, word.person, word.number, word.gender)
            )
            if (
                spellings
                and lemma not in self._excluded_lemmas
                and _can_trigger_elision(spellings[0]) == _can_trigger_elision(word.lower)
            ):
                lower = self._rng.choice(spellings)
                return replace(
                    word, text=lower.capitalize() if word.text.istitle() else lower, lower=lower, lemma=lemma
                )
        return word


def _can_trigger_elision(word: str) -> bool:
    return strip_accents(word[0]) in "aeiouh"


def _select_rare_homograph_sentences(sentences: list[list[Word]]) -> list[list[Word]]:
    """Return the `sentences` in which a verb spelling has a rare lemma, as "suis" has with "suivre"."""
    verbs = [word for words in sentences for word in words if word.form]
    spelling_counts, pair_counts = (
        Counter(verb.lower for verb in verbs),
        Counter((verb.lower, verb.lemma) for verb in verbs),
    )
    return [
        words
        for words in sentences
        if any(word.form and 8 * pair_counts[word.lower, word.lemma] < spelling_counts[word.lower] for word in words)
    ]


def add_surface_noise(
    sentences: Iterable[AnnotatedSentence], rng: random.Random, always_capitalized_words: Container[str] = ()
) -> Iterator[AnnotatedSentence]:
    """Yield `sentences`, randomly concatenated, numbered, quoted, or with changed case, accents or final punctuation.

    `always_capitalized_words` and proper nouns are never converted to lower case.
    """

    def convert_initial_to_lowercase(sentence: AnnotatedSentence) -> AnnotatedSentence:
        first, *others = sentence.words
        if first.pos == "PROPN" or first.text in always_capitalized_words:
            return sentence
        return sentence._replace(words=[replace(first, text=first.lower), *others])

    stream = iter(sentences)
    for sentence in stream:
        if rng.random() < 0.07:
            for _, following in zip(range(rng.randint(1, 6)), stream, strict=False):
                if len(sentence.words) + len(following.words) >= MAX_SENTENCE_WORDS:
                    yield following
                    break
                separator = AnnotatedSentence([_create_word(rng.choice(_SEPARATORS))], [])
                sentence = _join_sentences(_strip_final_punctuation(sentence), separator)
                sentence = _join_sentences(sentence, convert_initial_to_lowercase(following))
        if rng.random() < 0.08 and len(sentence.words) < MAX_SENTENCE_WORDS - 2:
            prefix = AnnotatedSentence([_create_word(text) for text in rng.choice(_PREFIXES)], [])
            sentence = _join_sentences(prefix, sentence)
        sample = rng.random()
        if sample < 0.03:
            transform = rng.choice((str.upper, str.upper, strip_accents, lambda text: strip_accents(text).upper()))
            sentence = sentence._replace(words=[replace(word, text=transform(word.text)) for word in sentence.words])
        elif sample < 0.08:
            sentence = _strip_final_punctuation(
                convert_initial_to_lowercase(sentence) if rng.random() < 0.6 else sentence
            )
        yield sentence


def _create_word(text: str) -> Word:
    pos = "NUM" if text.isdigit() else "PROPN" if text.isalpha() else "PUNCT"
    return Word(0, text, text.lower(), text.lower(), pos=pos, relation="punct" if pos == "PUNCT" else "dep")


def _join_sentences(left: AnnotatedSentence, right: AnnotatedSentence) -> AnnotatedSentence:
    offset = len(left.words)
    shifted = [LabeledSpan(first + offset, last + offset, labels) for first, last, labels in right.spans]
    return AnnotatedSentence(left.words + right.words, left.spans + shifted)


def _strip_final_punctuation(sentence: AnnotatedSentence) -> AnnotatedSentence:
    if sentence.words[-1].text not in ".!?" or any(span.last == len(sentence.words) - 1 for span in sentence.spans):
        return sentence
    return sentence._replace(words=sentence.words[:-1])
