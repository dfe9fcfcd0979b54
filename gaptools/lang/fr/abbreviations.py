"""French words that decide whether a period ends a sentence."""

from gaptools.lang import split_words
from gaptools.lang.abbreviations import AbbreviationRules

ABBREVIATIONS = AbbreviationRules(
    leading=split_words("M MM Mme Mmes Mlle Mlles Me Mgr Pr Ste c.-à-d p.ex"),
    numbering=split_words("av apr env ex ch t éd tél réf max min janv févr avr juil juill Sept oct nov déc"),
    ambiguous=split_words("av apr bd boul ex éd coll trad dir hab resp J.-C Cie"),
    openers=split_words(
        "Je J Tu Il Elle On Nous Vous Ils Elles Ce C Ça Cela Cet Cette Ces Le La Les L Un Une Des Mon Ma Mes Son "
        "Sa Ses Mais Et Puis Alors Donc Or Car Si Quand Dans En Au Pour Par Après Depuis Qui Que Qu Pourquoi "
        "Comment Où Est Ne N"
    ),
)
