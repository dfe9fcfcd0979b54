"""The words that make a sentence unsuitable for a class."""

from typing import NamedTuple


class SuitabilityRules(NamedTuple):
    """Space-separated words in lower case. A final asterisk matches any ending.

    Attributes:
        sensitive_words: Words for violence, death, drugs and sex.
        vulgar_words: Swear words and insults.
        dependent_openers: First words by which a sentence refers to an earlier one.
    """

    sensitive_words: str = ""
    vulgar_words: str = ""
    dependent_openers: str = ""


SUITABILITY = SuitabilityRules()
