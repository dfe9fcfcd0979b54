"""British and American spellings."""

from typing import ClassVar

from gaptools.lang import split_words
from gaptools.lang.spelling import SpellingRules


class EnglishSpelling(SpellingRules):
    stem_pairs = (
        (
            "ed|ing|ers?",
            "travell/travel cancell/cancel labell/label modell/model quarrell/quarrel signall/signal diall/dial",
        ),
        ("s?|ed|ing|ful|ites?", "colour/color favour/favor honour/honor flavour/flavor"),
        ("s?", "neighbour/neighbor behaviour/behavior humour/humor centre/center theatre/theater"),
        (
            "e[sd]?|ing|ations?",
            "organis/organiz realis/realiz recognis/recogniz apologis/apologiz criticis/criticiz memoris/memoriz",
        ),
        ("", "learnt/learned burnt/burned dreamt/dreamed leant/leaned leapt/leaped spoilt/spoiled spilt/spilled"),
        ("", "spelt/spelled smelt/smelled grey/gray"),
    )
    lemma_patterns: ClassVar = {"spelt": "spell", "smelt": "smell", "learned": "learn"}
    capitalized_words = split_words("I")
    inflection_suffixes = split_words("s es ed ing er est ly en")
    stem_alternations = (
        *(("y", ending) for ending in ("ies", "ied", "ier", "iest", "ily")),
        ("f", "ves"),
        ("fe", "ves"),
        ("man", "men"),
    )


SPELLING = EnglishSpelling()
