"""German verb groups: their tense, and one span for each gap style."""

from collections.abc import Iterator

from recipe.corpora.schema import Word
from recipe.grammar.de.clauses import SEIN_VERBS, VerbGroup, find_verb_groups, has_zu
from recipe.grammar.de.conjugation import (
    MODALS,
    MORPHEMES_BY_LEMMA,
    SEPARABLE_VERBS,
    STRONG_VERBS,
    VOWEL_CHANGING_VERBS,
)
from recipe.grammar.spans import LabeledSpan, Labels, make_span, select_true_keys
from recipe.grammar.tree import CONJUGATED_FORMS, NULL_WORD, DependencyTree, group_contiguous_words, to_word_set

_SIMPLE_TENSES = {
    "present": "Präsens",
    "past": "Präteritum",
    "subjunctive": "Konjunktiv_I",
    "past-subjunctive": "Konjunktiv_II",
    "imperative": "Imperativ",
}
_PERFECT_TENSES = {
    "present": "Perfekt",
    "past": "Plusquamperfekt",
    "subjunctive": "Konjunktiv_I_der_Vergangenheit",
    "past-subjunctive": "Konjunktiv_II_der_Vergangenheit",
}
_WERDEN_TENSES = {"present": "Futur_I", "subjunctive": "Konjunktiv_I", "past-subjunctive": "Konjunktiv_II"}
_REFLEXIVES_BY_AGREEMENT = {
    "1Sing": to_word_set("mich mir"),
    "2Sing": to_word_set("dich dir"),
    "1Plur": to_word_set("uns"),
    "2Plur": to_word_set("euch"),
}
_SUBJECT_PRONOUNS = to_word_set("ich du er sie es wir ihr man")


def label_verbs(tree: DependencyTree) -> Iterator[LabeledSpan]:
    """Yield the spans of the verb groups of `tree`."""
    for group in find_verb_groups(tree):
        if group.verbs[0].form in _SIMPLE_TENSES:
            yield from _label_conjugated_group(tree, group)
        yield from _label_nonfinite_verbs(tree, group)


def _label_contiguous_parts(words: list[Word], /, **labels: str | list[str]) -> Iterator[LabeledSpan]:
    """Yield one span with `labels` for each contiguous run in `words`."""
    for first, last in group_contiguous_words(word for word in words if word is not NULL_WORD):
        yield make_span(first, last, **labels)


def _is_perfect(auxiliary: Word, verb: Word) -> bool:
    if auxiliary.lemma == "sein":
        return verb.form == "participle" and verb.lemma in SEIN_VERBS
    return auxiliary.lemma == "haben" and verb is not NULL_WORD


def _is_passive(auxiliary: Word, verb: Word) -> bool:
    return auxiliary.lemma == "werden" and verb.form == "participle"


def _analyze_tense(verbs: list[Word]) -> tuple[str, int]:
    """Return the tense of the chain `verbs`, and the number of verbs that form that tense."""
    first, second, third, fourth, *_ = *verbs, NULL_WORD, NULL_WORD, NULL_WORD
    if first.form in _PERFECT_TENSES and _is_perfect(first, second):
        tense = _PERFECT_TENSES[first.form]
        return (f"{tense}_Passiv", 3) if _is_passive(second, third) else (tense, len(verbs))
    if _is_passive(first, second):
        return f"{_SIMPLE_TENSES[first.form]}_Passiv", 2
    if first.lemma == "werden" and second.form == "infinitive" and first.form in _WERDEN_TENSES:
        if first.form == "present" and _is_perfect(second, third):
            return "Futur_II" + "_Passiv" * _is_passive(third, fourth), len(verbs)
        return _WERDEN_TENSES[first.form] + "_Passiv" * _is_passive(second, third), len(verbs)
    # Courses teach "möchte" as the present of a modal verb.
    return "Präsens" if first.lower.startswith("möchte") else _SIMPLE_TENSES[first.form], 1


def _classify_conjugation(lemma: str, is_separable: bool) -> list[str]:
    if lemma in MODALS or lemma in ("haben", "sein", "werden"):
        return ["modal" if lemma in MODALS else "auxiliary"]
    is_inseparable = lemma in MORPHEMES_BY_LEMMA and bool(MORPHEMES_BY_LEMMA[lemma][1]) and not is_separable
    return [
        "full",
        "strong" if lemma in STRONG_VERBS else "weak",
        "changing_vowel" if lemma in VOWEL_CHANGING_VERBS else "keeping_vowel",
        "separable" * is_separable,
        "inseparable" * is_inseparable,
    ]


def _find_reflexive_pronoun(group: VerbGroup) -> Word:
    first = group.verbs[0]
    if first.lemma in MODALS:  # the pronoun belongs to the infinitive
        return NULL_WORD
    reflexives = _REFLEXIVES_BY_AGREEMENT.get(first.person + first.number, ("sich",))
    return next((word for word in group.clause if word.lower in reflexives), NULL_WORD)


def _classify_clause(tree: DependencyTree, group: VerbGroup) -> list[str]:
    first_word = next((word for word in group.clause if word.pos != "CCONJ"), NULL_WORD)
    if first_word.lower in ("wenn", "falls"):
        return ["condition", "subordinate"]
    if group.verbs[0] is group.clause[-1] and (first_word.pos == "SCONJ" or first_word.kind in ("Rel", "Int")):
        return ["subordinate"]
    return ["main", "consequence" * any(word.lower in ("wenn", "falls") for word in tree.words)]


def _label_conjugated_group(tree: DependencyTree, group: VerbGroup) -> Iterator[LabeledSpan]:
    tense, verb_count = _analyze_tense(group.verbs)
    first, main, particle = group.verbs[0], group.verbs[verb_count - 1], group.particle
    unshared_verbs = group.verbs[group.shared_count : verb_count]
    if not unshared_verbs:
        return
    is_separable = particle is not NULL_WORD or main.lemma in SEPARABLE_VERBS
    reflexive = _find_reflexive_pronoun(group)
    following = tree.get_next(first)
    subject = following if following.lower in _SUBJECT_PRONOUNS and following.case == "Nom" else NULL_WORD
    features = {
        "reflexive": reflexive is not NULL_WORD,
        "particle": particle is not NULL_WORD,
        "subject": subject is not NULL_WORD,
        "infinitive": verb_count < len(group.verbs) and first.lemma in MODALS,
    }
    labels: Labels = {
        "verb": main.lemma,
        "finite": "yes",
        "conjugation": _classify_conjugation(main.lemma, is_separable),
        "voice": "passive" if tense.endswith("Passiv") else "active",
        "shows": select_true_keys(features),
        "clause": _classify_clause(tree, group),
        "auxiliary": first.lemma if verb_count > 1 else "",
        "subject": first.person + first.number,
    }
    styles = {
        "core": [*unshared_verbs, particle],
        "no_particle": unshared_verbs,
        "reflexive": [*unshared_verbs, particle, reflexive],
        "subject": [*unshared_verbs, particle, subject],
        "with_infinitive": [*group.verbs[group.shared_count :], particle]
        if features["infinitive"]
        else [*unshared_verbs, particle],
    }
    styles_by_words: dict[tuple[Word, ...], list[str]] = {}
    for style, members in styles.items():
        styles_by_words.setdefault(tuple(word for word in members if word is not NULL_WORD), []).append(style)
    for gap_words, style_names in styles_by_words.items():
        yield from _label_contiguous_parts(list(gap_words), style=style_names, tense=tense, **labels)
    # In the bracket style the conjugated verb is a separate gap, even when adjacent to the other verbs.
    yield from _label_contiguous_parts(
        [word for word in unshared_verbs if word is first], style="bracket", tense=tense, **labels
    )
    rest = [word for word in (*unshared_verbs, particle) if word is not first]
    yield from _label_contiguous_parts(rest, style="bracket", tense=tense, **labels)
    if not group.shared_count:
        yield make_span(first, part="conjugated", part_of=tense, **labels)
    if verb_count > 1:
        yield make_span(main, part="main", part_of=tense, **labels)
    if particle is not NULL_WORD:
        yield make_span(particle, topic="separable_prefixes")
    if first.lemma in MODALS and not group.shared_count:
        yield make_span(first, topic="modal_verbs")


def _label_nonfinite_verbs(tree: DependencyTree, group: VerbGroup) -> Iterator[LabeledSpan]:
    verbs = group.verbs
    for index, verb in enumerate(verbs[group.shared_count :], group.shared_count):
        if verb.form in CONJUGATED_FORMS:
            continue
        governor = verbs[index - 1] if index else NULL_WORD
        if verb.form == "participle" and verb.lower != "worden":
            conjugation_classes = _classify_conjugation(verb.lemma, verb.lemma in SEPARABLE_VERBS)
            yield make_span(verb, topic="past_participles", conjugation=conjugation_classes)
            if governor.lemma == "sein" and verb.lemma not in SEIN_VERBS:
                yield from _label_contiguous_parts([governor, verb], topic="passive_of_state")
                yield make_span(governor, passive_auxiliary="sein")
            elif governor.lemma == "werden":
                yield make_span(governor, passive_auxiliary="werden")
                if index == 2 and verbs[0].lemma in MODALS:
                    yield from _label_contiguous_parts(verbs[1:3], topic="passive_with_modal_verbs", cut="infinitive")
                    yield from _label_contiguous_parts(verbs[:3], topic="passive_with_modal_verbs", cut="whole")
        elif has_zu(tree, verb):
            zu = tree.get_previous(verb) if tree.get_previous(verb).lower == "zu" else verb
            yield make_span(zu, verb, topic="infinitives_with_zu", verb=verb.lemma)
            if zu is not verb:
                yield make_span(zu, topic="zu_before_infinitives")
        elif verb.form == "infinitive" and governor.lemma in MODALS:
            yield make_span(verb, topic="infinitives_after_modal_verbs")
