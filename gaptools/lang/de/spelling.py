"""German capitalization and inflection."""

from gaptools.lang import split_words
from gaptools.lang.spelling import SpellingRules


class GermanSpelling(SpellingRules):
    capitalizes_nouns = True
    noun_determiners = split_words("der die das den dem des ein eine einen einem einer im")
    inflection_suffixes = split_words("e en er ern em es n s st t te ten")


SPELLING = GermanSpelling()
