"""The regular expressions by which a language splits words at apostrophes and hyphens."""

from typing import NamedTuple

LETTER = r"[\p{L}\p{M}\p{N}\xad--ʼ]"
APOSTROPHE_VARIANTS = "’‘ʼ´`"  # the shipped models were trained on tokens that depend on exactly this set
APOSTROPHE = f"['{APOSTROPHE_VARIANTS}]"
HYPHEN = "[-‐‑]"


class TokenizationRules(NamedTuple):
    """Case-insensitive patterns for the `regex` module.

    Attributes:
        tokens: Patterns of tokens that take precedence over an ordinary word.
        boundaries: Patterns that start with an apostrophe or a hyphen at which an ordinary word ends.
    """

    tokens: tuple[str, ...] = ()
    boundaries: tuple[str, ...] = ()


TOKENIZATION = TokenizationRules()
