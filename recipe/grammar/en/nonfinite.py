"""English infinitives, -ing forms and participles outside finite verb groups, and their governors."""

from collections.abc import Iterator

from recipe.corpora.schema import Word
from recipe.grammar.en.groups import VerbGroup
from recipe.grammar.en.syntax import QUESTION_WORDS, find_phrase_start, skip_adverbs
from recipe.grammar.spans import LabeledSpan, make_span
from recipe.grammar.tree import NULL_WORD, DependencyTree, to_word_set

_BARE_INFINITIVE_VERBS = to_word_set("make let help see hear watch feel notice")
GOVERNING_VERBS = _BARE_INFINITIVE_VERBS | to_word_set(
    "admit advise afford agree allow appear appreciate arrange ask attempt avoid begin choose claim consider continue "
    "dare decide delay deny deserve dislike enable encourage enjoy expect fail fancy finish force forget hate "
    "hesitate hope imagine intend invite involve keep learn like love manage mean mind miss need offer order persuade "
    "plan postpone practice practise prefer pretend promise quit recommend refuse regret remember remind risk seem "
    "stand start stop suggest teach tell tend threaten try want warn wish"
)
_TENSE_NAMES = {
    ("infinitive", False): "infinitive",
    ("infinitive", True): "perfect_infinitive",
    ("gerund", False): "-ing_form",
    ("gerund", True): "perfect_-ing_form",
}


def label_nonfinite_group(tree: DependencyTree, group: VerbGroup) -> Iterator[LabeledSpan]:
    """Yield the spans of the non-finite verb `group` of `tree`."""
    verb, main = group.first, group.main
    if verb.form == "participle":
        role = "participles_as_adjectives" if verb.relation == "amod" else "participle_clauses"
        yield make_span(verb, topic=["past_participles", role * (verb.relation in ("amod", "acl", "advcl"))])
        return
    if verb.form not in ("infinitive", "gerund") or verb.relation == "amod":
        return
    to = _find_infinitive_marker(tree, verb)
    first = verb if to is NULL_WORD else to
    if tree.get_previous(first).lower == "not":
        first = tree.get_previous(first)
    verb_pattern = "ing" if verb.form == "gerund" else "bare" if to is NULL_WORD else "to"
    governor_type = _classify_governor(tree, group, first, verb_pattern)
    if verb_pattern == "bare" and governor_type not in ("verb", "object"):
        return
    labels = {
        "tense": _TENSE_NAMES[verb.form, "perfect" in group.features],
        "verb": main.lemma,
        "shape": verb_pattern,
        "follows": governor_type,
        "voice": "passive" if "passive" in group.features else "active",
        "governor": governor.lemma
        if (governor := tree.get_head(tree.get_predicate(main))).lemma in GOVERNING_VERBS
        else "",
    }
    yield make_span(first, main, style="core", **labels)
    yield from _label_extended_spans(tree, first, main, labels)
    if to is not NULL_WORD:
        yield make_span(to, part="to", follows=governor_type)
    yield make_span(verb, main, part="without_to", follows=governor_type)
    if verb_pattern == "ing" and governor_type in ("noun", "clause"):
        yield make_span(first, main, topic="participle_clauses")


def _find_infinitive_marker(tree: DependencyTree, verb: Word) -> Word:
    window = tree.words[max(0, verb.index - 2) : verb.index] if verb.form == "infinitive" else []
    return next((word for word in window if word.lower == "to" and skip_adverbs(tree, word) is verb), NULL_WORD)


def _classify_governor(tree: DependencyTree, group: VerbGroup, first: Word, verb_pattern: str) -> str:
    previous, clause = tree.get_previous(first), tree.get_predicate(group.main)
    clause = tree.get_first_conjunct(clause) if previous.pos == "CCONJ" and verb_pattern != "bare" else clause
    governor = tree.get_head(clause)
    if previous.relation == "compound:prt" and verb_pattern == "ing":
        return "verb"
    if verb_pattern == "ing" and (previous.pos in ("ADP", "SCONJ") or previous.lower == "to"):
        return "preposition"
    if verb_pattern == "to" and previous.lower in QUESTION_WORDS | {"whether"}:
        return "question_word"
    if verb_pattern == "to" and (previous.lemma == "have" or previous.lower in ("got", "able", "supposed", "about")):
        return "semi_modal"
    if previous.pos == "VERB" and (previous.lemma in GOVERNING_VERBS or clause.relation == "xcomp"):
        return "verb"
    is_complement = governor.pos == "VERB" and clause.relation in ("xcomp", "ccomp") and governor.index < first.index
    if is_complement and (verb_pattern != "bare" or governor.lemma in _BARE_INFINITIVE_VERBS):
        return "object" if previous.pos in ("PRON", "NOUN", "PROPN") else "verb"
    if previous.pos == "ADJ" or previous.lower == "enough" or (governor.pos == "ADJ" and clause.relation != "csubj"):
        return "adjective" if verb_pattern == "to" or previous.pos == "ADJ" else "clause"
    if clause.relation == "advcl":
        return "purpose" if verb_pattern == "to" else "clause"
    return {"acl": "noun", "csubj": "nothing", "nsubj": "nothing"}.get(clause.relation, "other")


def _label_extended_spans(
    tree: DependencyTree, first: Word, main: Word, labels: dict[str, str]
) -> Iterator[LabeledSpan]:
    previous, governor_type = tree.get_previous(first), labels["follows"]
    following = tree.get_next(main)
    direct_object = next(
        (word for word in tree.get_children(main, "obj") if find_phrase_start(tree, word) is following), main
    )
    yield make_span(
        first, following if following.relation == "compound:prt" else direct_object, style="with_object", **labels
    )
    # "of going", "me to go", "has to go". The last is also a finite group, so these spans omit `labels`.
    if governor_type in ("preposition", "question_word", "verb", "adjective"):
        yield make_span(previous, main, style="with_lead", led_by=governor_type)
    elif governor_type == "object":
        yield make_span(find_phrase_start(tree, previous), main, style="with_lead", led_by=governor_type)
    governor = tree.get_head(tree.get_predicate(main))
    if (
        governor_type in ("verb", "object", "preposition")
        and 0 < first.index - governor.index <= 4
        and governor.index >= 0
    ):
        yield make_span(governor, main, style="with_governor", led_by=governor_type)
    before_preposition = tree.get_previous(previous)
    if previous.lower == "to" and before_preposition.lower == "used":
        yield make_span(before_preposition, main, topic="be_used_to", cut="from_used", verb=main.lemma)
        if tree.get_previous(before_preposition).lemma in ("be", "get"):
            yield make_span(
                tree.get_previous(before_preposition), main, topic="be_used_to", cut="whole", verb=main.lemma
            )
