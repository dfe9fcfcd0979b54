"""A Spanish inclusive spelling, such as "alumnos/as", "querido(a)" or "niñ@s", is one token."""

from gaptools.lang.tokenization import LETTER, TokenizationRules

_INCLUSIVE_WORD = rf"{LETTER}++(?:(?<={LETTER}{{3}})/[ao]s?|\((?:[ao]s?|e?s)\)|@s?)(?!{LETTER})"

TOKENIZATION = TokenizationRules((_INCLUSIVE_WORD,))
