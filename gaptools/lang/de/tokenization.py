"""The German contraction in "geht's" is a token of its own, and an inclusive spelling is one token."""

from gaptools.lang.tokenization import APOSTROPHE, HYPHEN, LETTER, TokenizationRules

_CONTRACTION = rf"{APOSTROPHE}[sm](?!{LETTER})"
# "Fahrer*in", "Kolleg:innen", "Lehrer/-in", "Schüler(innen)", "jede*r", "der*die" and "Lehrer_innenzimmer".
_GENDER_SUFFIX = rf"(?-i:in(?:nen{LETTER}*+)?|e[mnrs]?|[mnrs]|(?<=[*_·])(?:d(?:ie|e[mnr])|sie|ihre?[mnrs]?))"
_INCLUSIVE_WORD = (
    rf"{LETTER}++(?:{HYPHEN}{LETTER}++)*+"
    rf"(?:(?:[*:_·]|/{HYPHEN}?)(?<=\p{{L}}{{3}}\W{{0,2}}_?){_GENDER_SUFFIX}|\({HYPHEN}?{_GENDER_SUFFIX}\))"
    rf"(?![·(]?{LETTER})"
)

TOKENIZATION = TokenizationRules(
    (_INCLUSIVE_WORD, f"(?<={LETTER}){_CONTRACTION}", f"(?<={LETTER} ){_CONTRACTION}(?= )"), (_CONTRACTION,)
)
