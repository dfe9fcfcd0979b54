"""Spanish inflection."""

from gaptools.lang import split_words
from gaptools.lang.spelling import SpellingRules


class SpanishSpelling(SpellingRules):
    inflection_suffixes = split_words("s es a as o os n r ar er ir an en mos")
    stem_alternations = (("z", "ces"),)


SPELLING = SpanishSpelling()
