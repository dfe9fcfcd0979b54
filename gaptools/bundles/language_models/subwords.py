"""Converts between whole words and the subwords of a masked language model's vocabulary."""

from functools import cache, cached_property
from typing import Literal

import numpy as np
import regex
from numpy.typing import NDArray
from tokenizers import Tokenizer

from gaptools.bundles.language_models.base import GapContext
from gaptools.text.tokenizer import casefold_word, find_token_spans

Ids = tuple[int, ...]
Choices = NDArray[np.intp]
Placement = Literal["opening", "spaced", "attached"]

# A word is tokenized differently at the start of a text, after a space, and after "l'" or a quotation mark.
# Each is imitated by a prefix that no vocabulary merges with letters, and the space that follows it.
_PREFIXES: dict[Placement, tuple[str, str]] = {"opening": ("", ""), "spaced": ("a", " "), "attached": ("(", "")}
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_JOINERS = ("'", "-")


def get_placement(gap_context: GapContext) -> Placement:
    return "opening" if not gap_context.before else "spaced" if gap_context.before.endswith(" ") else "attached"


class SubwordVocabulary:
    """Reads WordPiece, byte-level BPE and SentencePiece vocabularies by probing the tokenizer."""

    def __init__(self, tokenizer: Tokenizer, mask: int, max_context_length: int) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.mask = mask
        self._tokenizer = tokenizer
        self._max_context_length = max_context_length
        probe = tokenizer.encode("a")
        inside = [index for index, special in enumerate(probe.special_tokens_mask) if not special]
        self._opener, self._closer = tuple(probe.ids[: inside[0]]), tuple(probe.ids[inside[-1] + 1 :])
        self._continuing: str = getattr(tokenizer.model, "continuing_subword_prefix", None) or ""
        self._marker = "" if self._continuing else self._get_first_token("spaced").removesuffix("a")
        self.get_word_starts = cache(self._find_word_starts)
        self._select = cache(self._find_subwords)

    def encode_word(self, word: str, placement: Placement) -> Ids:
        prefix, space = _PREFIXES[placement]
        return self._encode(space + word, after=prefix)

    def encode_context(self, gap_context: GapContext) -> tuple[Ids, Ids]:
        """Return the subwords to the left and to the right of the gap, truncated to the model's input length."""
        left, right = self._encode(gap_context.before.rstrip()), self._encode(gap_context.after, after="a")
        return self._opener + left[-self._max_context_length :], right[: self._max_context_length] + self._closer

    def decode_word(self, ids: Ids, placement: Placement) -> str | None:
        """Return the case-folded word that `ids` spell, if it is one word and `ids` are its usual tokenization."""
        word = self._tokenizer.decode(list(ids)).strip()
        is_whole = find_token_spans(word) == [(0, len(word))] and word[0].isalpha()
        return casefold_word(word) if is_whole and self.encode_word(word, placement) == ids else None

    @cached_property
    def spellings(self) -> dict[int, str]:
        """The lower-case letters of each subword that holds nothing else."""
        special = self._tokenizer.get_added_tokens_decoder()
        decoder = self._tokenizer.decoder
        is_byte_level = type(decoder).__name__ == "ByteLevel"
        spellings = {}
        for subword, token in self._tokens.items():
            text = token.removeprefix(self._marker or self._continuing)
            text = decoder.decode([text]) if is_byte_level else text
            if (text.isalpha() or _LETTERS.fullmatch(text)) and subword not in special:
                spellings[subword] = casefold_word(text) if is_byte_level or "œ" in text.lower() else text.lower()
        return spellings

    @cached_property
    def endings(self) -> Choices:
        """The subwords that can end a long word."""
        return self._select(starting=False)

    @cached_property
    def middles(self) -> Choices:
        return np.append(self.endings, self._get_ids(*_JOINERS))

    def get_stems(self, placement: Placement) -> Choices:
        """Return the subwords that can start a compound word at `placement`, which include the bare space marker."""
        return np.append(self.get_word_starts(placement), self._get_ids(self._marker))

    def _find_word_starts(self, placement: Placement) -> Choices:
        """Return the subwords that can start a word at `placement`, or be one."""
        return self._select(starting=self._starts_word(self._get_first_token(placement)))

    @cached_property
    def _tokens(self) -> dict[int, str]:
        return {
            subword: self._tokenizer.id_to_token(subword) or "" for subword in range(self._tokenizer.get_vocab_size())
        }

    def _find_subwords(self, starting: bool) -> Choices:
        chosen = [subword for subword in self.spellings if self._starts_word(self._tokens[subword]) == starting]
        return np.array(chosen, dtype=np.intp)

    def _starts_word(self, token: str) -> bool:
        return not token.startswith(self._continuing) if self._continuing else token.startswith(self._marker)

    def _get_first_token(self, placement: Placement) -> str:
        return str(self._tokenizer.id_to_token(self.encode_word("a", placement)[0]))

    def _get_ids(self, *tokens: str) -> Choices:
        return np.array(
            [subword for subword in map(self._tokenizer.token_to_id, tokens) if subword is not None], np.intp
        )

    def _encode(self, text: str, after: str = "") -> Ids:
        skipped = len(self._tokenizer.encode(after, add_special_tokens=False))
        return tuple(self._tokenizer.encode(after + text, add_special_tokens=False).ids[skipped:])
