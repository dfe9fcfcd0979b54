"""German case assignment, from inflectional endings and from the governing preposition or verb."""

import re

from recipe.corpora.schema import Word
from recipe.grammar.tree import NULL_WORD, DependencyTree, to_word_set

TWO_WAY_PREPOSITIONS = to_word_set("an auf hinter in neben über unter vor zwischen")
CASE_BY_PREPOSITION = {
    **dict.fromkeys(to_word_set("aus bei mit nach seit von zu gegenüber außer ab"), "Dat"),
    **dict.fromkeys(to_word_set("durch für gegen ohne um bis entlang"), "Acc"),
    **dict.fromkeys(to_word_set("wegen trotz während statt anstatt innerhalb außerhalb aufgrund infolge"), "Gen"),
}
CONTRACTIONS = {
    word: (preposition, "Acc" if word.endswith("s") else "Dat")
    for preposition, words in {
        "an": "am ans",
        "in": "im ins",
        "zu": "zum zur",
        "bei": "beim",
        "von": "vom",
        "auf": "aufs",
        "für": "fürs",
        "um": "ums",
        "durch": "durchs",
        "über": "übers",
    }.items()
    for word in words.split()
}
CASES_BY_PERSONAL_PRONOUN = {
    **dict.fromkeys(("ich", "du", "er", "wir"), ("Nom",)),
    **dict.fromkeys(("mich", "dich", "ihn"), ("Acc",)),
    **dict.fromkeys(("mir", "dir", "ihm", "ihnen"), ("Dat",)),
    **dict.fromkeys(("uns", "euch", "sich"), ("Acc", "Dat")),
    **dict.fromkeys(("sie", "es"), ("Nom", "Acc")),
    "ihr": ("Dat", "Nom"),
}
_ENDING_BY_ARTICLE = {"der": "er", "die": "e", "das": "", "den": "en", "dem": "em", "des": "es"}
_DETERMINER_PATTERN = re.compile("(k?ein|[mds]ein|ihr|unser|euer|eur|dies|jen|jed|welch|manch|solch|all)(e[mnrs]?|)")
_CASES_BY_ENDING = {
    "": ("Nom", "Acc"),
    "e": ("Nom", "Acc"),
    "en": ("Acc", "Dat"),
    "em": ("Dat",),
    "er": ("Nom", "Dat", "Gen"),
    "es": ("Gen", "Nom", "Acc"),
}
POSSESSIVES = to_word_set("mein dein sein ihr unser euer")
_DATIVE_VERBS = to_word_set(
    "helfen danken gefallen gehören antworten gratulieren folgen vertrauen zuhören schmecken passen fehlen begegnen "
    "verzeihen widersprechen zustimmen schaden ähneln gehorchen"
)


def split_determiner(word: Word) -> tuple[str, str]:
    """Return the stem and ending of `word` if it declines like an article, else two empty strings."""
    if word.lower in _ENDING_BY_ARTICLE:
        return "der", _ENDING_BY_ARTICLE[word.lower]
    match = _DETERMINER_PATTERN.fullmatch(word.lower) if word.pos in ("DET", "PRON", "ADJ") else None
    return (match[1].replace("eur", "euer"), match[2]) if match else ("", "")


def find_head_noun(tree: DependencyTree, word: Word) -> Word:
    """Return the noun that the determiner or adjective `word` modifies, or `NULL_WORD`."""
    for other in tree.words[word.index + 1 : word.index + 6]:
        if other.pos in ("NOUN", "PROPN"):
            return other
        if other.pos not in ("ADJ", "ADV", "NUM") and other.lower != '"' and other.index != word.head:
            break
    head = tree.get_head(word)
    return head if head.index > word.index and word.relation in ("det", "amod") else NULL_WORD


def correct_cases(tree: DependencyTree) -> None:
    """Correct the case of the contractions, pronouns and noun phrases of `tree` in place."""
    for word in tree.words:
        if word.lower in CONTRACTIONS:
            word.pos, word.fused, word.kind = "ADP", "article", "definite"
            word.lemma, word.case = CONTRACTIONS[word.lower]
        elif word.lower in CASES_BY_PERSONAL_PRONOUN and (word.lower != "ihr" or word.pos == "PRON"):
            _correct_pronoun(tree, word)
        elif word.pos == "DET":
            _correct_determiner(tree, word)


def _correct_pronoun(tree: DependencyTree, word: Word) -> None:
    allowed, previous = CASES_BY_PERSONAL_PRONOUN[word.lower], tree.get_previous(word)
    word.pos = "PRON"
    if word.lower == "ihr" and word.relation in ("det", "nmod:poss") and tree.get_next(word).pos == "NOUN":
        word.pos, word.kind = "DET", "possessive"
    elif previous.pos == "ADP" and CASE_BY_PREPOSITION.get(previous.lower) in allowed:
        word.case = CASE_BY_PREPOSITION[previous.lower]
    elif word.lower in ("uns", "euch") and previous.pos != "ADP" and tree.get_head(word).lemma in _DATIVE_VERBS:
        word.case = "Dat"
    elif word.case not in allowed:
        word.case = allowed[0]


def _correct_determiner(tree: DependencyTree, word: Word) -> None:
    stem, ending = split_determiner(word)
    if not stem:
        return
    word.lemma = stem if stem in POSSESSIVES or stem in ("der", "ein", "kein") else word.lemma
    if stem in POSSESSIVES:
        word.kind = "possessive"
    noun, previous = find_head_noun(tree, word), tree.get_previous(word)
    allowed = _CASES_BY_ENDING[ending]
    if ending == "es" and (stem in POSSESSIVES or stem in ("der", "ein", "kein")) and noun is not NULL_WORD:
        allowed = ("Gen",)
    elif ending == "en" and noun.number:
        allowed = ("Dat",) if noun.number == "Plur" and noun.lower.endswith(("n", "s")) else allowed[:1]
    elif ending == "er" and stem != "der" and (stem in POSSESSIVES or "ein" in stem) and noun is not NULL_WORD:
        allowed = allowed[1:]
    if previous.pos == "ADP" and previous.relation == "case" and not previous.fused:
        governed_cases = (
            ("Acc", "Dat")
            if previous.lower in TWO_WAY_PREPOSITIONS
            else (CASE_BY_PREPOSITION.get(previous.lower, word.case),)
        )
        possible = tuple(case for case in _CASES_BY_ENDING[ending] if case in governed_cases)
        allowed = tuple(case for case in allowed if case in possible) or possible or allowed
    word.case = word.case if word.case in allowed else allowed[0]
    for other in tree.words[word.index + 1 : noun.index + 1] if noun is not NULL_WORD else ():
        if other is noun or (other.pos == "ADJ" and other.relation == "amod"):
            other.case = word.case
