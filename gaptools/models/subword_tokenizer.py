"""Converts sentences and exemplars to the subword ids of a Hugging Face encoder, for training and for inference."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

from gaptools.models.base import Sentence
from gaptools.models.model_directory import ModelError
from gaptools.models.windows import find_overlapping_words
from gaptools.records import Record, get_language_code
from gaptools.text.tokenizer import find_token_spans, normalize_typography

TOKENIZER_FILE = "tokenizer.json"
MAX_SPAN_SUBWORDS = 12  # Bitew et al. 2023, section 4.2
GAP_MARKERS = ("[[", "]]")


@dataclass(frozen=True, slots=True)
class Passage:
    """One input of the encoder, and its candidate spans. Both ends of a span are inclusive."""

    ids: list[int]
    subword_spans: list[tuple[int, int]]  # positions in `ids`
    word_spans: list[tuple[int, int]]  # the same spans, as indices of the sentence's words


class WordPassage(NamedTuple):
    """One input of the encoder, and the words whose states are taken from its output."""

    ids: list[int]
    word_bounds: list[tuple[int, int]]  # each word's first and last position in `ids`
    word_indices: list[int]


class SubwordTokenizer:
    """Wraps `tokenizer`, which must contain `GAP_MARKERS`, for an encoder with the input length `max_subwords`."""

    def __init__(self, tokenizer: Tokenizer, max_subwords: int) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._tokenizer = tokenizer
        self._max_subwords = max_subwords
        self._gap_start_id, self._gap_end_id = (
            tokenizer.encode(marker, add_special_tokens=False).ids[0] for marker in GAP_MARKERS
        )
        template_ids = tokenizer.encode(GAP_MARKERS[0]).ids
        marker_index = template_ids.index(self._gap_start_id)
        self._prefix, self._suffix = template_ids[:marker_index], template_ids[marker_index + 1 :]
        self._capacity = max_subwords - len(self._prefix) - len(self._suffix)
        self._margin = max(self._capacity // 4, MAX_SPAN_SUBWORDS)
        if self._capacity <= 2 * self._margin:
            raise ValueError(f"its maximum input length of {max_subwords} subwords is too short")
        if not self._prefix:
            raise ValueError("its tokenizer puts no [CLS] token before a text")
        self._get_subword_ids = lru_cache(maxsize=2**16)(self._tokenize)

    @classmethod
    def load(cls, directory: Path) -> SubwordTokenizer:
        """Load `TOKENIZER_FILE` from the model directory `directory`."""
        try:
            tokenizer = Tokenizer.from_buffer((directory / TOKENIZER_FILE).read_bytes())
            if tokenizer.truncation is None:
                raise ValueError("the maximum input length is not set")
            return cls(tokenizer, tokenizer.truncation["max_length"])
        except (OSError, ValueError) as error:
            raise ModelError(directory, f"{TOKENIZER_FILE} is missing or damaged") from error

    def save(self, directory: Path) -> None:
        """Write `TOKENIZER_FILE` to `directory`. Its truncation length stores `max_subwords`."""
        tokenizer = Tokenizer.from_str(self._tokenizer.to_str())
        tokenizer.enable_truncation(self._max_subwords)
        (directory / TOKENIZER_FILE).write_text(tokenizer.to_str(), encoding="utf-8")

    def build_passages(self, sentence: Sentence, first_words: range | None = None) -> list[Passage]:
        """Return one passage for `sentence`, or overlapping ones if it is too long. Each span is in exactly one.

        Spans start at the word indices `first_words`, or at any word for None.
        """
        words, ids, starts = self._tokenize_sentence(sentence)
        passages = []
        for window, core in self._iter_windows(len(ids)):
            spans = [
                (first, last)
                for first in range(bisect_left(starts, core.start), bisect_left(starts, core.stop))
                for last in range(first, bisect_right(starts, starts[first] + MAX_SPAN_SUBWORDS) - 1)
                if words[first] and words[last] and (first_words is None or first in first_words)
            ]
            if spans:
                shift = len(self._prefix) - window.start
                positions = [(starts[first] + shift, starts[last + 1] - 1 + shift) for first, last in spans]
                passages.append(Passage(self._add_special_tokens(ids[window]), positions, spans))
        return passages

    def build_word_passages(self, sentences: Sequence[Sentence]) -> list[WordPassage]:
        """Return passages in which each word of `sentences` occurs once, unless it has no subwords.

        Word indices run across all the sentences.
        """
        passages, word_offset = [], 0
        for sentence in sentences:
            words, ids, starts = self._tokenize_sentence(sentence)
            for window, core in self._iter_windows(len(ids)):
                core_words = [
                    index
                    for index, subwords in enumerate(words)
                    if subwords and core.start <= starts[index] < core.stop
                ]
                shift = len(self._prefix) - window.start
                word_bounds = [
                    (starts[index] + shift, min(starts[index + 1], window.stop) - 1 + shift) for index in core_words
                ]
                if core_words:
                    word_indices = [word_offset + index for index in core_words]
                    passages.append(WordPassage(self._add_special_tokens(ids[window]), word_bounds, word_indices))
            word_offset += len(words)
        return passages

    def encode_exemplar_parts(self, exemplar: Record) -> list[list[int]]:
        """Return the ids of `exemplar` with markers around its gaps. If it is too long, return the parts with a gap."""
        text = exemplar["text"]
        words = find_token_spans(text, lang=get_language_code(exemplar))
        marked = [list(self._get_subword_ids(text[start:end])) for start, end in words]
        spans = [find_overlapping_words(words, gap) for gap in exemplar.get("gaps", ())]
        previous_last = -1
        for first, last in sorted(spans, key=lambda span: (span[0], -span[1])):
            if previous_last < first <= last:  # markers do not nest, though typed gaps may
                marked[first].insert(0, self._gap_start_id)
                marked[last].append(self._gap_end_id)
                previous_last = last
        ids = list(chain.from_iterable(marked))
        parts = [ids[window] for window, core in self._iter_windows(len(ids)) if self._gap_start_id in ids[core]]
        return [self._add_special_tokens(part) for part in parts or [ids[: self._capacity]]]

    def _tokenize_sentence(self, sentence: Sentence) -> tuple[list[list[int]], list[int], list[int]]:
        """Return the subword ids of each word, their concatenation, and the offset of each word in it."""
        words = [self._get_subword_ids(sentence.text[start:end]) for start, end in sentence.words]
        return words, list(chain.from_iterable(words)), [0, *accumulate(map(len, words))]

    def _tokenize(self, word: str) -> list[int]:
        # Tokenizing each word separately keeps subwords inside word boundaries, ignores spacing, and prevents text
        # from forming a special token. The leading space marks the start of a word for byte-level tokenizers.
        ids: list[int] = self._tokenizer.encode(" " + normalize_typography(word), add_special_tokens=False).ids
        return ids

    def _iter_windows(self, length: int) -> Iterator[tuple[slice, slice]]:
        """Yield slices of `length` subwords that fit the encoder, each with its core. The cores partition the input."""
        step = self._capacity if length <= self._capacity else self._capacity - 2 * self._margin
        for start in range(0, length, step):
            stop = min(start + step, length)
            yield slice(max(start - self._margin, 0), stop + self._margin), slice(start, stop)

    def _add_special_tokens(self, ids: list[int]) -> list[int]:
        return self._prefix + ids + self._suffix
