"""Recognition of Spanish verbs that the teacher mistagged or that the lexicon lacks."""

import re

from recipe.corpora.schema import Word
from recipe.grammar.es.conjugation import conjugate
from recipe.grammar.lexicon import MorphologicalAnalysis
from recipe.grammar.tree import FINITE_FORMS, DependencyTree, to_word_set

_VERB_ENDING_PATTERN = re.compile(
    "(ó|é|á|ás|áis|éis|[ai]ste|steis|[ae]ron|aban?|abas|[aei]mos|[aei]ría[sn]?|ando|iendo|zcan?)$"
)
_UNAMBIGUOUS_VERBS = to_word_set(
    "soy eres es somos sois son sea seas fui fue estoy están he has ha han hay voy vas va van tengo tienes tiene "
    "quiero quieres quiere puedo puedes puede vi hizo dijo dio ir estar"
)
_NON_VERB_HOMOGRAPHS = to_word_set(
    "para como entre sobre una unas uno bajo nada tarde cerca fuera bebé adelante consigo"
)
_PREVERBAL_WORDS = to_word_set("me te se nos os le les")
_PRENOMINAL_WORDS = to_word_set("el un una unos unas del al mi mis tu tus su sus de en con sin por a muy buen gran")


def is_mistagged_verb(tree: DependencyTree, word: Word, analyses: list[MorphologicalAnalysis]) -> bool:
    """Return whether `word`, which is not tagged as a verb, is one. `analyses` are its entries in the lexicon."""
    previous, forms = tree.get_previous(word), {analysis.form for analysis in analyses}
    if "participle" in forms and previous.lemma == "haber" and previous.lower != "hay":
        follows_auxiliary = previous.form == "present" or tree.get_previous(previous).lower in _PREVERBAL_WORDS
        return word.lower.endswith("o") and (word.pos != "NOUN" or follows_auxiliary)
    if forms == {"participle"} or (word.index and word.text[0].isupper() and previous.pos != "PUNCT"):
        return False
    if previous.lower in _PREVERBAL_WORDS or word.lower in _UNAMBIGUOUS_VERBS:
        return True
    if word.lower in _NON_VERB_HOMOGRAPHS or previous.lower in _PRENOMINAL_WORDS:
        return False
    if _VERB_ENDING_PATTERN.search(word.lower) and not (
        previous.pos == "DET" and previous.lower != "qué" and word.lower.endswith(("os", "ste"))
    ):
        return True
    if forms <= {"imperfect", "conditional", "past-subjunctive", "future"} and previous.pos not in ("DET", "ADJ"):
        return True
    if previous.lower == "qué":
        return False
    if previous.lower in ("no", "yo", "tú") and word.pos != "ADJ":
        return bool(forms & FINITE_FORMS)
    if previous.lower in ("", "¡", "¿") or word.relation == "root":
        return previous.pos != "DET" and not any(other.pos in ("VERB", "AUX") for other in tree.words)
    return False


def infer_analyses(word: Word) -> list[MorphologicalAnalysis]:
    """Return the analyses of a `word` outside the lexicon, by conjugating its predicted lemma as a regular verb."""
    if len(word.lemma) < 5 or not word.lemma.endswith(("ar", "ecer", "uir")):
        return []
    return [analysis for spelling, analysis in conjugate(word.lemma) if spelling == word.lower]
