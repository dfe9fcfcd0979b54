"""Spanish verb groups: their tense, and one span for each gap style."""

from collections.abc import Iterator

from recipe.corpora.schema import Word
from recipe.grammar.es.conjugation import get_irregularities
from recipe.grammar.es.corrections import REFLEXIVE_BY_AGREEMENT, find_first_clitic, is_negative_imperative
from recipe.grammar.es.spelling import REMOVE_ACCENT
from recipe.grammar.spans import LabeledSpan, Labels, make_span, select_true_keys
from recipe.grammar.tree import CONJUGATED_FORMS, NULL_WORD, DependencyTree, classify_conditional, to_word_set

_SIMPLE_TENSES = {
    "present": "presente",
    "imperfect": "pretérito_imperfecto",
    "past": "pretérito_indefinido",
    "future": "futuro_simple",
    "conditional": "condicional_simple",
    "subjunctive": "presente_de_subjuntivo",
    "past-subjunctive": "imperfecto_de_subjuntivo",
    "imperative": "imperativo_afirmativo",
    "infinitive": "infinitivo",
    "gerund": "gerundio",
}
_COMPOUND_TENSES = {
    "present": "pretérito_perfecto",
    "imperfect": "pretérito_pluscuamperfecto",
    "past": "pretérito_anterior",
    "future": "futuro_compuesto",
    "conditional": "condicional_compuesto",
    "subjunctive": "perfecto_de_subjuntivo",
    "past-subjunctive": "pluscuamperfecto_de_subjuntivo",
    "infinitive": "infinitivo_compuesto",
    "gerund": "gerundio_compuesto",
}
_MOODS = {"subjunctive": "subjunctive", "past-subjunctive": "subjunctive", "imperative": "imperative"}
_CONTINUOUS_TENSES = {"present": "presente_continuo", "imperfect": "imperfecto_continuo"}
_PERIPHRASTIC_TENSES = (*_CONTINUOUS_TENSES.values(), "estar_con_gerundio", "futuro_próximo")
GUSTAR_TYPE_VERBS = to_word_set(
    "gustar encantar interesar doler molestar apetecer importar fascinar faltar parecer agradar"
)
_MODALS = to_word_set("poder querer deber soler saber")
_CHANGE_OF_STATE_VERBS = to_word_set("poner volver hacer quedar convertir")
# With "se" and a third person, these are nearly always passive or impersonal.
_IMPERSONAL_SE_VERBS = to_word_set(
    "decir hablar vender necesitar usar utilizar permitir prohibir construir celebrar alquilar buscar fabricar saber "
    "poder deber escribir pronunciar esperar creer considerar publicar cultivar servir requerir suponer realizar "
    "enseñar aceptar recomendar oír fundar inventar descubrir pagar rumorear estimar obtener"
)
_INFINITIVE_PERIPHRASES = {
    **dict.fromkeys((("tener", "que"), ("haber", "que"), ("deber", "de")), "obligation"),
    **{(verb, "de"): "aspect" for verb in to_word_set("acabar dejar terminar parar tratar")},
    **{(verb, "a"): "aspect" for verb in to_word_set("empezar comenzar volver poner echar llegar")},
}
_GERUND_GOVERNORS = to_word_set("seguir continuar llevar andar")
NON_SUBSTITUTABLE_VERBS = (
    GUSTAR_TYPE_VERBS
    | _MODALS
    | _GERUND_GOVERNORS
    | {verb for verb, _ in _INFINITIVE_PERIPHRASES}
    | to_word_set("ser estar ir hacer llover nevar granizar lloviznar diluviar")
)
SUBJECT_PRONOUNS = to_word_set("yo tú él ella usted nosotros nosotras vosotros vosotras ellos ellas ustedes")
_TEMPORAL_SUBORDINATORS = to_word_set("cuando mientras hasta antes después cuanto")


def label_verbs(tree: DependencyTree) -> Iterator[LabeledSpan]:
    """Yield the spans of the verb groups, periphrases and participles of `tree`."""
    grouped: set[Word] = set()
    for verb in tree.words:
        if verb.form == "participle":
            irregular = "yes" if get_irregularities(verb.lemma, verb.form) else "no"
            is_adjectival = verb not in grouped and tree.get_previous(verb).lemma != "ser"
            yield make_span(
                verb, topic=["past_participles", "participles_as_adjectives" * is_adjectival], irregular=irregular
            )
        elif verb.form in _SIMPLE_TENSES:
            main = (
                _find_next_verb(tree, verb, "participle")
                if verb.lemma == "haber" and verb.lower != "hay"
                else NULL_WORD
            )
            if main is NULL_WORD or verb.form not in _COMPOUND_TENSES:
                is_negative = verb.form == "subjunctive" and is_negative_imperative(tree, verb)
                main, tense = verb, "imperativo_negativo" if is_negative else _SIMPLE_TENSES[verb.form]
            else:
                tense = _COMPOUND_TENSES[verb.form]
            grouped.add(main)
            yield from _label_verb_group(tree, verb, main, tense)
            yield from _label_periphrases(tree, verb, main, tense)


def _find_next_verb(tree: DependencyTree, word: Word, form: str) -> Word:
    """Return the verb in `form` after `word`, skipping one adverb or subject pronoun; or `NULL_WORD`."""
    word = tree.get_next(word)
    if (
        word.lower in SUBJECT_PRONOUNS
        or word.lower in ("ya", "siempre", "todavía", "aún")
        or word.lower.endswith("mente")
    ):
        word = tree.get_next(word)
    return word if word.form == form else NULL_WORD


def find_reflexive_pronoun(tree: DependencyTree, verb: Word) -> Word:
    """Return the reflexive pronoun before `verb`, or `NULL_WORD`. The "se" of "se lo dije" is not reflexive."""
    pronoun = find_first_clitic(tree, verb)
    if pronoun is verb or pronoun.lower != REFLEXIVE_BY_AGREEMENT.get(verb.person + verb.number):
        return NULL_WORD
    is_clitic_cluster = pronoun.lower == "se" and tree.get_next(pronoun).lower in ("lo", "la", "los", "las")
    return (
        NULL_WORD if is_clitic_cluster and verb.lemma not in ("comer", "poner", "quitar", "beber", "tomar") else pronoun
    )


def is_impersonal(tree: DependencyTree, verb: Word) -> bool:
    """Return whether `verb` of `tree` follows an impersonal or passive "se"."""
    main = tree.get_next(verb) if verb.lemma == "haber" else verb
    has_personal_subject = any(
        other.pos == "PROPN" or other.lower in SUBJECT_PRONOUNS
        for other in tree.get_children(tree.get_predicate(verb), "nsubj")
    )
    return tree.get_previous(verb).lower == "se" and main.lemma in _IMPERSONAL_SE_VERBS and not has_personal_subject


def _classify_clause(tree: DependencyTree, verb: Word) -> str:
    clause = tree.get_first_conjunct(tree.get_predicate(verb))
    if role := classify_conditional(tree, clause, ("si",)):
        return role
    if clause.relation == "advcl" and any(
        word.lower in _TEMPORAL_SUBORDINATORS for word in tree.get_children(clause, "mark", "advmod")
    ):
        return "time"
    type_by_relation = {
        "root": "main",
        "parataxis": "main",
        "ccomp": "reported",
        "csubj": "reported",
        "acl:relcl": "relative",
    }
    return type_by_relation.get(clause.relation, "subordinate")


def _build_group_labels(tree: DependencyTree, verb: Word, main: Word, tense: str) -> Labels:
    irregularity_types = get_irregularities(main.lemma, main.form)
    is_finite = verb.form in CONJUGATED_FORMS
    return {
        "tense": tense,
        "verb": main.lemma,
        "finite": "yes" * is_finite,
        "mood": "imperative" if tense == "imperativo_negativo" else _MOODS.get(verb.form, "indicative" * is_finite),
        "conjugation": main.lemma[-2:].translate(REMOVE_ACCENT),
        "irregular": "yes" if irregularity_types else "no",
        "irregularity": list(irregularity_types),
        "clause": _classify_clause(tree, verb),
        "subject": verb.person + verb.number,
    }


def _label_verb_group(tree: DependencyTree, verb: Word, main: Word, tense: str) -> Iterator[LabeledSpan]:
    clitic = find_first_clitic(tree, verb) if verb.person else verb
    # In "se quiere casar" and "me estoy duchando", the pronoun belongs to the second verb.
    has_climbed_clitic = main.lemma in (*_MODALS, "estar", "tener") or (
        main.lemma == "ir" and tense not in _PERIPHRASTIC_TENSES and tree.get_word(main.index + 2).form == "infinitive"
    )
    has_climbed_clitic &= tense not in _PERIPHRASTIC_TENSES
    has_impersonal_se = is_impersonal(tree, verb)
    is_reflexive = (
        find_reflexive_pronoun(tree, verb) is not NULL_WORD and not has_climbed_clitic and not has_impersonal_se
    )
    core_start = clitic if is_reflexive else verb
    is_negated = tree.get_previous(clitic).lower == "no"
    extended_start = tree.get_previous(clitic) if is_negated else clitic
    has_subject = tree.get_previous(extended_start).lower in SUBJECT_PRONOUNS and tree.get_previous(
        extended_start
    ).relation.startswith("nsubj")
    starts = {
        "core": core_start,
        "bare": verb,
        "pronouns": clitic,
        "negation": extended_start if is_negated else core_start,
        "subject": tree.get_previous(extended_start) if has_subject else extended_start,
    }
    features = {
        "reflexive": is_reflexive,
        "negation": is_negated,
        "pronouns": clitic is not core_start,
        "subject": has_subject,
        "enclitic": bool(verb.fused),
    }
    labels = _build_group_labels(tree, verb, main, tense) | {"shows": select_true_keys(features)}
    for start in dict.fromkeys(starts.values()):
        yield make_span(start, main, style=[style for style, first in starts.items() if first is start], **labels)
    if main is not verb:
        # Spans for part of a group have `part_of` and no `tense` label, because `tense` is shown to users.
        yield make_span(verb, part="auxiliary", part_of=tense, topic="auxiliaries" * (verb.lemma == "haber"))
        yield make_span(main, part="main", part_of=tense)
    if tense in _PERIPHRASTIC_TENSES:
        return
    if has_impersonal_se:
        yield make_span(clitic, main, topic="impersonal_and_passive_se")
    if (
        main.lemma in GUSTAR_TYPE_VERBS
        and tree.get_previous(verb).lower in ("me", "te", "le", "nos", "os", "les")
        and not is_reflexive
    ):
        pronoun, gustar_labels = (
            tree.get_previous(verb),
            {"topic": "verbs_like_gustar", "like": main.lemma, "like_in": tense},
        )
        yield make_span(verb, main, cut="verb", **gustar_labels)
        yield make_span(pronoun, main, cut="both", **gustar_labels)
        yield make_span(pronoun, cut="pronoun", **gustar_labels)
    if (
        is_reflexive
        and main.lemma in _CHANGE_OF_STATE_VERBS
        and (main.lemma == "convertir" or _has_predicative_adjective(tree, main))
    ):
        yield make_span(core_start, main, topic="verbs_of_becoming")
    if main.lemma == "haber" and tree.get_next(main).lower != "que" and verb.person + verb.number == "3Sing":
        yield make_span(verb, main, topic="there_is")


def _has_predicative_adjective(tree: DependencyTree, verb: Word) -> bool:
    following = tree.get_next(verb)
    return (tree.get_next(following) if following.lower in ("muy", "más", "tan") else following).pos == "ADJ"


def _label_periphrases(tree: DependencyTree, verb: Word, main: Word, tense: str) -> Iterator[LabeledSpan]:
    link, gerund = tree.get_next(main), _find_next_verb(tree, main, "gerund")
    infinitive = tree.get_next(link) if tree.get_next(link).form == "infinitive" else NULL_WORD
    if main.lemma == "estar" and gerund is not NULL_WORD and verb.person:
        name = _CONTINUOUS_TENSES.get(verb.form, "") if main is verb else ""
        yield from _label_verb_group(tree, verb, gerund, name or "estar_con_gerundio")
    elif (
        main.lemma == "ir"
        and link.lower == "a"
        and infinitive is not NULL_WORD
        and verb.form == "present"
        and main is verb
    ):
        yield from _label_verb_group(tree, verb, infinitive, "futuro_próximo")
        yield make_span(verb, link, topic="ir_a")
    elif main.lemma == "ser" and (participle := _find_next_verb(tree, main, "participle")) is not NULL_WORD:
        yield make_span(verb, participle, topic="passive", passive_in=tense)
        yield make_span(participle, part="passive")
    elif infinitive is not NULL_WORD and (meaning := _INFINITIVE_PERIPHRASES.get((main.lemma, link.lower))):
        for variant, last in (("verb", main), ("link", link), ("whole", infinitive)):
            yield make_span(verb, last, topic=f"periphrases_of_{meaning}", cut=variant, periphrasis=main.lemma)
    elif main.lemma == "deber" and link.form == "infinitive":
        yield make_span(verb, main, topic="periphrases_of_obligation", cut=["verb", "link"], periphrasis="deber")
        yield make_span(verb, link, topic="periphrases_of_obligation", cut="whole", periphrasis="deber")
    elif main.lemma in _GERUND_GOVERNORS and gerund is not NULL_WORD:
        yield make_span(verb, main, topic="periphrases_of_aspect", cut=["verb", "link"], periphrasis=main.lemma)
        yield make_span(verb, gerund, topic="periphrases_of_aspect", cut="whole", periphrasis=main.lemma)
