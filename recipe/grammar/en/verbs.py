"""Finite English verb groups, with one span for each gap style."""

from collections.abc import Iterator

from recipe.corpora.schema import Word
from recipe.grammar.en.groups import VerbGroup, find_semi_modal
from recipe.grammar.en.syntax import (
    CONTRACTIONS,
    QUESTION_WORDS,
    SUBJECT_PRONOUNS,
    find_phrase_start,
    find_subtree_bounds,
    is_auxiliary,
)
from recipe.grammar.spans import LabeledSpan, Labels, make_span, select_true_keys
from recipe.grammar.tree import (
    NULL_WORD,
    DependencyTree,
    WordRange,
    get_word_index,
    group_contiguous_words,
    to_word_set,
)

_REPORTING_VERBS = to_word_set(
    "say tell ask explain admit promise claim reply wonder mention announce complain warn insist"
)
# Matrix verbs ("I think", "she said") introduce the clause that an exercise targets, and are rarely gapped.
MATRIX_VERBS = _REPORTING_VERBS | to_word_set("think know hope guess suppose bet believe mean see hear wish remember")
_STATIVE_VERBS = to_word_set(
    "know like love hate want need prefer understand believe remember belong contain consist seem mean own suppose "
    "realise realize recognise recognize think see have taste smell look feel depend cost"
)
_MID_POSITION_ADVERBS = to_word_set(
    "always usually often sometimes never rarely seldom normally generally ever just already still also probably "
    "hardly really only definitely nearly almost"
)
_CLAUSE_TYPE_BY_SUBORDINATOR = {
    **dict.fromkeys(("if", "unless"), "condition"),
    **dict.fromkeys(("when", "while", "before", "after", "until", "till", "once", "soon"), "time"),
}
_MAX_SUBJECT_WORDS = 3


def label_finite_group(tree: DependencyTree, group: VerbGroup) -> Iterator[LabeledSpan]:
    """Yield the spans of the finite verb `group` of `tree`."""
    if group.first.lower == "let" and tree.get_next(group.first).lower == "'s":
        verb = tree.get_word(group.first.index + (3 if tree.get_word(group.first.index + 2).lower == "not" else 2))
        yield make_span(group.first, tree.get_next(group.first), topic="suggestions", cut="marker")
        if verb.form:
            yield make_span(group.first, verb, topic="suggestions", cut="whole", verb=verb.lemma)
        return
    if group.main.form == "modal" or (len(group.verbs) == 1 and is_elliptical(tree, group)):
        yield make_span(
            group.first, _include_negation(tree, group.first), part="first", modal=_get_modal(group), elliptic="yes"
        )
        return
    labels = _build_group_labels(tree, group)
    semi_modal, verb = find_semi_modal(tree, group)
    if not semi_modal or group.main.lemma != "be":
        yield from _label_gap_styles(tree, group, group.main, labels, extend_to_clause_end=not semi_modal)
    yield from _label_group_parts(tree, group, labels)
    if semi_modal:
        labels |= {"tense": semi_modal, "verb": verb.lemma, "content": "yes", "modal": semi_modal}
        labels["voice"] = "passive" if verb.form == "participle" else "active"
        yield from _label_gap_styles(tree, group, verb, labels, extend_to_clause_end=True)
        to = next(word for word in tree.words[group.main.index :] if word.lower == "to")
        yield make_span(group.first, to, part="auxiliaries", part_of=semi_modal, modal=semi_modal)
    if group.main.lemma in ("have", "get"):
        yield from _label_causative(tree, group)


def is_elliptical(tree: DependencyTree, group: VerbGroup) -> bool:
    """Return whether `group` is one auxiliary with an elided predicate, as in "Yes, I do" and "isn't it?"."""
    verb = group.first
    if len(group.verbs) > 1 or not is_auxiliary(verb) or verb.form == "imperative":
        return False
    if verb.form == "modal" or (verb.lemma == "do" and verb.fused):
        return True
    last = max(_include_negation(tree, verb), group.subject, key=get_word_index)
    is_clause_final = tree.get_next(last).pos in ("PUNCT", "") or tree.get_next(last).lower in ("too", "either")
    follows_question_word = any(
        word.lower in QUESTION_WORDS for word in tree.words[max(0, verb.index - 4) : verb.index]
    )
    is_tag_or_reply = tree.get_previous(min(verb, group.subject, key=get_word_index)).lower in (
        ",",
        "so",
        "neither",
        "nor",
    )
    has_complement = not is_tag_or_reply and (follows_question_word or verb.relation in ("cop", "acl:relcl"))
    return is_clause_final and not has_complement and (not group.is_inverted or last.lower in SUBJECT_PRONOUNS)


def _include_negation(tree: DependencyTree, verb: Word) -> Word:
    return tree.get_next(verb) if tree.get_next(verb).lower == "not" and is_auxiliary(verb) else verb


def _get_modal(group: VerbGroup) -> str:
    if group.periphrasis in ("had_better", "would_rather", "used_to", "going_to_future"):
        return group.periphrasis
    return group.first.lemma if group.first.form == "modal" else ""


def _build_group_labels(tree: DependencyTree, group: VerbGroup) -> Labels:
    first, main = group.first, group.main
    inner_adverbs = [word for word in tree.get_words_between(first, main) if word.pos == "ADV"]
    is_negative = first.fused == "negation" or any(
        other.lower == "not" for other in tree.words[first.index : main.index + 2]
    )
    is_question = group.is_inverted and tree.is_question()
    is_matrix_verb = main.lower == "thank" or (main.lemma in MATRIX_VERBS and bool(tree.get_children(main, "ccomp")))
    is_simple_be = main.lemma == "be" and group.tense in ("present_simple", "past_simple")
    features = {
        "negation": is_negative,
        "question": is_question,
        "subject": group.subject.lower in SUBJECT_PRONOUNS and not group.is_inverted,
        "noun": group.subject.pos in ("NOUN", "PROPN") and not group.is_inverted,
        "contraction": first.lower in CONTRACTIONS,
        "interruption": bool(inner_adverbs) or (is_question and first is not main),
        "adverb": _find_mid_position_adverb(tree, group) is not NULL_WORD
        or any(word.lower in _MID_POSITION_ADVERBS for word in inner_adverbs),
        "particle": tree.get_next(main).relation == "compound:prt",
        "be": is_simple_be,
    }
    return {
        "tense": group.tense,
        "verb": main.lemma,
        "finite": "yes",
        "content": "" if is_simple_be or is_matrix_verb or group.tense == "imperative" else "yes",
        "voice": "passive" if "passive" in group.features else "active",
        "sentence": "question" if is_question else "negative" if is_negative else "positive",
        "shows": select_true_keys(features),
        "clause": _classify_clause(tree, main),
        "modal": _get_modal(group),
        "meaning": "state" if main.lemma in _STATIVE_VERBS else "",
        "ending": _classify_ending(main),
    }


def _classify_ending(verb: Word) -> str:
    if verb.form in ("past", "participle"):
        return "ed" if verb.lower.endswith("ed") and len(verb.lower) > len(verb.lemma) else "irregular"
    return "s" if verb.form == "present" and verb.person == "3" else ""


def _classify_adverbial_clause(tree: DependencyTree, clause: Word) -> str:
    """Return "condition" or "time" if `clause` is an adverbial clause of that type, else ""."""
    if clause.relation not in ("advcl", "root"):
        return ""
    subordinators = (word for word in tree.get_children(clause, "mark", "advmod") if word.index < clause.index)
    clause_types = (
        _CLAUSE_TYPE_BY_SUBORDINATOR.get(word.lower, "")
        for word in subordinators
        if tree.get_previous(word).lower != "as"
    )
    return next(
        (
            clause_type
            for clause_type in clause_types
            if clause_type and (clause.relation == "advcl" or clause_type == "condition")
        ),
        "",
    )


def _classify_clause(tree: DependencyTree, main: Word) -> str:
    clause = tree.get_first_conjunct(tree.get_predicate(main))
    governor = tree.get_head(clause)
    has_if_only = any(
        other.lower == "if" and tree.get_next(other).lower == "only" for other in tree.get_children(clause, "mark")
    )
    if has_if_only or (clause.relation == "ccomp" and governor.lemma == "wish"):
        return "wish"
    if clause_type := _classify_adverbial_clause(tree, clause):
        return clause_type
    if clause.relation == "ccomp":
        return "reported" if governor.lemma in _REPORTING_VERBS and governor.form == "past" else "complement"
    dependents = {_classify_adverbial_clause(tree, child) for child in tree.get_children(clause, "advcl")}
    if dependents & {"condition", "time"}:
        return "consequence" if "condition" in dependents else "timed"
    return {"root": "main", "parataxis": "main", "acl:relcl": "relative"}.get(clause.relation, "subordinate")


def _find_mid_position_adverb(tree: DependencyTree, group: VerbGroup) -> Word:
    neighbors = [tree.get_previous(group.first), *([tree.get_next(group.main)] if group.main.lemma == "be" else [])]
    return next((word for word in neighbors if word.lower in _MID_POSITION_ADVERBS), NULL_WORD)


def _include_subject(tree: DependencyTree, group: VerbGroup, first: Word, last: Word) -> WordRange:
    subject = group.subject
    if subject is NULL_WORD or subject.kind == "Rel":
        return first, last
    start = find_phrase_start(tree, subject)
    if subject.index - start.index >= _MAX_SUBJECT_WORDS:
        return first, last
    if group.is_inverted:
        return first, subject if tree.get_previous(start) is last else last
    is_adjacent = all(word.lower in _MID_POSITION_ADVERBS for word in tree.get_words_between(subject, first))
    return start if is_adjacent and subject.index < first.index else first, last


def _label_gap_styles(
    tree: DependencyTree, group: VerbGroup, main: Word, labels: Labels, extend_to_clause_end: bool
) -> Iterator[LabeledSpan]:
    first = group.first
    last = _include_negation(tree, main) if main is first else main
    core = (first, last)
    with_subject = _include_subject(tree, group, first, last)
    adverb = _find_mid_position_adverb(tree, group)
    particle = tree.get_next(last) if tree.get_next(last).relation == "compound:prt" else last
    ranges_by_style: dict[str, list[WordRange]] = {
        "core": [core],
        "subject": [with_subject if group.subject.lower in SUBJECT_PRONOUNS else core],
        "any_subject": [with_subject],
        "contraction": [(tree.get_previous(first), last) if first.lower in CONTRACTIONS else core],
        "adverb": [
            core
            if adverb is NULL_WORD
            else (min(adverb, first, key=get_word_index), max(adverb, last, key=get_word_index))
        ],
        "particle": [(first, particle)],
        "apart": _split_at_interruptions(tree, group, last),
    }
    clause_start = _find_question_start(tree, first) if group.is_inverted else with_subject[0]
    if group.is_inverted:
        ranges_by_style["question"] = [(clause_start, with_subject[1])]
    if extend_to_clause_end:
        clause_end = _find_clause_end(tree, group, last)
        ranges_by_style |= {"predicate": [(first, clause_end)], "clause": [(clause_start, clause_end)]}
    styles_by_range: dict[WordRange, list[str]] = {}
    for style, word_ranges in ranges_by_style.items():
        for word_range in word_ranges:
            styles_by_range.setdefault(word_range, []).append(f"style={style}")
    shared_labels = make_span(first, **labels).labels
    for (start, end), style_labels in styles_by_range.items():
        yield LabeledSpan(start.index, end.index, (*style_labels, *shared_labels))


def _split_at_interruptions(tree: DependencyTree, group: VerbGroup, last: Word) -> list[WordRange]:
    """Return the contiguous parts of `group` up to `last`, without adverbs and an inverted subject."""
    words = tree.words[group.first.index : last.index + 1]
    return group_contiguous_words(
        word
        for word in words
        if word in group.verbs or word.lower in ("not", "to", "better", "rather") or word.index > group.main.index
    )


def _find_clause_end(tree: DependencyTree, group: VerbGroup, last: Word) -> Word:
    """Return the last word of the objects and adverbials after `last`, stopping before any further clause."""
    while True:
        word = tree.get_next(last)
        noun = tree.get_head(word) if word.relation in ("det", "nmod:poss", "amod") else word
        starts_new_subject = noun.relation.startswith("nsubj") and noun is not group.subject
        if (
            word.pos in ("", "PUNCT", "SCONJ")
            or word.kind == "Rel"
            or word.lower in QUESTION_WORDS
            or starts_new_subject
        ):
            return last
        if word.form in ("present", "past", "modal") or (word.pos == "CCONJ" and tree.get_head(word).pos != "NOUN"):
            return last
        last = word


def _find_question_start(tree: DependencyTree, auxiliary: Word) -> Word:
    for word in reversed(tree.words[max(0, auxiliary.index - 3) : auxiliary.index]):
        if word.lower in QUESTION_WORDS:
            return word
        if word.pos == "PUNCT":
            break
    return auxiliary


def _label_group_parts(tree: DependencyTree, group: VerbGroup, labels: Labels) -> Iterator[LabeledSpan]:
    """Yield spans for parts of `group`. They have `part_of` and no `tense` label, because `tense` is shown to users."""
    first, main = group.first, group.main
    part_labels: Labels = {key: labels[key] for key in ("voice", "sentence", "modal", "clause", "ending")}
    part_labels["part_of"] = group.tense
    if first is main:
        if first.lemma == "be":
            yield make_span(first, _include_negation(tree, first), part="copula", **part_labels)
        return
    topic = "modal_verbs" if first.form == "modal" else "auxiliary_verbs" if is_auxiliary(first) else ""
    if topic:
        yield make_span(
            first, _include_negation(tree, first), part="first", topic=topic, helper=first.lemma, **part_labels
        )
    yield make_span(main, part="main", topic="past_participles" * (main.form == "participle"), **part_labels)
    yield make_span(group.verbs[1], main, part="rest", **part_labels)
    before_main = tree.get_previous(main)
    last_auxiliary = before_main if before_main.lower in ("to", "better", "rather", "not") else group.verbs[-2]
    if not group.is_inverted:
        yield make_span(first, last_auxiliary, part="auxiliaries", **part_labels)


def _label_causative(tree: DependencyTree, group: VerbGroup) -> Iterator[LabeledSpan]:
    """Yield the spans of a causative ("had my hair cut") or a get-passive ("got hurt")."""
    main = group.main
    following = tree.get_next(main)
    if main.lemma == "get" and (following.form == "participle" or following.lower in ("married", "lost", "dressed")):
        yield make_span(group.first, following, topic="passive_with_get", verb=following.lemma)
    for direct_object in tree.get_children(main, "obj"):
        participle = tree.get_next(direct_object)
        if (
            participle.form == "participle"
            and find_subtree_bounds(tree, direct_object)[0] is following
            and participle.relation != "amod"
        ):
            yield make_span(group.first, participle, topic="causatives", cut="whole", verb=participle.lemma)
            yield make_span(main, participle, topic="causatives", cut="from_have", verb=participle.lemma)
            yield make_span(participle, topic="causatives", cut="participle")
