"""Labeled spans, which are the candidate gaps of training episodes, and the labeling rules that all languages share."""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import NamedTuple

from recipe.corpora.schema import Word
from recipe.grammar.tree import DependencyTree, get_word_index

type Labels = dict[str, str | list[str]]


class LabeledSpan(NamedTuple):
    """The words at indices `first` to `last`, inclusive, with their "key=value" labels."""

    first: int
    last: int
    labels: tuple[str, ...]


def make_span(first: Word, last: Word | None = None, /, **labels: str | Iterable[str]) -> LabeledSpan:
    """Return the span from `first` to `last` (default: `first`), with a label for each non-empty value in `labels`."""
    pairs = [
        f"{key}={value}"
        for key, values in labels.items()
        for value in ([values] if isinstance(values, str) else values)
        if value
    ]
    return LabeledSpan(first.index, (last or first).index, tuple(pairs))


def select_true_keys(conditions: Mapping[str, bool]) -> list[str]:
    """Return the keys of `conditions` whose value is true."""
    return [key for key, is_true in conditions.items() if is_true]


class PhraseMatcher:
    """Labels multiword expressions.

    `phrases_by_topic` has comma-separated, tokenized phrases: "parce que, tandis que, d' abord". `normalized_spellings`
    maps variants of a word to one spelling, in both the phrases and the sentences.
    """

    def __init__(
        self, phrases_by_topic: Mapping[str, str], normalized_spellings: Mapping[str, str] | None = None
    ) -> None:
        self._normalized_spellings = normalized_spellings or {}
        self._topics_by_phrase: dict[tuple[str, ...], list[str]] = {}
        for topic, phrases in phrases_by_topic.items():
            for phrase in phrases.split(","):
                self._topics_by_phrase.setdefault(self._normalize_words(phrase.split()), []).append(topic)
        self._first_words = {phrase[0] for phrase in self._topics_by_phrase}
        self._max_length = max(map(len, self._topics_by_phrase))

    def _normalize_words(self, words: Iterable[str]) -> tuple[str, ...]:
        return tuple(self._normalized_spellings.get(word, word) for word in words)

    def label_phrases(self, tree: DependencyTree) -> Iterator[LabeledSpan]:
        """Yield the longest phrase that starts at each word of `tree`, unless the phrase is a single noun or verb."""
        normalized = self._normalize_words(word.lower for word in tree.words)
        for word in tree.words:
            if normalized[word.index] in self._first_words:
                for length in range(min(self._max_length, len(normalized) - word.index), 0, -1):
                    phrase = normalized[word.index : word.index + length]
                    if phrase in self._topics_by_phrase and (length > 1 or word.pos not in ("NOUN", "VERB", "AUX")):
                        last = tree.get_word(word.index + length - 1)
                        yield make_span(word, last, topic=self._topics_by_phrase[phrase], phrase="_".join(phrase))
                        break


def label_common_spans(tree: DependencyTree, locative_prepositions: Container[str]) -> Iterator[LabeledSpan]:
    """Yield each word of `tree` with its tags, two-word phrases, and prepositions before place names.

    If the place name modifies a noun, only `locative_prepositions` count, which excludes "the flag of Japan".
    """
    for word in tree.words:
        if word.pos in ("PUNCT", "SYM") or not any(map(str.isalnum, word.lower)):
            continue
        yield make_span(
            word,
            word=word.lower,
            lemma=word.lemma,
            pos="VERB" if word.pos == "AUX" else word.pos,
            form=word.form,
            person=word.person,
            number=word.number,
            gender=word.gender,
            case=word.case,
            kind=word.kind,
            degree=word.degree,
            fused=word.fused,
            relation=word.relation,
        )
        following, head = tree.get_next(word), tree.get_head(word)
        if word.pos == "ADP" and following.pos == "DET":
            yield make_span(
                word, following, pair="preposition_and_determiner", kind_inside=following.kind, first=word.lower
            )
        if word.pos == "DET" and head is following and head.pos == "NOUN":
            yield make_span(word, head, pair="determiner_and_noun", kind_inside=word.kind)
        if word.relation == "amod" and head.pos == "NOUN" and abs(head.index - word.index) == 1:
            yield make_span(*sorted((word, head), key=get_word_index), pair="adjective_and_noun")
        is_genitive = head.relation == "nmod" and word.lower not in locative_prepositions
        if word.pos == "ADP" and head.lower in tree.place_names and head.pos == "PROPN" and not is_genitive:
            yield make_span(word, topic="prepositions_before_place_names")
