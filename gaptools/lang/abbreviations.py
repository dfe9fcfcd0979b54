"""The words that decide whether a period ends a sentence."""

from functools import cache
from typing import NamedTuple

from gaptools.lang import get_candidate_languages, split_words


class AbbreviationRules(NamedTuple):
    """A word that is listed in lower case also matches with an initial capital.

    Attributes:
        leading: Abbreviations that never end a sentence, as in "M. Dupont".
        numbering: Abbreviations that do not end a sentence before a number, as in "p. 55".
        ambiguous: Abbreviations that, like initials, end a sentence only before one of the `openers`.
        openers: Capitalized words that start sentences and are not names.
        before_ordinal: Words after which a number with a period is an ordinal, as in "im 19. Jahrhundert".
        after_ordinal: Words before which it is an ordinal, as in "3. Mai".
        before_date: Words after which a day and a month end in a period of their own, as in "am 4.11.".
    """

    leading: frozenset[str]
    numbering: frozenset[str]
    ambiguous: frozenset[str]
    openers: frozenset[str] = frozenset()
    before_ordinal: frozenset[str] = frozenset()
    after_ordinal: frozenset[str] = frozenset()
    before_date: frozenset[str] = frozenset()


ABBREVIATIONS = AbbreviationRules(
    leading=split_words("Dr Mr Mrs Ms Mt Prof cf vs"),
    numbering=split_words("p pp n° nº no nos vol fig art chap tel ext"),
    ambiguous=split_words("St Jr Inc Ltd Co Corp Bros"),
)


@cache
def get_abbreviation_rules(lang: str | None) -> AbbreviationRules:
    """Return the international rules with those of `lang`, or with those of all languages if it is unknown."""
    rule_sets = [ABBREVIATIONS, *(language.abbreviations for language in get_candidate_languages(lang))]
    fields = (frozenset[str]().union(*values) for values in zip(*rule_sets, strict=True))
    return AbbreviationRules(*(words | {w[0].upper() + w[1:] for w in words if len(w) > 1} for words in fields))
