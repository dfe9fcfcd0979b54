"""Runs the filler model of one language on ONNX Runtime (see `recipe.filler.network`)."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaptools.errors import GapToolsError
from gaptools.fillers.features import LINE_BREAK_TOKEN, MAX_FILLER_TOKENS, get_case_id, get_slot_id, hash_affixes
from gaptools.models.model_directory import open_graph
from gaptools.text.normalization import LINE_BREAK
from gaptools.text.tokenizer import casefold_word, find_token_spans, is_word, normalize_typography

SHIPPED_FILLERS_DIRECTORY = Path(__file__).parent.parent / "data" / "fillers"
GRAPH_FILE = "fillers.onnx"
WORDS_FILE = "words.txt"
# A text is read in blocks of tokens, each with a margin on both sides, so that its cost is linear in its length.
BLOCK_TOKENS = 64
MARGIN_TOKENS = 24
# In training, a line follows the final period and the line break of another.
_TEXT_START = (".", LINE_BREAK_TOKEN)

Floats = NDArray[np.float32]


class FillerQuery(NamedTuple):
    """The span `text[start:end]`, extended to whole tokens, and any `fillers` of one word or several to score in it."""

    start: int
    end: int
    fillers: Sequence[str] = ()


class FillerScores(NamedTuple):
    """Natural logs of the probabilities of the `FillerModel.words` and of a query's `fillers`, on one scale."""

    words: Floats
    fillers: list[float]


class _TokenQuery(NamedTuple):
    """The gap `tokens[start:end]`, and the tokens of the fillers to score in it."""

    start: int
    end: int
    fillers: Sequence[Sequence[str]]


class FillerModel:
    """The model of the language `lang` in `model_directory`. Threads may share it.

    Attributes:
        spellings: The vocabulary in its usual capitalization, most frequent first.
        words: The same in lower case.
    """

    def __init__(self, model_directory: Path, lang: str) -> None:
        self.lang = lang
        self._graph = open_graph(model_directory / GRAPH_FILE)
        text = (model_directory / WORDS_FILE).read_text("utf-8")
        self.spellings = [LINE_BREAK_TOKEN, *text.split("\n")[:-1]]
        self.words = [LINE_BREAK_TOKEN, *text.lower().split("\n")[:-1]]
        self.word_ids = dict(zip(self.words, range(len(self.words)), strict=True))
        self._encode_token = lru_cache(maxsize=2**15)(self._compute_token_features)

    @cached_property
    def word_mask(self) -> NDArray[np.bool_]:
        """Which of `words` are neither punctuation nor numbers."""
        return np.array([word.isalpha() or (is_word(word) and not word[0].isdigit()) for word in self.words])

    def score_spans(self, text: str, queries: Sequence[FillerQuery]) -> list[FillerScores]:
        """Return the scores for each of `queries`, given all of `text` outside its own span."""
        tokens, starts, ends = self._tokenize_text(text)
        token_queries = [
            _TokenQuery(bisect_right(ends, start), bisect_left(starts, end), list(map(self.tokenize_filler, fillers)))
            for start, end, fillers in queries
        ]
        order = sorted(range(len(queries)), key=lambda index: token_queries[index].start)
        scores: dict[int, FillerScores] = {}
        for block, group in groupby(order, key=lambda index: token_queries[index].start // BLOCK_TOKENS):
            indices = list(group)
            scores.update(
                zip(indices, self._score_block(tokens, block, [token_queries[i] for i in indices]), strict=True)
            )
        return [scores[index] for index in range(len(queries))]

    def search_phrases(self, text: str, start: int, end: int, length: int, beam_width: int) -> list[str]:
        """Return probable fillers of `length` words for `text[start:end]`, by beam search over the vocabulary."""
        tokens, starts, ends = self._tokenize_text(text)
        first, stop = bisect_right(ends, start), bisect_left(starts, end)
        beam: list[tuple[float, list[str]]] = [(0.0, [])]
        for index in range(length):
            fillers = [[*prefix, *[LINE_BREAK_TOKEN] * (length - index)] for _, prefix in beam]
            rows = self._run_block(tokens, first // BLOCK_TOKENS, [_TokenQuery(first, stop, fillers)])[0][index::length]
            totals = np.where(self.word_mask, rows + np.array([score for score, _ in beam])[:, None], -np.inf)
            best = np.argpartition(totals.ravel(), -beam_width)[-beam_width:]
            pairs = (divmod(int(flat_index), len(self.words)) for flat_index in best)
            beam = [(totals[row, word], [*beam[row][1], self.spellings[word]]) for row, word in pairs]
        return [" ".join(phrase) for _, phrase in beam]

    def describe_word(self, word: str) -> tuple[Floats, Floats]:
        """Return the cosine similarity of each of `words` with `word`, and how much rarer each is, as a natural log."""
        tokens = [*_TEXT_START, word, LINE_BREAK_TOKEN]
        *_, similarities, rarities = self._run_block(tokens, 0, [_TokenQuery(2, 3, [[word]])], describe=True)
        return similarities[0], rarities[0]

    def tokenize_filler(self, filler: str) -> list[str]:
        """Return the tokens of `filler`. It is put between two words, since "l'" and "'s" are tokens only there."""
        if filler.isalpha():
            return [filler]
        text = f"a {filler} a"
        return [text[start:end] for start, end in find_token_spans(text, lang=self.lang)[1:-1]]

    def _tokenize_text(self, text: str) -> tuple[list[str], list[int], list[int]]:
        """Return the tokens of `text` with its line breaks, and the offsets at which they start and end."""
        tokens, starts, ends = list(_TEXT_START), [-1, -1], [0, 0]
        for start, end in find_token_spans(text, lang=self.lang):
            if len(tokens) > len(_TEXT_START) and LINE_BREAK.search(text, ends[-1], start):
                tokens.append(LINE_BREAK_TOKEN)
                starts.append(ends[-1])
                ends.append(start)
            tokens.append(text[start:end])
            starts.append(start)
            ends.append(end)
        return [*tokens, LINE_BREAK_TOKEN], starts, ends

    def _compute_token_features(self, token: str) -> tuple[int, ...]:
        word = casefold_word(token)
        return self.word_ids.get(word, len(self.words)), get_case_id(normalize_typography(token)), *hash_affixes(word)

    def _score_block(self, tokens: list[str], block: int, queries: list[_TokenQuery]) -> list[FillerScores]:
        """Each query gets one row for the whole vocabulary, which also scores its fillers of one listed word."""
        unlisted = [[filler for filler in query.fillers if self._get_word_id(filler) is None] for query in queries]
        row_queries = [
            query._replace(fillers=[[LINE_BREAK_TOKEN], *rest]) for query, rest in zip(queries, unlisted, strict=True)
        ]
        word_rows, token_scores = self._run_block(tokens, block, row_queries)
        results, row = [], 0
        for query in queries:
            word_scores, filler_scores = word_rows[row], []
            row += 1
            for filler in query.fillers:
                if (word_id := self._get_word_id(filler)) is not None:
                    filler_scores.append(float(word_scores[word_id]))
                else:
                    filler_scores.append(float(token_scores[row : row + len(filler)].sum()) if filler else -np.inf)
                    row += len(filler)
            results.append(FillerScores(word_scores, filler_scores))
        return results

    def _get_word_id(self, filler: Sequence[str]) -> int | None:
        return self.word_ids.get(casefold_word(filler[0])) if len(filler) == 1 else None

    def _run_block(
        self, tokens: list[str], block: int, queries: list[_TokenQuery], describe: bool = False
    ) -> list[Floats]:
        """Run the graph with one row for each token of each filler. The towers read no further than the gaps need."""
        offset = max(0, block * BLOCK_TOKENS - MARGIN_TOKENS)
        stop = max((block + 1) * BLOCK_TOKENS, *(query.end for query in queries)) + MARGIN_TOKENS
        pool = tokens[offset:stop]
        last = len(pool) - 1
        rows = []
        for start, end, fillers in queries:
            start, end = start - offset, end - offset
            for filler in fillers:
                history = [start - 2, start - 1, *range(len(pool), len(pool) + len(filler))]
                pool += filler
                length = min(len(filler), MAX_FILLER_TOKENS)
                for index in range(len(filler)):
                    # The middle tokens of a longer filler share one slot.
                    slot_index = min(index, max(1, length - len(filler) + index)) if index else 0
                    slot_id = get_slot_id(length, slot_index)
                    rows.append(
                        (
                            start - 1,
                            last - end,
                            *history[index : index + 2],
                            end,
                            history[index + 2],
                            slot_id,
                            length * (not index),
                        )
                    )
        inputs = {
            "tokens": np.array(list(map(self._encode_token, pool)), np.int64),
            "left_indices": np.arange(max(query.start for query in queries) - offset),
            "right_indices": np.arange(last, min(query.end for query in queries) - offset - 1, -1),
            "rows": np.array(rows, np.int64),
        }
        outputs: list[Floats] = self._graph.run(None, inputs | {"described_rows": np.arange(int(describe))})
        return outputs if describe else outputs[:2]


def has_filler_model(lang: str | None) -> bool:
    """Return whether gaptools ships a filler model for the language `lang`."""
    return bool(lang and lang.isalpha()) and (SHIPPED_FILLERS_DIRECTORY / str(lang) / GRAPH_FILE).is_file()


@cache
def load_filler_model(lang: str) -> FillerModel:
    """Return the shipped model of the language `lang`, which is loaded once in a process."""
    if not has_filler_model(lang):
        raise GapToolsError(f'gaptools has no filler model for the language "{lang}"')
    return FillerModel(SHIPPED_FILLERS_DIRECTORY / lang, lang)
