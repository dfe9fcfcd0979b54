"""Training episodes: an exemplar on a sampled topic, with positive, hard negative and random input sentences."""

import random
from collections.abc import Iterable, Iterator
from itertools import accumulate, cycle, islice
from typing import NamedTuple

import numpy as np

from gaptools.models.word_features import Integers
from recipe.dataset.arrays import SYNTHETIC_SUFFIX, Dataset
from recipe.dataset.topics import Topic, TopicIndex, is_in_sorted
from recipe.grammar.config import COMMON_TOPICS, load_language_config

EXEMPLAR_SIZES = (1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 7, 8, 8, 10, 12)
EPISODES_PER_TOPIC = 3
SYNTHETIC_EXERCISE_PROBABILITY = 0.08  # of replacing a topic with a synthetic exercise, which gives one episode
MAX_PART_WORDS = 150


class GappedSentence(NamedTuple):
    """The index of a sentence in the dataset, and the first and last word index of each of its gaps."""

    sentence: int
    gaps: list[tuple[int, int]]


class Episode(NamedTuple):
    """An exemplar, and the input sentences with their gold gaps."""

    topic: str
    exemplar: list[GappedSentence]
    inputs: list[GappedSentence]

    def count_exemplar_gaps(self) -> int:
        """Return the total number of gaps in the exemplar."""
        return sum(len(gaps) for _, gaps in self.exemplar)


class EpisodeSampler:
    """Samples episodes from `dataset`. With `hold_out`, no topic uses the held-out labels of a language."""

    def __init__(self, dataset: Dataset, hold_out: bool) -> None:
        self.dataset = dataset
        self._langs = langs = dataset.list_languages()
        self.topic_index = TopicIndex(dataset, get_held_out_labels(langs) if hold_out else frozenset())
        self._word_counts = dataset.words.count_codes()
        self._language_weights = [load_language_config(lang).corpus.episode_weight for lang in langs]
        self._patterns = {lang: COMMON_TOPICS | load_language_config(lang).topics for lang in langs}
        self._sentences = {
            lang: np.flatnonzero((dataset.langs.codes == dataset.langs.names.index(lang)) & (dataset.span_counts > 0))
            for lang in langs
        }
        self._exercise_labels = {
            lang: [name for name in dataset.labels.names if name.startswith(f"{lang}{SYNTHETIC_SUFFIX}/exercise=")]
            for lang in langs
        }
        self._sentence_by_span = dataset.sentence_by_span

    def generate_episodes(self, rng: random.Random) -> Iterator[Episode]:
        """Yield episodes without end. Each has at least one exemplar gap."""
        while True:
            [lang] = rng.choices(self._langs, self._language_weights)
            yield from filter(Episode.count_exemplar_gaps, self._sample_topic_episodes(lang, rng))

    def _sample_topic_episodes(self, lang: str, rng: random.Random) -> list[Episode]:
        if rng.random() < SYNTHETIC_EXERCISE_PROBABILITY and self._exercise_labels[lang]:
            return [self._sample_exercise_episode(lang, rng)]
        pattern, other = rng.choices(list(self._patterns[lang]), list(self._patterns[lang].values()), k=2)
        topic = self.topic_index.sample_topic(lang, f"{pattern} + {other}" if rng.random() < 0.03 else pattern, rng)
        if not topic:
            return []
        sibling = self.topic_index.sample_topic(lang, pattern, rng) or topic
        return [self.sample_episode(lang, topic, sibling, rng) for _ in range(EPISODES_PER_TOPIC)]

    def sample_episode(self, lang: str, topic: Topic, sibling: Topic, rng: random.Random) -> Episode:
        """Sample an episode on `topic` in `lang`. The related topic `sibling` supplies some of the hard negatives."""
        subsets = rng.sample(topic.subsets, len(topic.subsets))
        size = max(rng.choice(EXEMPLAR_SIZES), min(len(subsets) + rng.randint(0, len(subsets)), max(EXEMPLAR_SIZES)))
        exemplar_spans = [self._sample_span(subset, rng) for subset in islice(cycle(subsets), size)]
        exemplar_sentences = [self._sentence_by_span[span] for span in exemplar_spans]
        if rng.random() < 0.25:  # real exemplars can contain counterexamples, and sentences with no gap
            exemplar_sentences += [
                self._sample_hard_negative(lang, rng.choice(exemplar_spans), sibling, rng)
                for _ in range(rng.randint(1, 3))
            ]
        exemplar = self.mark_gaps(exemplar_sentences, topic)
        input_spans = [self._sample_span(rng.choice([*subsets, topic.spans]), rng) for _ in range(4)]
        inputs = [
            *(self._sentence_by_span[span] for span in input_spans[:3]),
            *(
                self._sample_hard_negative(lang, span, sibling, rng)
                for span in (*input_spans, rng.choice(exemplar_spans))
            ),
            *(_choose_uniformly(self._sentences[lang], rng) for _ in range(2)),
        ]
        unseen = [sentence for sentence in inputs if sentence not in exemplar_sentences] or inputs
        return Episode(topic.name, self._add_label_noise(exemplar, rng), self.mark_gaps(unseen, topic))

    def _sample_exercise_episode(self, lang: str, rng: random.Random) -> Episode:
        """Split the sentences of a random synthetic exercise into an exemplar and an input."""
        name = rng.choice(self._exercise_labels[lang])
        sentences = self._sentence_by_span[self.topic_index.find_spans(name)].tolist()
        rng.shuffle(sentences)
        topic = Topic(name, self.topic_index.find_spans(name.replace("/exercise=", "/gap=")), [])
        boundary = rng.randint(len(sentences) // 3, len(sentences) - 1)
        return Episode(name, self.mark_gaps(sentences[:boundary], topic), self.mark_gaps(sentences[boundary:], topic))

    def _sample_span(self, spans: Integers, rng: random.Random) -> int:
        """Sample one of `spans`, favoring rare words: exercises have a more varied vocabulary than the corpus."""
        candidates = [_choose_uniformly(spans, rng) for _ in range(rng.choice((1, 4, 8)))]
        weights = [self._word_counts[self._get_boundary_word(span, 1)] ** -0.6 for span in candidates]
        return rng.choices(candidates, weights)[0]

    def _get_boundary_word(self, span: int, side: int) -> int:
        """Return the code of the first (`side` 0) or last (`side` 1) word of `span`."""
        position = self.dataset.starts[self._sentence_by_span[span]] + self.dataset.spans[span, side]
        return int(self.dataset.words.codes[position])

    def _sample_hard_negative(self, lang: str, span: int, sibling: Topic, rng: random.Random) -> int:
        """Return a sentence that has a boundary word of `span` in any role, or one on the topic `sibling`."""
        word = self.dataset.words.names[self._get_boundary_word(span, rng.randint(0, 1))].lower()
        occurrences = self.topic_index.find_spans(f"{lang}/word={word}")
        candidates = occurrences if len(occurrences) and rng.random() < 0.6 else sibling.spans
        return int(self._sentence_by_span[_choose_uniformly(candidates, rng)])

    def mark_gaps(self, sentences: list[int], topic: Topic) -> list[GappedSentence]:
        """Return the distinct `sentences`, up to `MAX_PART_WORDS` words, with the longest spans of `topic` as gaps."""
        sentences = list(dict.fromkeys(map(int, sentences)))
        gapped = []
        for sentence, total in zip(sentences, accumulate(self.dataset.lengths[sentences].tolist()), strict=True):
            if total > MAX_PART_WORDS:
                break
            spans = self._get_sentence_spans(sentence)
            matches = self.dataset.spans[spans[is_in_sorted(spans, topic.spans)]].tolist()
            gaps: list[tuple[int, int]] = []
            for first, last in sorted(matches, key=lambda bounds: bounds[0] - bounds[1]):
                _add_gap_if_disjoint(gaps, first, last)
            gapped.append(GappedSentence(sentence, sorted(gaps)))
        return gapped

    def _get_sentence_spans(self, sentence: int) -> Integers:
        return int(self.dataset.span_starts[sentence]) + np.arange(int(self.dataset.span_counts[sentence]))

    def _add_label_noise(self, exemplar: list[GappedSentence], rng: random.Random) -> list[GappedSentence]:
        """Simulate real exemplars: keep one gap in each sentence, drop a gap, or add an off-topic gap."""
        sample, gap_count = rng.random(), sum(len(gaps) for _, gaps in exemplar)
        if sample < 0.10:
            return [GappedSentence(sentence, rng.sample(gaps, min(1, len(gaps)))) for sentence, gaps in exemplar]
        sentence, gaps = rng.choice(exemplar)
        if sample < 0.20 and gap_count >= 3 and gaps:
            gaps.remove(rng.choice(gaps))
        elif sample > 0.92 and gap_count >= 5 and self.dataset.span_counts[sentence]:
            _add_gap_if_disjoint(
                gaps, *self.dataset.spans[_choose_uniformly(self._get_sentence_spans(sentence), rng)].tolist()
            )
        return exemplar


def get_held_out_labels(langs: Iterable[str]) -> frozenset[str]:
    """Return the held-out labels of `langs`, prefixed with their language as in a `Dataset`."""
    return frozenset(f"{lang}/{label}" for lang in langs for label in load_language_config(lang).held_out_labels)


def format_gapped_sentence(dataset: Dataset, gapped: GappedSentence) -> str:
    """Return the words of the sentence `gapped` of `dataset`, joined by spaces, with its gaps in [[markup]]."""
    start = dataset.starts[gapped.sentence]
    codes = dataset.words.codes[start : start + dataset.lengths[gapped.sentence]]
    words = [dataset.words.names[code] for code in codes]
    for first, last in gapped.gaps:
        words[first] = "[[" + words[first]
        words[last] += "]]"
    return " ".join(words)


def _add_gap_if_disjoint(gaps: list[tuple[int, int]], first: int, last: int) -> None:
    if all(last < start or first > end for start, end in gaps):
        gaps.append((first, last))


def _choose_uniformly(values: Integers, rng: random.Random) -> int:
    return int(values[rng.randrange(len(values))])
