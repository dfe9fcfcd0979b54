"""English contractions ("'s", "'ll") are tokens of their own, except "n't"."""

from gaptools.lang.tokenization import APOSTROPHE, LETTER, TokenizationRules

_CONTRACTION = rf"{APOSTROPHE}(?:s|m|d|re|ve|ll)(?!{LETTER})"
# Exercises leave a space before a gap, as in "I 'm trying". The lookahead excludes a quoted letter.
_SPACED_CONTRACTION = rf"(?<={LETTER} ){_CONTRACTION}(?= )"

TOKENIZATION = TokenizationRules((_SPACED_CONTRACTION, f"(?<={LETTER}){_CONTRACTION}"), (_CONTRACTION,))

ARTICLE_PHRASE = (
    r"A (?:long (?!(?:the|an?|th[ie]se?|that|those|with|c[ao]mes?|his|her|its|their|y?our|my|both|each|every)\b)[a-z]"
    r"|(?:part|way|round|mass) (?:of|to)\b|while (?:ago|later|back)|(?:new|broad|live) (?!(?:and|or|in|at|the)\b)[a-z])"
)
"""The article before a word with which it would also spell another word, as in "A long time" and "A part of"."""
