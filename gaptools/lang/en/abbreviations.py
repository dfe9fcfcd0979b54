"""English words that decide whether a period ends a sentence."""

from gaptools.lang import split_words
from gaptools.lang.abbreviations import AbbreviationRules

ABBREVIATIONS = AbbreviationRules(
    leading=split_words("Messrs Rev Capt Lt Col Gen Sgt Gov Sen Rep Hon Pres Fr e.g i.e viz v"),
    numbering=split_words("approx ca ch sec ex est jan feb mar apr jun jul aug sep sept oct nov dec"),
    ambiguous=split_words("Sr Ave Blvd Rd Ft Dept Univ Assn Ph.D al ed eds"),
    openers=split_words(
        "I You He She It We They The A An This That These Those There My His Her Our Their But And So Then If "
        "When While In On At For As After However What Who Why How Where Did Do Does Is Are Was Were"
    ),
)
