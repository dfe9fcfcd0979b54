"""Predicts the tags and lemmas of words, and the tenses and topics of spans, from the shipped encoder's states."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import ujson

from gaptools.models.base import EncodedSentences, Sentence
from gaptools.models.edit_rules import LemmaRule
from gaptools.models.model_directory import ModelError, open_graph
from gaptools.models.word_features import FeatureVocabulary, get_flat_span_index
from gaptools.records import Gap
from gaptools.text.tokenizer import normalize_typography

TAGGER_GRAPH = "describer.onnx"
LABELS_FILE = "meanings.json"
MIN_VERB_LEMMA_PROBABILITY = 0.7
MIN_LEMMA_PROBABILITY = 0.9
MIN_TOPIC_PROBABILITY = 0.5
MIN_REPORTED_TOPIC_PROBABILITY = 0.01

TokenSpan = tuple[int, int, int]
"""A span of words: the indices of its sentence, its first word and its last word."""


class TaggedWord(NamedTuple):
    """Tags are those of Universal Dependencies, apart from `form` (a verb's) and `kind` (a pronoun's)."""

    written: str
    lower: str
    lemma: str | None  # None if no lemma reaches the minimum probability
    pos: str
    form: str
    person: str
    number: str
    kind: str
    fused: str
    relation: str


class AnalyzedGap(NamedTuple):
    gap: Gap
    span: TokenSpan
    words: list[TaggedWord]
    topic_probabilities: dict[str, float]  # the tenses and topics above `MIN_REPORTED_TOPIC_PROBABILITY`

    @property
    def topics(self) -> set[str]:
        return {topic for topic, probability in self.topic_probabilities.items() if probability > MIN_TOPIC_PROBABILITY}


class Tagger:
    """The tagger in the model directory `directory`, whose encoder has the features `vocabulary`.

    Its output is valid only for `languages`. Adaptation adds languages to the manifest, but does not train the tagger.
    """

    def __init__(self, directory: Path, vocabulary: FeatureVocabulary) -> None:
        self._graph = open_graph(directory / TAGGER_GRAPH)
        try:
            labels = ujson.loads((directory / LABELS_FILE).read_bytes())
            self._rules = [LemmaRule(*rule) for rule in labels["rules"]]
            self._verbs = frozenset(labels["verbs"])
            self._labels: list[str] = labels["labels"]  # such as "fr/tense=imparfait"
            self.languages = frozenset(label.partition("/")[0] for label in self._labels)
            self._columns = [list(labels["tags"]).index(name) for name in TaggedWord._fields[3:]]
            self._values = [labels["tags"][name] for name in TaggedWord._fields[3:]]
        except OSError, ValueError, KeyError, TypeError, AttributeError:
            raise ModelError(directory, f"{LABELS_FILE} is missing or damaged") from None
        self._apply_rule = lru_cache(maxsize=2**15)(lambda rule_id, word: self._rules[rule_id].apply(word))
        self._is_known_word = lru_cache(maxsize=2**15)(lambda word: bool(vocabulary.encode_words([word])[0, 0]))

    def _run(self, encoded: EncodedSentences, words: list[int], spans: list[int]) -> list[np.ndarray]:
        # Pad with 2 rows: MatMul uses other kernels for 0 or 1 rows, whose rounding would make results batch-dependent.
        inputs = {"states": encoded.states, "words": np.array([0, 0, *words]), "spans": np.array([0, 0, *spans])}
        return [output[2:] for output in self._graph.run(None, inputs)]

    def tag_words(
        self, encoded: EncodedSentences, sentences: Sequence[Sentence], positions: Sequence[tuple[int, int]]
    ) -> list[TaggedWord]:
        """Tag the words at `positions`, which are (sentence index, word index) pairs into the `encoded` `sentences`."""
        starts = encoded.starts.tolist()
        tags, rules, probabilities, _ = self._run(
            encoded, [starts[sentence] + index for sentence, index in positions], []
        )
        tagged = []
        rows = zip(positions, tags[:, self._columns].tolist(), rules.tolist(), probabilities.tolist(), strict=True)
        for (sentence, index), tag_ids, rule_ids, rule_probabilities in rows:
            start, end = sentences[sentence].words[index]
            written = sentences[sentence].text[start:end]
            lower = normalize_typography(written).lower()
            word = TaggedWord(written, lower, None, *map(list.__getitem__, self._values, tag_ids, strict=True))
            # The tags are predicted independently, so `form` can be empty for a verb.
            form = word.form or ("unknown" if word.pos in ("VERB", "AUX") else "")
            tagged.append(
                word._replace(form=form, lemma=self._select_lemma(lower, bool(form), rule_ids, rule_probabilities))
            )
        return tagged

    def _select_lemma(self, word: str, is_verb: bool, rules: list[int], probabilities: list[float]) -> str | None:
        lemma_probabilities: dict[str, float] = {}
        rejected_mass = 0.0
        min_probability = MIN_VERB_LEMMA_PROBABILITY if is_verb else MIN_LEMMA_PROBABILITY
        for rule, probability in zip(rules, probabilities, strict=True):
            if (lemma := self._apply_rule(rule, word)) and self._is_known_lemma(lemma, word, is_verb):
                lemma_probabilities[lemma] = lemma_probabilities.get(lemma, 0) + probability
                # Renormalize over the valid rules, but keep 10% of the rejected mass as uncertainty.
                if lemma_probabilities[lemma] >= min_probability * (1 - 0.9 * rejected_mass):
                    return lemma
            else:
                rejected_mass += probability
        return None

    def _is_known_lemma(self, lemma: str, word: str, is_verb: bool) -> bool:
        """A verb lemma must occur in the training data. Any other in-vocabulary word needs an in-vocabulary lemma."""
        return lemma in self._verbs if is_verb else self._is_known_word(lemma) or not self._is_known_word(word)

    def predict_topics(
        self, encoded: EncodedSentences, spans: Sequence[TokenSpan], lang: str | None
    ) -> list[dict[str, float]]:
        """Return the probabilities of the tenses and topics of `lang` for each of `spans` in `encoded`."""
        starts = encoded.starts.tolist()
        span_indices = [
            get_flat_span_index(starts[sentence] + first, starts[sentence] + last) for sentence, first, last in spans
        ]
        *_, probabilities = self._run(encoded, [], span_indices)
        return [
            {
                self._labels[label_id].partition("=")[2].replace("_", " "): float(row[label_id])
                for label_id in np.flatnonzero(row > MIN_REPORTED_TOPIC_PROBABILITY)
                if self._labels[label_id].startswith(f"{lang}/" if lang else "")
            }
            for row in probabilities
        ]


class TaggedText:
    """Encoded sentences whose words are tagged lazily and cached."""

    def __init__(self, tagger: Tagger, encoded: EncodedSentences, sentences: Sequence[Sentence]) -> None:
        self.encoded, self.sentences = encoded, sentences
        self._tagger = tagger
        self._tagged: dict[tuple[int, int], TaggedWord] = {}

    def get_words(self, spans: Sequence[TokenSpan]) -> list[list[TaggedWord]]:
        """Return the tagged words of each of `spans`."""
        positions = [[(sentence, index) for index in range(first, last + 1)] for sentence, first, last in spans]
        unique_positions = dict.fromkeys(position for span in positions for position in span)
        if untagged := [position for position in unique_positions if position not in self._tagged]:
            words = self._tagger.tag_words(self.encoded, self.sentences, untagged)
            self._tagged.update(zip(untagged, words, strict=True))
        return [[self._tagged[position] for position in span] for span in positions]
