"""Adds a hint, alternatives and the links between a verb's parts to gaps, whether predicted or given."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from gaptools.lang import Language, get_language
from gaptools.models.base import EncodedSentences, Sentence
from gaptools.models.matcher import MatcherModel
from gaptools.models.tagger import AnalyzedGap, TaggedText, TaggedWord, Tagger
from gaptools.models.windows import Window, find_covered_words, get_windows, group_gaps_by_window
from gaptools.prediction.annotation.alternatives import find_alternatives
from gaptools.prediction.annotation.hints import build_hint
from gaptools.prediction.annotation.verb_groups import find_next_verb_part
from gaptools.records import Gap, Record
from gaptools.text.language_detection import guess_language

MAX_VERB_PART_DISTANCE = 5  # in words, as in "Has your little brother seen it?"
_guess_language = lru_cache(maxsize=8)(guess_language)


class AlignedGap(NamedTuple):
    """A gap that covers the words `first` to `last` of the sentence with index `sentence`."""

    gap: Gap
    sentence: int
    first: int
    last: int


class AnalyzedExercise(NamedTuple):
    text: TaggedText
    gaps: list[AnalyzedGap]


class _TaggedGap(NamedTuple):
    gap: Gap
    words: list[TaggedWord]
    after: list[TaggedWord]
    language: Language


class Annotator:
    """Uses `model`, and the tagger in `model_directory`. Gaps in a language that the tagger lacks stay as they are."""

    def __init__(self, model: MatcherModel, model_directory: Path) -> None:
        self._model = model
        self._tagger = Tagger(model_directory, model.vocabulary)

    def tag_sentences(self, sentences: Sequence[Sentence], encoded: EncodedSentences | None = None) -> TaggedText:
        """Return `sentences` for lazy tagging. `encoded` are their states, if this model has already computed them."""
        return TaggedText(self._tagger, encoded or self._model.encode(sentences), sentences)

    def annotate(self, text: TaggedText, aligned_gaps: Sequence[AlignedGap], hints: bool) -> list[Gap]:
        """Return an annotated copy of each of `aligned_gaps`, which are in reading order. Existing hints are kept."""
        copies = [aligned._replace(gap=aligned.gap.copy()) for aligned in aligned_gaps]
        for parts in _group_by_verb(self._tag_gaps(text, copies)):
            for previous, part in pairwise(parts):
                part.gap["continues"] = part.gap["start"] - previous.gap["start"]
            # Each part of "hat … gekauft" gets the hint of the whole verb, since "haben" would reveal the auxiliary.
            words = [word for part in parts for word in part.words]
            hint = build_hint(words, parts[-1].after, parts[-1].language) if hints else None
            for part in parts:
                if hint:
                    part.gap.setdefault("hint", hint)
                if alternatives := find_alternatives(part.gap, part.words, part.language):
                    part.gap["alternatives"] = alternatives
        return [aligned.gap for aligned in copies]

    def analyze_exercise(self, record: Record) -> AnalyzedExercise:
        """Return the tags and topics of each gap of `record`, extended to whole words."""
        windows = get_windows(record)
        text = self.tag_sentences([window.sentence for window in windows])
        if not (aligned_gaps := align_gaps(windows, record.get("gaps", []))):
            return AnalyzedExercise(text, [])
        gaps = [aligned.gap for aligned in aligned_gaps]
        spans = [(aligned.sentence, aligned.first, aligned.last) for aligned in aligned_gaps]
        topics = self._tagger.predict_topics(text.encoded, spans, resolve_language(text.sentences[0]).code)
        return AnalyzedExercise(text, list(map(AnalyzedGap, gaps, spans, text.get_words(spans), topics, strict=True)))

    def _tag_gaps(self, text: TaggedText, aligned_gaps: Sequence[AlignedGap]) -> list[_TaggedGap]:
        """Tag each gap's words, and as many following words as could continue its verb."""
        languages = {aligned.sentence: resolve_language(text.sentences[aligned.sentence]) for aligned in aligned_gaps}
        aligned_gaps = [
            aligned for aligned in aligned_gaps if languages[aligned.sentence].code in self._tagger.languages
        ]
        spans = []
        for (_, sentence_index, first, last), following in pairwise([*aligned_gaps, *aligned_gaps[:1]]):
            if languages[sentence_index].grammar.has_verb_bracket:
                last = len(text.sentences[sentence_index].words) - 1
            elif following.sentence == sentence_index and last < following.first <= last + MAX_VERB_PART_DISTANCE:
                last = following.first
            spans.append((sentence_index, first, last))
        return [
            _TaggedGap(gap, words[: last - first + 1], words[last - first + 1 :], languages[sentence_index])
            for (gap, sentence_index, first, last), words in zip(aligned_gaps, text.get_words(spans), strict=True)
        ]


def resolve_language(sentence: Sentence) -> Language:
    """Return the language of `sentence`, which is guessed from the whole text if its record names none."""
    return get_language(sentence.lang or _guess_language(sentence.text))


def align_gaps(windows: Sequence[Window], gaps: Sequence[Gap]) -> list[AlignedGap]:
    """Return those of `gaps` that start in `windows`, with the words that they cover."""
    return [
        AlignedGap(gap, index, *span)
        for index, (window, window_gaps) in enumerate(zip(windows, group_gaps_by_window(windows, gaps), strict=True))
        for gap in window_gaps
        for span in find_covered_words(window, [gap])
    ]


def _group_by_verb(gaps: Sequence[_TaggedGap]) -> list[list[_TaggedGap]]:
    """Group the `gaps` on the parts of one verb. Every other gap is a group of its own."""
    groups: list[list[_TaggedGap]] = []
    pending: dict[int, list[_TaggedGap]] = {}  # keyed by the id of the word that continues the verb
    for gap in gaps:
        group = next((pending.pop(id(word)) for word in gap.words if id(word) in pending), [])
        if not group:
            groups.append(group)
        group.append(gap)
        if next_part := find_next_verb_part(gap.words, gap.after, gap.language.grammar):
            pending[id(next_part)] = group
    return groups
