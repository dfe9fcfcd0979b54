"""Tokenizes the running text of one language into arrays."""

import bz2
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gaptools.fillers.features import LINE_BREAK_TOKEN, get_case_id
from gaptools.text.sentence_splitter import find_sentence_spans
from gaptools.text.tokenizer import find_token_spans, normalize_typography
from recipe.corpora.decontamination import MIN_KEY_LENGTH, get_sentence_key

BLOCK_LENGTH = 2048
HELD_OUT_BLOCK_INTERVAL = 200
# Sources in the register of learners' texts have twice the weight of the others.
EVERYDAY_SOURCES = frozenset({"tatoeba", "klexikon", "onestop"})


@dataclass(frozen=True)
class Corpus:
    """Running text in blocks of `BLOCK_LENGTH` tokens.

    Attributes:
        words: Every word type in its usual spelling, ordered by the number of blocks that contain it. That order
            demotes the names in any one novel. The line break comes first.
        word_ids: (blocks, tokens): indices into `words`.
        case_ids: (blocks, tokens): the result of `get_case_id`.
        block_weights: (blocks,): the sampling weight, which is 0 for a held-out block.
    """

    words: list[str]
    word_ids: NDArray[np.int32]
    case_ids: NDArray[np.uint8]
    block_weights: NDArray[np.uint8]

    def save(self, path: Path) -> None:
        words = np.frombuffer("\0".join(self.words).encode(), np.uint8)
        temporary_path = path.with_suffix(".tmp.npz")
        np.savez(temporary_path, words, self.word_ids, self.case_ids, self.block_weights)
        temporary_path.replace(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as archive:
            words, *arrays = archive.values()
        return cls(words.tobytes().decode().split("\0"), *arrays)

    def compute_word_probabilities(self) -> NDArray[np.float64]:
        """Return the unigram distribution of the training blocks, with add-one-half smoothing."""
        weights = np.repeat(self.block_weights, self.word_ids.shape[1])
        counts = np.bincount(self.word_ids.ravel(), weights, len(self.words)) + 0.5
        return counts / counts.sum()


def build_corpus(text_directory: Path, lang: str, excluded_sentences: frozenset[str]) -> Corpus:
    """Read each `LANG_SOURCE.txt.bz2` in `text_directory`, without the lines that contain an excluded sentence."""
    spelling_ids = {LINE_BREAK_TOKEN: 0}
    source_blocks, weights = [], []
    for path in sorted(text_directory.glob(f"{lang}_*.txt.bz2")):
        tokens = _read_tokens(path, lang, excluded_sentences)
        ids = np.asarray(array("i", (spelling_ids.setdefault(token, len(spelling_ids)) for token in tokens)))
        source_blocks.append(ids[: len(ids) - len(ids) % BLOCK_LENGTH].reshape(-1, BLOCK_LENGTH))
        source = path.name.removeprefix(f"{lang}_").removesuffix(".txt.bz2")
        weights += [2 if source in EVERYDAY_SOURCES else 1] * len(source_blocks[-1])
    if len(weights) < 2:
        raise FileNotFoundError(f"{text_directory}/{lang}_*.txt.bz2 must hold at least {2 * BLOCK_LENGTH} tokens")
    return _index_words(list(spelling_ids), np.concatenate(source_blocks), np.array(weights, np.uint8))


def _read_tokens(path: Path, lang: str, excluded_sentences: frozenset[str]) -> Iterator[str]:
    normalize, get_letters = cache(normalize_typography), cache(get_sentence_key)
    with bz2.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            sentences = [
                [normalize(line[start:end]) for start, end in find_token_spans(line, *span, lang)]
                for span in find_sentence_spans(line, lang)
            ]
            keys = ("".join(map(get_letters, sentence)) for sentence in sentences)
            if sentences and not any(len(key) >= MIN_KEY_LENGTH and key in excluded_sentences for key in keys):
                for sentence in sentences:
                    yield from sentence
                yield LINE_BREAK_TOKEN


def _index_words(spellings: list[str], spelling_ids: NDArray[np.int32], block_weights: NDArray[np.uint8]) -> Corpus:
    """Merge the `spellings` that differ only in case, and order the resulting words."""
    word_indices: dict[str, int] = {}
    word_of_spelling = np.array([word_indices.setdefault(token.lower(), len(word_indices)) for token in spellings])
    word_ids = word_of_spelling[spelling_ids]
    block_counts = np.zeros(len(word_indices))
    for block, weight in zip(word_ids, block_weights, strict=True):
        block_counts[block] += weight  # a repeated index is incremented once
    block_counts[0] = np.inf
    order = np.argsort(-block_counts, kind="stable")

    # A capital after punctuation or a line break is no evidence of the word's usual spelling.
    flat_ids = spelling_ids.ravel()
    follows_word = np.array([token[-1].isalnum() or token[-1] == "'" for token in spellings])[flat_ids[:-1]]
    spelling_counts = np.bincount(flat_ids[1:][follows_word], minlength=len(spellings))
    usual_spellings = list(word_indices)
    for index in np.argsort(spelling_counts, kind="stable")[np.count_nonzero(spelling_counts == 0) :]:
        usual_spellings[word_of_spelling[index]] = spellings[index]

    case_ids = np.array([get_case_id(token) for token in spellings], np.uint8)
    block_weights[1::HELD_OUT_BLOCK_INTERVAL] = 0
    ranks = np.argsort(order).astype(np.int32)
    return Corpus([usual_spellings[index] for index in order], ranks[word_ids], case_ids[spelling_ids], block_weights)
