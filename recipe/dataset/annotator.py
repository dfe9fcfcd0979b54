"""Application of a language's rules to pseudo-labeled sentences."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from gaptools.models.word_features import MAX_SPAN_WORDS
from recipe.corpora.schema import LabeledSentence, Word
from recipe.grammar.config import load_language_config
from recipe.grammar.lemmatization import Lemmatizer
from recipe.grammar.spans import LabeledSpan
from recipe.grammar.tree import DependencyTree


class AnnotatedSentence(NamedTuple):
    """The words of a sentence and its labeled spans."""

    words: list[Word]
    spans: list[LabeledSpan]


class RuleAnnotator:
    """The rules of `lang`, with lexicons from `data_directory` and corpus statistics from `sentences`."""

    def __init__(self, lang: str, data_directory: Path, sentences: list[LabeledSentence]) -> None:
        self.config = config = load_language_config(lang)
        words = [word for sentence in sentences for word in sentence.words]
        self.lexicon = config.build_lexicon(data_directory, dict(Counter(word.lemma for word in words if word.form)))
        self._place_names = _find_place_names(sentences, config.locative_prepositions | config.directional_prepositions)
        self._lemmatizer = Lemmatizer(config.lemma_rules, words)

    def correct_labels(self, sentence: LabeledSentence) -> list[Word]:
        """Correct the word labels of `sentence` in place, and return its words."""
        self.config.correct_labels(DependencyTree(sentence.words), self.lexicon)
        for word in sentence.words:
            self._lemmatizer.correct_lemma(word)
        return sentence.words

    def label_spans(self, words: list[Word]) -> AnnotatedSentence:
        """Return `words` with one span for each labeled word range, which has the labels of all the rules."""
        labels_by_range: dict[tuple[int, int], set[str]] = {}
        for first, last, labels in self.config.label_spans(DependencyTree(words, self._place_names)):
            if 0 <= first <= last < first + MAX_SPAN_WORDS:
                labels_by_range.setdefault((first, last), set()).update(labels)
        spans = [LabeledSpan(*bounds, tuple(sorted(merged))) for bounds, merged in sorted(labels_by_range.items())]
        return AnnotatedSentence(words, spans)

    def annotate_sentence(self, sentence: LabeledSentence) -> AnnotatedSentence:
        """Correct the word labels of `sentence` in place, and label its spans."""
        return self.label_spans(self.correct_labels(sentence))


def _find_place_names(sentences: list[LabeledSentence], prepositions: frozenset[str]) -> frozenset[str]:
    """Return the proper nouns that often follow `prepositions` and, unlike personal names, are rarely subjects."""
    locative_counts, subject_counts, total_counts = Counter[str](), Counter[str](), Counter[str]()
    for sentence in sentences:
        for word in sentence.words:
            if word.pos == "PROPN":
                total_counts[word.lower] += 1
                subject_counts[word.lower] += word.relation == "nsubj"
                previous = sentence.words[word.index - 1].lower
                locative_counts[word.lower] += previous in prepositions and word.relation != "obl:arg"
    return frozenset(
        name for name, total in total_counts.items() if locative_counts[name] > max(subject_counts[name] / 2, total / 8)
    )
