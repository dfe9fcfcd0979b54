"""Spanish pronouns and determiners."""

from collections.abc import Iterator

from recipe.corpora.schema import Word
from recipe.grammar.es.corrections import CLITICS, is_in_question
from recipe.grammar.es.verbs import GUSTAR_TYPE_VERBS, SUBJECT_PRONOUNS, find_reflexive_pronoun, is_impersonal
from recipe.grammar.spans import LabeledSpan, make_span
from recipe.grammar.tree import NULL_WORD, DependencyTree, to_word_set


def _inflect_stems(stems: str) -> frozenset[str]:
    return frozenset(stem + ending for stem in stems.split() for ending in ("o", "a", "os", "as"))


ARTICLES = to_word_set("el la los las")
MUCHO, TANTO = _inflect_stems("much"), _inflect_stems("tant")
_NOMINAL_TAGS = ("DET", "PRON", "ADJ", "NUM")
_WORDS_BY_TOPIC = {
    "demonstratives": to_word_set(
        "este esta estos estas ese esa esos esas aquel aquella aquellos aquellas esto eso aquello "
        "éste ésta éstos éstas ése ésa ésos ésas aquél aquélla"
    ),
    "indefinites": _inflect_stems("algun ningun") | to_word_set("algún ningún algo nada alguien nadie"),
    "quantifiers": _inflect_stems("much poc demasiad tod") | to_word_set("bastante bastantes varios varias cada"),
    "ordinals": _inflect_stems("primer segund tercer cuart quint sext séptim octav noven décim") | {"primer", "tercer"},
}
_TOPIC_BY_WORD = {word: topic for topic, words in _WORDS_BY_TOPIC.items() for word in words}
_SHORT_POSSESSIVES = to_word_set("mi mis tu tus su sus")
_LONG_POSSESSIVES = _inflect_stems("mí tuy suy nuestr vuestr")
_QUESTION_WORDS = _inflect_stems("cuánt") | to_word_set("qué quién quiénes cuál cuáles cómo dónde adónde cuándo")
_RELATIVES = _inflect_stems("cuy") | to_word_set("quien quienes cual cuales donde adonde")
_DATIVE_VERBS = GUSTAR_TYPE_VERBS | to_word_set(
    "dar decir pedir preguntar contar regalar prestar enviar mandar escribir explicar enseñar mostrar traer comprar "
    "ofrecer pasar deber prometer recomendar devolver hablar permitir quedar costar robar mentir responder agradecer"
)


def label_pronouns(tree: DependencyTree) -> Iterator[LabeledSpan]:
    """Yield the spans of the pronouns and determiners of `tree`."""
    for word in tree.words:
        if word.form or word.pos == "PUNCT":
            continue
        previous, lower = tree.get_previous(word), word.lower
        if lower in _TOPIC_BY_WORD and (word.pos in _NOMINAL_TAGS or (word.pos == "ADV" and lower != "primero")):
            yield make_span(
                word, topic=_TOPIC_BY_WORD[lower], use="determiner" if _is_modifier(tree, word) else "pronoun"
            )
        elif lower in CLITICS and (verb := _find_clitic_host(tree, word)) is not NULL_WORD:
            yield from _label_clitic(tree, word, verb)
        elif lower in SUBJECT_PRONOUNS or lower in ("mí", "ti", "conmigo", "contigo", "consigo"):
            is_governed = (
                previous.pos == "ADP" and previous.lower not in ("como", "que")
            ) or lower not in SUBJECT_PRONOUNS
            yield make_span(word, topic="pronouns_after_prepositions" if is_governed else "subject_pronouns")
        elif lower in _SHORT_POSSESSIVES or lower in _LONG_POSSESSIVES:
            yield from _label_possessive(tree, word)
        elif lower in _QUESTION_WORDS:
            yield from _label_question_word(tree, word)
        elif lower in _RELATIVES or (lower == "que" and word.pos == "PRON"):
            yield from _label_relative(tree, word)
        elif lower in ARTICLES and word.pos == "DET":
            yield make_span(word, topic="definite_articles")
        elif lower in ("un", "una", "unos", "unas") and word.pos != "PRON":
            yield make_span(word, topic="indefinite_articles")
        elif lower == "lo":
            yield make_span(word, topic="neuter_article")


def _is_modifier(tree: DependencyTree, word: Word) -> bool:
    return (
        word.pos != "ADV" and word.relation in ("det", "amod", "nummod", "nmod:poss") and tree.get_head(word).pos != ""
    )


def _find_clitic_host(tree: DependencyTree, pronoun: Word) -> Word:
    verb = tree.get_next(pronoun)
    while verb.lower in CLITICS:
        verb = tree.get_next(verb)
    return verb if verb.form and verb.person else NULL_WORD


def _label_clitic(tree: DependencyTree, word: Word, verb: Word) -> Iterator[LabeledSpan]:
    following = tree.get_next(word)
    main = tree.get_next(verb) if verb.lemma == "haber" else verb
    is_clitic_cluster = following.lower in ("lo", "la", "los", "las")
    if is_clitic_cluster:
        yield make_span(word, following, topic="double_pronouns")
    if word.lower == "se" and is_impersonal(tree, verb):
        topic = "impersonal_se"
    elif find_reflexive_pronoun(tree, verb) is word or (word.lower == "se" and not is_clitic_cluster):
        topic = "reflexive_pronouns"
    elif word.lower in ("lo", "la", "los", "las"):
        topic = "direct_object_pronouns"
    elif (
        is_clitic_cluster or word.lower in ("le", "les") or main.lemma in _DATIVE_VERBS or _has_object(tree, word, verb)
    ):
        topic = "indirect_object_pronouns"
    else:
        topic = "direct_object_pronouns"
    is_only_clitic = following is verb and tree.get_previous(word).lower not in CLITICS
    yield make_span(
        word, topic=topic, clitic="third" if word.lower[0] in "ls" else "other", alone="yes" * is_only_clitic
    )


def _has_object(tree: DependencyTree, pronoun: Word, verb: Word) -> bool:
    objects = tree.get_children(tree.get_predicate(verb), "obj", "ccomp")
    return tree.get_previous(pronoun).lower == "se" or any(
        other is not pronoun and other.pos != "PRON" for other in objects
    )


def _label_possessive(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    previous = tree.get_previous(word)
    is_prenominal = word.lower[0] in "nv" and tree.get_next(word).pos in ("NOUN", "ADJ", "NUM", "PROPN")
    if word.lower in _SHORT_POSSESSIVES or is_prenominal:
        yield make_span(word, topic="possessive_determiners")
    else:
        yield make_span(word, topic="possessive_pronouns", cut="bare")
        yield make_span(
            previous if previous.lower in ARTICLES else word, word, topic="possessive_pronouns", cut="with_article"
        )


def _label_question_word(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    previous = tree.get_previous(word)
    if previous.lower == "¡" and not is_in_question(tree, word):
        yield make_span(word, topic="exclamations")
        return
    is_multiword = (previous.lower, word.lower) in (("por", "qué"), ("a", "dónde"))
    yield make_span(previous if is_multiword else word, word, topic="question_words", cut="word")
    yield make_span(previous if previous.pos == "ADP" else word, word, topic="question_words", cut="with_preposition")


def _label_relative(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    previous = tree.get_previous(word)
    has_article = word.lower in ("que", "cual", "cuales") and (previous.lower in ARTICLES or previous.lower == "lo")
    first = previous if has_article else word
    phrase_start = tree.get_previous(first) if tree.get_previous(first).pos == "ADP" else first
    yield make_span(word, topic="relative_pronouns", cut="word")
    yield make_span(first, word, topic="relative_pronouns", cut="with_article")
    yield make_span(phrase_start, word, topic="relative_pronouns", cut="with_preposition")
