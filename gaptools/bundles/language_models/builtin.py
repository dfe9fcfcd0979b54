"""The shipped filler model as a `LanguageModel`. Its compound fillers are phrases and words outside its vocabulary."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from gaptools.bundles.language_models.base import TOP_FILLERS, Fillers, GapContext, LogProbabilities
from gaptools.fillers.model import FillerQuery, load_filler_model
from gaptools.text.tokenizer import casefold_word

SIMILAR_WORD_COUNT = 12
PHRASE_BEAM_WIDTH = 12
_CACHE_SIZE = 1024


class BuiltinModel:
    def __init__(self, lang: str) -> None:
        self._model = load_filler_model(lang)
        self._words = np.array(self._model.words, dtype=object)
        self._predict = lru_cache(_CACHE_SIZE)(self._compute_fillers)
        self._search = lru_cache(_CACHE_SIZE)(self._search_phrases)
        self._find_similar = lru_cache(_CACHE_SIZE)(self._compute_similar_words)

    def predict_fillers(self, gap_contexts: Sequence[GapContext]) -> list[Fillers]:
        return list(map(self._predict, gap_contexts))

    def search_compound_fillers(self, gap_contexts: Sequence[GapContext]) -> list[LogProbabilities]:
        return list(map(self._search, gap_contexts))

    def score_compound_fillers(self, gap_contexts: Sequence[GapContext]) -> list[float | None]:
        return [
            None if casefold_word(context.word) in self._model.word_ids else self._score(context, [context.word])[0]
            for context in gap_contexts
        ]

    def find_similar_words(self, word: str) -> dict[str, float]:
        return self._find_similar(casefold_word(word))

    def _compute_similar_words(self, word: str) -> dict[str, float]:
        if len(self._model.tokenize_filler(word)) != 1:
            return {}
        similarities, rarities = self._model.describe_word(word)
        ranked = np.argsort(-np.where(self._model.word_mask, similarities, -np.inf), kind="stable")
        similar_ids = [word_id for word_id in ranked[: SIMILAR_WORD_COUNT + 1] if self._words[word_id] != word]
        return {self._words[word_id]: float(rarities[word_id]) for word_id in similar_ids[:SIMILAR_WORD_COUNT]}

    def _compute_fillers(self, context: GapContext) -> Fillers:
        required_words = [context.word, *self.find_similar_words(context.word)]
        [scores] = self._model.score_spans("".join(context), [_build_query(context, required_words)])
        word_scores = np.where(self._model.word_mask, scores.words, -np.inf)
        top_ids = np.argpartition(word_scores, -TOP_FILLERS)[-TOP_FILLERS:]
        top_scores = word_scores[top_ids]
        words = dict(zip(self._words[top_ids].tolist(), top_scores.tolist(), strict=True))
        words.update(zip(map(casefold_word, required_words), scores.fillers, strict=True))
        return Fillers(words, float(top_scores.min()))

    def _search_phrases(self, context: GapContext) -> LogProbabilities:
        """Return the rivals of a phrase that have as many words. A single word has only single words as rivals."""
        if (length := len(self._model.tokenize_filler(context.word))) < 2:
            return {}
        start, end, _ = _build_query(context, ())
        phrases = self._model.search_phrases("".join(context), start, end, length, PHRASE_BEAM_WIDTH)
        return dict(zip(map(casefold_word, phrases), self._score(context, phrases), strict=True))

    def _score(self, context: GapContext, fillers: Sequence[str]) -> list[float]:
        return self._model.score_spans("".join(context), [_build_query(context, fillers)])[0].fillers


def _build_query(context: GapContext, fillers: Sequence[str]) -> FillerQuery:
    return FillerQuery(len(context.before), len(context.before) + len(context.word), fillers)
