"""German articles, pronouns, prepositions, adjectives and nouns."""

import re
from collections.abc import Iterator

from recipe.corpora.schema import Word
from recipe.grammar.de.cases import (
    CASE_BY_PREPOSITION,
    CASES_BY_PERSONAL_PRONOUN,
    CONTRACTIONS,
    POSSESSIVES,
    TWO_WAY_PREPOSITIONS,
    find_head_noun,
    split_determiner,
)
from recipe.grammar.spans import LabeledSpan, make_span
from recipe.grammar.tree import CONJUGATED_FORMS, NULL_WORD, DependencyTree, to_word_set

_TOPIC_BY_DETERMINER_STEM = {
    "der": "definite_articles",
    "ein": "indefinite_articles",
    "kein": "negative_articles",
    "welch": "welcher",
    **dict.fromkeys(("dies", "jen"), "demonstratives"),
    **dict.fromkeys(("jed", "manch", "all", "solch"), "indefinite_determiners"),
    **dict.fromkeys(POSSESSIVES, "possessive_determiners"),
}
_RELATIVES = to_word_set("der die das den dem denen dessen deren")
_INDEFINITES = to_word_set("man jemand jemanden jemandem niemand niemanden niemandem etwas nichts alles")
_AGREEMENT_BY_REFLEXIVE = {
    "mich": "1Sing",
    "mir": "1Sing",
    "dich": "2Sing",
    "dir": "2Sing",
    "uns": "1Plur",
    "euch": "2Plur",
}
_CASE_NAMES = {"Dat": "the_dative", "Acc": "the_accusative", "Gen": "the_genitive"}
_TEMPORAL_NOUN_PATTERN = re.compile(
    "uhr|.*tag(e[ns]?)?|.*woche(n|nende)?|.*monat(en?)?|jahr(e[ns]?|hundert)?|.*stunden?|minuten?|.*abend|morgen|"
    "(mitter)?nacht|mittwoch|gestern|heute|frühling|sommer|herbst|winter|januar|februar|märz|april|mai|ju[nl]i|august|"
    r"(septem|okto|novem|dezem)ber|ostern|weihnachten|ferien|zeit|\d{4}"
)
_LOCATIVE_VERBS = to_word_set(
    "gehen fahren fliegen kommen reisen ziehen laufen wohnen leben sein bleiben liegen stehen sitzen hängen legen "
    "stellen setzen stecken bringen"
)
_VERBS_BY_PREPOSITION = {
    preposition: to_word_set(verbs)
    for preposition, verbs in {
        "an": "denken glauben erinnern gewöhnen teilnehmen leiden zweifeln wenden sterben schreiben",
        "auf": "warten freuen achten aufpassen passen hoffen verlassen konzentrieren verzichten vorbereiten antworten "
        "reagieren bestehen hören",
        "aus": "bestehen",
        "bei": "bedanken entschuldigen beschweren helfen",
        "für": "interessieren danken bedanken entscheiden entschuldigen sorgen halten kämpfen",
        "gegen": "kämpfen protestieren wehren",
        "in": "verlieben",
        "mit": "sprechen reden anfangen beginnen aufhören beschäftigen streiten telefonieren rechnen unterhalten "
        "vergleichen treffen",
        "nach": "fragen suchen riechen schmecken sehnen erkundigen",
        "über": "sprechen reden freuen ärgern lachen nachdenken diskutieren beschweren wundern berichten unterhalten "
        "informieren beklagen streiten wissen",
        "um": "bitten kümmern bewerben sorgen handeln bemühen streiten",
        "unter": "leiden",
        "von": "träumen erzählen abhängen halten sprechen reden verabschieden erholen überzeugen trennen hören",
        "vor": "fürchten warnen schützen",
        "zu": "gehören einladen gratulieren passen führen zwingen",
    }.items()
}
_PRONOMINAL_ADVERB_PATTERN = re.compile(
    "(da|wo)r?(an|auf|aus|bei|durch|für|gegen|in|mit|nach|über|um|unter|von|vor|zu)"
)
_ORDINAL_PATTERN = re.compile(
    "(ers|zwei|drit|vier|fünf|sechs|sieb|ach|neun|elf|zwölf|.*zehn|.*[zß]igs|hunderts)te[mnrs]?",
)
_WEAK_NOUN_PATTERN = re.compile(
    "herrn|(nachbar|bauer)n|(junge|kollege|kunde|name|neffe|löwe|affe|hase|zeuge|experte|franzose)n|"
    "(mensch|student|präsident|polizist|tourist|patient|journalist|soldat|held|bär|elefant|prinz|architekt)en"
)
_COMPARATIVES = to_word_set("besser lieber mehr weniger")


def label_words(tree: DependencyTree) -> Iterator[LabeledSpan]:
    """Yield the spans of the determiners, pronouns, prepositions, adjectives and nouns of `tree`."""
    for word in tree.words:
        if word.pos in ("DET", "PRON"):
            yield from _label_determiner(tree, word)
            yield from _label_pronoun(tree, word)
        elif word.pos == "ADP" and word.relation != "compound:prt":
            yield from _label_preposition(tree, word)
        elif word.pos == "NOUN":
            yield from _label_noun(tree, word)
        elif word.pos in ("ADJ", "ADV"):
            yield from _label_adjective(tree, word)
        if word.degree or word.lower in _COMPARATIVES or word.lower.endswith("sten"):
            yield from _label_comparison(tree, word)
        if (
            word.pos != "SCONJ"
            and word.lower != "darum"
            and (match := _PRONOMINAL_ADVERB_PATTERN.fullmatch(word.lower))
        ):
            yield make_span(word, topic="pronominal_adverbs", series=match[1])


def _get_governed_case(preposition: Word) -> str:
    if preposition.pos != "ADP" or preposition.relation == "compound:prt":
        return "none"
    return (
        "two_way" if preposition.lemma in TWO_WAY_PREPOSITIONS else CASE_BY_PREPOSITION.get(preposition.lemma, "other")
    )


def _is_relative(tree: DependencyTree, word: Word) -> bool:
    previous = tree.get_previous(word)
    if (
        word.lower not in _RELATIVES
        or (tree.get_previous(previous) if previous.pos == "ADP" else previous).lower != ","
    ):
        return False
    if word.lower in ("dessen", "deren", "denen"):
        return True
    following = tree.get_next(word)
    # A verb-second clause, as in "Ja, das stimmt schon", is not a relative clause.
    is_verb_second = following.form in CONJUGATED_FORMS and tree.get_next(following).pos != "PUNCT"
    return word.pos == "PRON" and not is_verb_second and (word.kind == "Rel" or following.form not in CONJUGATED_FORMS)


def _label_determiner(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    stem, _ = split_determiner(word)
    if not stem or (word.lower == "ihr" and word.pos == "PRON") or _is_relative(tree, word):
        return
    previous, noun = tree.get_previous(word), find_head_noun(tree, word)
    if noun is NULL_WORD or (word.pos == "PRON" and stem in ("der", "ein", "all")):
        if stem in POSSESSIVES:
            yield make_span(word, topic="possessive_pronouns")
        elif stem in ("dies", "jen", "welch"):
            yield make_span(word, topic=_TOPIC_BY_DETERMINER_STEM[stem])
        elif stem in ("ein", "kein", "jed", "all") and word.lower != "ein":
            yield make_span(word, topic="indefinite_pronouns")
        return
    if stem == "ein" and tree.get_next(word).lower in ("paar", "bisschen", "wenig"):
        return
    governed_case = _get_governed_case(previous)
    yield make_span(
        word,
        topic=_TOPIC_BY_DETERMINER_STEM[stem],
        after=governed_case,
        preposition="no" if governed_case == "none" else "yes",
    )
    yield make_span(word, noun, phrase_in=word.case, after=governed_case, opener=_TOPIC_BY_DETERMINER_STEM[stem])
    if word.case == "Gen":
        yield make_span(word, noun, topic="genitive")
    if tree.get_next(word).pos == "ADJ" and noun.index > word.index + 1:
        yield make_span(word, tree.get_previous(noun), topic="articles_with_adjectives")
    if governed_case != "none" and stem == "der":
        yield make_span(previous, word, topic="prepositions_with_articles", governs=governed_case, in_case=word.case)


def _is_reflexive(tree: DependencyTree, word: Word) -> bool:
    if word.lower not in _AGREEMENT_BY_REFLEXIVE:
        return word.lower == "sich"
    start = end = word.index
    while start > 0 and tree.words[start - 1].pos not in ("PUNCT", "CCONJ"):
        start -= 1
    while end < len(tree.words) and tree.words[end].pos != "PUNCT":
        end += 1
    clause = tree.words[start:end]
    verb = next((other for other in clause if other.form in CONJUGATED_FORMS), None)
    if verb is None:  # "Ich versuche, mich zu erinnern."
        verb = next((other for other in reversed(tree.words[:start]) if other.form in CONJUGATED_FORMS), NULL_WORD)
    return (
        verb.person + verb.number == _AGREEMENT_BY_REFLEXIVE[word.lower]
        and _get_governed_case(tree.get_previous(word)) == "none"
    )


def _label_pronoun(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    previous = tree.get_previous(word)
    if _is_relative(tree, word):
        yield make_span(word, topic="relative_pronouns", preposition="yes" if previous.pos == "ADP" else "no")
        yield make_span(previous if previous.pos == "ADP" else word, word, relative="with_preposition")
        if previous.pos == "ADP":
            yield make_span(previous, word, topic="relative_pronouns_with_prepositions")
    elif word.lower in CASES_BY_PERSONAL_PRONOUN and word.pos == "PRON":
        yield make_span(word, topic="reflexive_pronouns" if _is_reflexive(tree, word) else "personal_pronouns")
    elif word.lower in _INDEFINITES:
        yield make_span(word, topic="indefinite_pronouns")


def _label_preposition(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    noun, following = tree.get_head(word), tree.get_next(word)
    if word.relation == "mark" or (word.lower == "am" and following.lower.endswith("sten") and noun.pos != "NOUN"):
        return
    governed_case, verb = _get_governed_case(word), tree.get_head(noun)
    topics = ["prepositions" * (word.lower not in ("als", "wie"))]
    if governed_case == "two_way":
        topics.append("two-way_prepositions")
    elif governed_case in _CASE_NAMES:
        topics.append(f"prepositions_with_{_CASE_NAMES[governed_case]}")
    if verb.lemma in _VERBS_BY_PREPOSITION.get(word.lemma, ()) and not _TEMPORAL_NOUN_PATTERN.fullmatch(noun.lower):
        topics.append("prepositions_after_verbs")
    elif (
        word.lower in ("seit", "während")
        or _TEMPORAL_NOUN_PATTERN.fullmatch(noun.lower)
        or (word.lower, following.pos) == ("um", "NUM")
    ):
        topics.append("prepositions_of_time" * (word.lemma not in ("mit", "ohne", "wegen", "aus", "statt", "trotz")))
    elif (
        word.lemma in TWO_WAY_PREPOSITIONS
        or word.lower in ("nach", "zum", "zur", "bei", "beim", "aus")
        or (word.lemma in ("zu", "von") and noun.pos != "NOUN" and noun.relation != "nmod")
    ):
        has_copula = any(child.relation == "cop" for child in tree.get_children(noun))
        is_locative = (
            verb.lemma in _LOCATIVE_VERBS or has_copula or noun.lower in tree.place_names
        ) and noun.lower != "sich"
        topics.append("prepositions_of_place" * is_locative)
    yield make_span(word, topic=topics, contracted="yes" if word.lower in CONTRACTIONS else "no")
    if word.lower in CONTRACTIONS:
        yield make_span(
            word, topic=["contractions", "prepositions_with_articles"], governs=governed_case, in_case=word.case
        )


def _label_noun(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    if word.number == "Plur":
        yield make_span(word, topic="plurals")
    elif _WEAK_NOUN_PATTERN.fullmatch(word.lower) and word.case != "Nom":
        yield make_span(word, topic="weak_nouns")


def _label_adjective(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    if word.pos != "ADJ" or not word.lower.endswith(("e", "en", "em", "er", "es")) or split_determiner(word)[0]:
        return
    if word.relation != "amod" and not (word.relation == "conj" and tree.get_next(word).pos == "NOUN"):
        return
    determiner = tree.get_previous(word)
    while determiner.pos in ("ADJ", "ADV", "NUM") or (
        determiner.lower in (",", "und") and tree.get_previous(determiner).pos == "ADJ"
    ):
        determiner = tree.get_previous(determiner)
    stem = split_determiner(determiner)[0] if determiner.pos == "DET" else ""
    is_mixed = stem in POSSESSIVES or stem in ("ein", "kein")
    topics = ["adjective_endings", "ordinal_numbers" * bool(_ORDINAL_PATTERN.fullmatch(word.lower))]
    if re.fullmatch(".{3,}(end|e[lr]nd)e[mnrs]?|(an|auf|aus|ab|ein)?ge.{3,}(t|en)e[mnrs]?", word.lower):
        topics.append("participles_as_adjectives")
    yield make_span(
        word, topic=topics, declension="mixed" if is_mixed else "weak" if stem or determiner.fused else "strong"
    )


def _label_comparison(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    previous, following = tree.get_previous(word), tree.get_next(word)
    if word.pos in ("NOUN", "PROPN", "VERB", "AUX") or word.lower.startswith(
        ("nächst", "letzt", "erst", "weiter", "mehrer")
    ):
        return
    if previous.lower == "am" and word.lower.endswith(("sten", "ßten")) and following.pos != "NOUN":
        yield make_span(previous, word, topic="superlatives", style=["whole", "with_als"], use="predicative")
        yield make_span(word, topic="superlatives", style="word", use="predicative")
    elif word.degree == "Sup" and re.search("[sß]te[mnrs]?$", word.lower):
        yield make_span(word, topic="superlatives", style=["whole", "word", "with_als"], use="attributive")
    elif word.lower in ("mehr", "später", "früher") and following.lower != "als":
        return
    elif word.lower in _COMPARATIVES or (word.degree == "Cmp" and re.search("er(e[mnrs]?)?$", word.lower)):
        use = "attributive" if word.relation == "amod" else "predicative"
        yield make_span(word, topic="comparatives", style=["whole", "word"], use=use)
        yield make_span(word, following if following.lower == "als" else word, topic="comparatives", style="with_als")
