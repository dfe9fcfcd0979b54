"""The inputs of the filler model, shared by training and inference."""

from typing import Any
from zlib import crc32

LINE_BREAK_TOKEN = "\n"
AFFIX_BUCKET_COUNT = 4096
SUFFIX_LENGTHS = (1, 2, 3, 4, 5)
PREFIX_LENGTHS = (3, 5)
AFFIX_COUNT = len(SUFFIX_LENGTHS) + len(PREFIX_LENGTHS)
CASE_COUNT = 3
# The network distinguishes fillers of 1 to this many tokens.
MAX_FILLER_TOKENS = 4


def hash_affixes(word: str) -> list[int]:
    """Return the hash bucket of each suffix and prefix of the lower-case `word`, or 0 where `word` is too short."""
    affixes = [(f">{word[-length:]}", length) for length in SUFFIX_LENGTHS]
    affixes += [(f"<{word[:length]}", length) for length in PREFIX_LENGTHS]
    return [
        1 + crc32(affix.encode()) % (AFFIX_BUCKET_COUNT - 1) if length <= len(word) else 0 for affix, length in affixes
    ]


def get_case_id(token: str) -> int:
    """Return 0 if `token` is in lower case, 1 if only its first letter is a capital, and 2 otherwise."""
    return 0 if token == token.lower() else 1 if token[1:] == token[1:].lower() else 2


def get_slot_id(filler_length: Any, token_index: Any) -> Any:
    """Return the ID of the token at `token_index` within a filler of `filler_length` tokens (integers or arrays)."""
    return filler_length * (filler_length - 1) // 2 + token_index
