"""English prepositions, classified by meaning or by governor, and phrasal verbs."""

from collections.abc import Iterator

from recipe.corpora.schema import Word
from recipe.grammar.en.syntax import find_phrase_start
from recipe.grammar.spans import LabeledSpan, make_span
from recipe.grammar.tree import NULL_WORD, DependencyTree, to_word_set

_VERBS_BY_PREPOSITION = {
    "about": "talk think worry complain dream care hear know forget ask warn argue speak remind",
    "after": "look",
    "at": "look laugh smile shout stare point aim glance",
    "for": "wait look ask apply pay search care apologize apologise thank blame forgive hope prepare vote leave",
    "from": "suffer protect prevent borrow recover escape hear stop differ benefit resign",
    "in": "believe succeed specialize specialise participate result invest",
    "into": "translate divide crash bump turn run break",
    "of": "think dream hear consist accuse approve die remind suspect",
    "on": "depend rely concentrate insist spend congratulate count focus decide comment",
    "to": "listen talk speak belong happen explain apologize apologise write reply invite object refer prefer lead",
    "with": "agree deal cope provide compare argue fill share charge collide disagree",
}
_COLLOCATIONS = frozenset((verb, word) for word, verbs in _VERBS_BY_PREPOSITION.items() for verb in verbs.split())
PREPOSITIONAL_VERBS = frozenset(verb for verb, _ in _COLLOCATIONS)
_GOVERNING_NOUNS = to_word_set(
    "reason need demand cause advantage disadvantage increase decrease rise fall damage invitation solution answer "
    "reply reaction attitude relationship connection contact difference interest key effect influence respect"
)
_TEMPORAL_NOUNS = to_word_set(
    "second minute hour day week fortnight month year decade century morning afternoon evening night noon midnight "
    "weekend time moment o'clock age while spring summer autumn winter christmas easter birthday yesterday tomorrow "
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july august "
    "september october november december dawn sunset lunchtime future past a.m p.m pm am"
)
_TEMPORAL_PREPOSITIONS = to_word_set("at on in for by from before after within")
_LOCATIVE_PREPOSITIONS = to_word_set(
    "at on in under behind between above below near beside opposite among inside outside"
)
_DIRECTIONAL_PREPOSITIONS = to_word_set(
    "into onto through across along towards toward past over around round up down off"
)
_MOTION_VERBS = to_word_set(
    "go come walk run drive fly travel move return get take ride swim jump fall climb send bring"
)
_NON_LOCATIVE_NOUNS = to_word_set(
    "all least fact love trouble order case front way english french first last once purpose"
)
_SECOND_PARTICLES = to_word_set("with of to on for")
_PARTICLES = to_word_set("up down out off away back on over in around round")


def label_prepositions(tree: DependencyTree) -> Iterator[LabeledSpan]:
    """Yield the spans of the prepositions and phrasal verbs of `tree`."""
    for word in tree.words:
        if _is_particle(tree, word):
            yield from _label_phrasal_verb(tree, word)
        elif word.pos == "ADP" or (word.pos == "SCONJ" and tree.get_next(word).form == "gerund"):
            yield from _label_preposition(tree, word)
        elif word.lower in ("since", "ago"):
            yield make_span(word, topic="prepositions_of_time", cut="word")


def _is_particle(tree: DependencyTree, word: Word) -> bool:
    verb = tree.get_head(word)
    is_adverbial = word.relation == "advmod" and word.lower in _PARTICLES and tree.get_previous(word) is verb
    return (word.relation == "compound:prt" or is_adverbial) and verb.pos == "VERB" and verb.index < word.index


def _label_phrasal_verb(tree: DependencyTree, particle: Word) -> Iterator[LabeledSpan]:
    verb, following = tree.get_head(particle), tree.get_next(particle)
    topic = "phrasal_verbs"
    labels = {"topic": topic, "particle": particle.lower, "base": verb.lemma}
    has_second_particle = (
        following.lower in _SECOND_PARTICLES and following.pos == "ADP" and not tree.get_children(verb, "obj")
    )
    last = following if has_second_particle and following.lower != "for" else particle
    yield make_span(particle, cut="particle", **labels)
    yield make_span(particle, last, cut="particles", **labels)
    yield make_span(verb, cut="verb", **labels)
    yield make_span(verb, last, cut="with_object", verb=verb.lemma, **labels)
    if tree.get_next(verb) is particle:
        yield make_span(verb, particle, cut=["whole", "apart"], verb=verb.lemma, **labels)
    else:
        yield from (make_span(part, cut="apart", **labels) for part in (verb, particle))
        yield make_span(tree.get_next(verb), particle, cut="object_and_particle", **labels)
        if particle.index == verb.index + 2 and tree.get_next(verb).pos == "PRON":
            yield make_span(verb, particle, cut="whole", verb=verb.lemma, **labels)


def _find_governor(tree: DependencyTree, word: Word, noun: Word) -> tuple[str, Word]:
    """Return the class of the word that governs the preposition `word`, and that word; or "" and `NULL_WORD`."""
    previous = tree.get_previous(word)
    for verb in (previous, tree.get_head(noun), noun):
        if verb.pos == "VERB" and (verb.lemma, word.lower) in _COLLOCATIONS and verb.index < word.index:
            return "verbs", verb
    follows_adjective = (
        previous.pos == "ADJ" and not previous.degree and previous.lower not in ("many", "much", "few", "such")
    )
    can_be_governed = word.lower in ("of", "about", "with", "to", "for", "from") or noun.lower not in tree.place_names
    if follows_adjective and can_be_governed and word.lower in (*_VERBS_BY_PREPOSITION, "by") and word.lower != "after":
        return "adjectives", previous
    if previous.pos == "NOUN" and previous.lemma in _GOVERNING_NOUNS:
        return "nouns", previous
    return "", NULL_WORD


def _classify_meaning(tree: DependencyTree, word: Word, noun: Word) -> str:
    if word.lower in ("since", "during", "until", "till"):
        return "time"
    if word.lower in _TEMPORAL_PREPOSITIONS and (
        noun.lemma in _TEMPORAL_NOUNS or (noun.pos == "NUM" and noun.lower != "one")
    ):
        return "time"
    if noun.form or noun.lemma in _TEMPORAL_NOUNS or noun.lower in _NON_LOCATIVE_NOUNS:
        return ""
    if word.lower in _DIRECTIONAL_PREPOSITIONS or (
        word.lower in ("to", "from") and tree.get_head(noun).lemma in _MOTION_VERBS
    ):
        return "movement"
    return "place" if word.lower in _LOCATIVE_PREPOSITIONS else ""


def _label_preposition(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    noun = tree.get_head(word)
    meaning = _classify_meaning(tree, word, noun)
    governor_class, governor = ("", NULL_WORD) if meaning == "time" else _find_governor(tree, word, noun)
    topic = (
        f"prepositions_after_{governor_class}"
        if governor_class
        else f"prepositions_of_{meaning}"
        if meaning
        else "prepositions"
    )
    if word.lower == "by" and tree.get_head(noun).form == "participle" and not meaning:
        topic = "agents_of_passives"
    labels = {"topic": topic, "preposition": word.lower}
    yield make_span(word, cut="word", **labels)
    if 0 < word.index - governor.index <= 2 and governor_class:
        yield make_span(
            governor, word, cut="with_governor", verb=governor.lemma * (governor_class == "verbs"), **labels
        )
    if noun.index > word.index and find_phrase_start(tree, noun) is tree.get_next(word):
        yield make_span(word, noun, cut="with_noun", **labels)
