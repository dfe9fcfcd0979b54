"""French verb groups: their tense, and one span for each gap style."""

from collections.abc import Iterator

from recipe.corpora.schema import Word
from recipe.grammar.fr.corrections import find_hyphenated_pronoun
from recipe.grammar.spans import LabeledSpan, Labels, make_span, select_true_keys
from recipe.grammar.tree import (
    CONJUGATED_FORMS,
    NULL_WORD,
    DependencyTree,
    classify_conditional,
    get_word_index,
    to_word_set,
)

_SIMPLE_TENSES = {
    "present": "présent",
    "imperfect": "imparfait",
    "past": "passé_simple",
    "future": "futur_simple",
    "conditional": "conditionnel_présent",
    "subjunctive": "subjonctif_présent",
    "past-subjunctive": "subjonctif_imparfait",
    "imperative": "impératif",
    "infinitive": "infinitif",
    "gerund": "participe_présent",
}
_COMPOUND_TENSES = {
    "present": "passé_composé",
    "imperfect": "plus-que-parfait",
    "past": "passé_antérieur",
    "future": "futur_antérieur",
    "conditional": "conditionnel_passé",
    "subjunctive": "subjonctif_passé",
    "past-subjunctive": "subjonctif_plus-que-parfait",
    "infinitive": "infinitif_passé",
    "gerund": "participe_composé",
}
_ETRE_VERBS = to_word_set(
    "aller venir revenir devenir redevenir parvenir intervenir survenir advenir arriver partir repartir entrer "
    "rentrer sortir ressortir monter remonter descendre redescendre naître mourir décéder rester demeurer tomber "
    "retomber retourner passer repasser apparaître accourir"
)
_MODALS = to_word_set("pouvoir vouloir devoir savoir falloir")
NON_SUBSTITUTABLE_VERBS = _ETRE_VERBS | _MODALS | to_word_set("être avoir faire")
NEGATIVE_ADVERBS = to_word_set("pas plus jamais rien guère point")
_CLITICS = to_word_set("me m' te t' se s' nous vous le la l' les lui leur y en")
_REFLEXIVES_BY_AGREEMENT = {"1Sing": ("me", "m'"), "2Sing": ("te", "t'", "toi"), "1Plur": ("nous",), "2Plur": ("vous",)}
_GROUP_INTERNAL_WORDS = to_word_set("- -t- tout tous toutes rien je tu il elle on nous vous ils elles ce")


def label_verbs(tree: DependencyTree) -> Iterator[LabeledSpan]:
    """Yield the spans of the verb groups and participles of `tree`."""
    grouped: set[Word] = set()
    for verb in tree.words:
        if verb.form == "participle":
            is_adjectival = verb not in grouped and not tree.get_children(verb, "aux")
            yield make_span(verb, topic=["past_participles", "participles_as_adjectives" * is_adjectival])
        elif verb.form in _SIMPLE_TENSES and verb not in grouped:
            tense, main = _analyze_tense(tree, verb)
            grouped.add(main)
            yield from _label_verb_group(tree, verb, main, tense)


def _skip_group_internal_words(tree: DependencyTree, word: Word, skip_clitics: bool = False) -> Word:
    """Return the first word after `word` that is not an adverb or inverted subject.

    `skip_clitics` skips object pronouns too.
    """
    word = tree.get_next(word)
    while (
        word.pos == "ADV"
        or word.lower in _GROUP_INTERNAL_WORDS
        or word.relation in ("advmod", "fixed")
        or (skip_clitics and word.lower in _CLITICS and word.pos == "PRON")
    ):
        word = tree.get_next(word)
    return word


def _find_participle(tree: DependencyTree, auxiliary: Word) -> Word:
    following = _skip_group_internal_words(tree, auxiliary)
    if following.form == "participle":
        return following
    clause = tree.get_predicate(auxiliary)
    chain = [other for other in (*tree.get_children(clause, "aux", "cop"), clause) if other.form == "participle"]
    later = [word for word in chain if word.index > auxiliary.index]
    return later[0] if later and auxiliary.relation in ("aux", "aux:pass") else NULL_WORD


def _analyze_tense(tree: DependencyTree, verb: Word) -> tuple[str, Word]:
    """Return the tense of the group that starts at `verb`, and the group's main verb."""
    if verb.lemma in ("avoir", "être") and verb.form in _COMPOUND_TENSES:
        participle = _find_participle(tree, verb)
        is_active = (
            verb.lemma == "avoir"
            or participle.lemma in _ETRE_VERBS
            or find_reflexive_pronoun(tree, verb) is not NULL_WORD
        )
        if participle is not NULL_WORD and is_active:
            return _COMPOUND_TENSES[verb.form], participle
    if verb.form == "present" and verb.lemma == "aller":
        infinitive = _skip_group_internal_words(tree, verb, skip_clitics=True)
        if infinitive.form == "infinitive":
            return "futur_proche", infinitive
    if (
        verb.form == "present"
        and verb.lemma == "venir"
        and (de := _skip_group_internal_words(tree, verb)).lower in ("de", "d'")
    ):
        infinitive = _skip_group_internal_words(tree, de, skip_clitics=True)
        if infinitive.form == "infinitive":
            return "passé_récent", infinitive
    if verb.form == "gerund" and tree.get_previous(_find_first_clitic(tree, verb, _CLITICS - {"en"})).lower == "en":
        return "gérondif", verb
    return _SIMPLE_TENSES[verb.form], verb


def _find_first_clitic(tree: DependencyTree, word: Word, pronouns: frozenset[str]) -> Word:
    while (previous := tree.get_previous(word)).lower in pronouns and not previous.relation.startswith("nsubj"):
        word = previous
    return word


def find_reflexive_pronoun(tree: DependencyTree, verb: Word) -> Word:
    """Return the reflexive pronoun of `verb` in `tree`, or `NULL_WORD`."""
    if verb.form == "imperative" and tree.get_next(verb).lower == "-":
        candidates = [tree.get_next(tree.get_next(verb))]
    else:
        candidates = tree.words[_find_first_clitic(tree, verb, _CLITICS).index : verb.index]
    reflexives = ("se", "s'", *_REFLEXIVES_BY_AGREEMENT.get(verb.person + verb.number, ()))
    matches = (
        other
        for other in candidates
        if other.pos == "PRON" and (other.lower in reflexives or (not verb.person and other.kind == "reflexive"))
    )
    return next(matches, NULL_WORD)


def _classify_conjugation(verb: Word) -> str:
    if verb.lemma in ("être", "avoir"):
        return "auxiliary"
    if verb.lemma in _MODALS:
        return "modal"
    if verb.lemma.endswith("er") and verb.lemma != "aller":
        return "er"
    third_group_endings = (
        "oir",
        "enir",
        "rtir",
        "rmir",
        "ntir",
        "rvir",
        "vrir",
        "frir",
        "ourir",
        "uérir",
        "llir",
        "fuir",
    )
    return "ir" if verb.lemma.endswith("ir") and not verb.lemma.endswith(third_group_endings) else "third"


def _classify_clause(tree: DependencyTree, verb: Word) -> str:
    clause = tree.get_first_conjunct(tree.get_predicate(verb))
    if role := classify_conditional(tree, clause, ("si", "s'")):
        return role
    return {"root": "main", "parataxis": "main", "ccomp": "reported"}.get(clause.relation, "subordinate")


def _label_verb_group(tree: DependencyTree, verb: Word, main: Word, tense: str) -> Iterator[LabeledSpan]:
    reflexive = find_reflexive_pronoun(tree, verb)
    clitic = _find_first_clitic(tree, verb, _CLITICS)
    ne = tree.get_previous(clitic) if tree.get_previous(clitic).lower in ("ne", "n'") else NULL_WORD
    inverted = find_hyphenated_pronoun(tree, verb)
    pas = tree.get_next(max(verb, inverted, key=get_word_index))
    is_negated = ne is not NULL_WORD and pas.lower in NEGATIVE_ADVERBS
    subject = tree.get_previous(ne if ne is not NULL_WORD else clitic)
    has_subject = subject.pos == "PRON" and subject.kind != "Rel" and subject.relation.startswith(("nsubj", "expl"))
    styles = {
        "core": [],
        "reflexive": [reflexive],
        "negation": [reflexive, ne, pas] if is_negated else [reflexive],
        "pronouns": [clitic, inverted, *([ne, pas] if is_negated else [])],
        "subject": [clitic, inverted, *([subject] * has_subject), *([ne, pas] if is_negated else [])],
    }
    passive = _find_participle(tree, main) if main.lemma == "être" else NULL_WORD
    features = {
        "reflexive": reflexive is not NULL_WORD,
        "negation": is_negated,
        "pronouns": clitic is not verb and reflexive is NULL_WORD,
        "subject": has_subject,
        "interrupted": main.index > verb.index + 1,
    }
    labels: Labels = {
        "tense": tense,
        "verb": main.lemma,
        "finite": "yes" if verb.form in CONJUGATED_FORMS else "",
        "conjugation": _classify_conjugation(main),
        "shows": select_true_keys(features),
        "clause": _classify_clause(tree, verb),
        "auxiliary": verb.lemma if main.form == "participle" else "",
        "subject": verb.person + verb.number,
    }
    for style, extra_words in styles.items():
        members = sorted((other for other in (verb, main, *extra_words) if other is not NULL_WORD), key=get_word_index)
        yield make_span(members[0], members[-1], style=style, **labels)
    if tense == "gérondif":
        yield make_span(
            tree.get_previous(_find_first_clitic(tree, verb, _CLITICS - {"en"})), verb, style="with_en", **labels
        )
    # Spans for part of a group have `part_of` and no `tense` label, because `tense` is shown to users.
    part_labels = {key if key != "tense" else "part_of": value for key, value in labels.items()}
    if main is not verb:
        yield make_span(verb, part="auxiliary", topic="auxiliaries" * (main.form == "participle"), **part_labels)
        yield make_span(main, part="main", **part_labels)
    if passive is not NULL_WORD and tree.get_previous(clitic).lower != "c'":
        yield make_span(verb, passive, topic="passive", part_of=tense)
        yield make_span(passive, part="passive")
