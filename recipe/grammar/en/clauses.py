"""English constructions around a finite verb: tags, short answers, "there is", inversion and indirect questions."""

from collections.abc import Iterator

from recipe.grammar.en.groups import VerbGroup
from recipe.grammar.en.syntax import QUESTION_WORDS, SUBJECT_PRONOUNS, find_subtree_bounds
from recipe.grammar.en.verbs import is_elliptical
from recipe.grammar.spans import LabeledSpan, make_span
from recipe.grammar.tree import NULL_WORD, DependencyTree, get_word_index, to_word_set

_INVERSION_TRIGGERS = to_word_set("never rarely seldom hardly scarcely little only sooner nowhere")
_OPINION_VERBS = to_word_set("think hope suppose guess expect believe afraid")


def label_clause_constructions(tree: DependencyTree, group: VerbGroup) -> Iterator[LabeledSpan]:
    """Yield the spans of the constructions that the finite verb `group` of `tree` is part of."""
    first, subject = group.first, group.subject
    if subject is NULL_WORD:
        return
    if is_elliptical(tree, group):
        yield from _label_elliptical_clause(tree, group)
    elif subject.lower == "there" and group.main.lemma == "be":
        last = tree.get_next(first) if tree.get_next(first).lower == "not" and first is group.main else group.main
        yield make_span(
            min(subject, first, key=get_word_index),
            max(subject, last, key=get_word_index),
            topic="there_is",
            cut="whole",
        )
        yield make_span(first, last, topic="there_is", cut="verb")
    elif subject.lower == "it" and group.main.lemma == "be" and tree.get_next(subject) is first:
        yield make_span(subject, group.main, opening="it_is")
    if (
        group.is_inverted
        and not tree.is_question()
        and _INVERSION_TRIGGERS & {word.lower for word in tree.words[: first.index]}
    ):
        yield make_span(first, max(subject, group.main, key=get_word_index), topic="inversion", verb=group.main.lemma)
    if not group.is_inverted:
        yield from _label_indirect_question(tree, group)
    pro_form = tree.get_next(group.main)
    pro_form = tree.get_next(pro_form) if pro_form.lower == "afraid" else pro_form
    if (
        pro_form.lower in ("so", "not")
        and tree.get_previous(pro_form).lemma in _OPINION_VERBS
        and tree.get_next(pro_form).pos == "PUNCT"
    ):
        yield make_span(subject, pro_form, topic="replies_with_so_and_not")


def _label_elliptical_clause(tree: DependencyTree, group: VerbGroup) -> Iterator[LabeledSpan]:
    """Yield the spans of a tag, short answer or other clause whose only verb is the auxiliary in `group`."""
    verb, subject = group.first, group.subject
    verb_end = tree.get_next(verb) if tree.get_next(verb).lower == "not" else verb
    first, last = min(verb, subject, key=get_word_index), max(verb_end, subject, key=get_word_index)
    previous = tree.get_previous(first)
    if group.is_inverted and previous.lower in ("so", "neither", "nor"):
        topic = "so_and_neither"
        yield make_span(previous, last, topic=topic, cut="with_opener")
        yield make_span(previous, verb, topic=topic, cut="opener_and_verb")
        yield make_span(previous, topic=topic, cut="opener")
    elif group.is_inverted and subject.lower in SUBJECT_PRONOUNS and tree.is_question():
        topic = "question_tags" if previous.lower == "," else "short_questions"
    elif previous.lower == "," and tree.get_previous(previous).lower in ("yes", "no"):
        topic = "short_answers"
        yield make_span(tree.get_previous(previous), last, topic=topic, cut="with_opener")
    else:
        topic = "auxiliaries_that_stand_alone"
    yield make_span(first, last, topic=topic, cut="whole")
    yield make_span(verb, verb_end, topic=topic, cut="verb")


def _label_indirect_question(tree: DependencyTree, group: VerbGroup) -> Iterator[LabeledSpan]:
    clause = tree.get_predicate(group.main)
    if clause.relation != "ccomp":
        return
    start = find_subtree_bounds(tree, clause)[0]
    if start.index < group.subject.index and (start.lower in QUESTION_WORDS or start.lower in ("if", "whether")):
        verb = group.main.lemma
        yield make_span(start, topic="indirect_questions", cut="opener")
        yield make_span(start, group.main, topic="indirect_questions", cut="with_opener", verb=verb)
        yield make_span(
            find_subtree_bounds(tree, group.subject)[0],
            group.main,
            topic="indirect_questions",
            cut="subject_and_verb",
            verb=verb,
        )
