"""Syntactic queries that several English rule modules share."""

from recipe.corpora.schema import Word
from recipe.grammar.tree import NULL_WORD, DependencyTree, get_word_index, to_word_set

SUBJECT_PRONOUNS = to_word_set("i you he she it we they there")
QUESTION_WORDS = to_word_set("what who whom whose which where when why how")
CONTRACTIONS = to_word_set("'s 'm 're 've 'll 'd")
PRIMARY_VERBS = ("be", "have", "do")
_MID_POSITION_WORDS = to_word_set("not all both each never ever just already always still also")
_PREMODIFIER_RELATIONS = to_word_set("det amod nummod compound nmod:poss flat")


def is_auxiliary(verb: Word) -> bool:
    """Return whether `verb` is a modal or a form of be, have or do, whatever its role in the sentence."""
    return verb.form == "modal" or (bool(verb.form) and verb.lemma in PRIMARY_VERBS)


def skip_adverbs(tree: DependencyTree, word: Word) -> Word:
    """Return the first word after `word` that cannot stand between an auxiliary and its verb."""
    word = tree.get_next(word)
    while word.pos == "ADV" or word.lower in _MID_POSITION_WORDS:
        word = tree.get_next(word)
    return word


def find_subtree_bounds(tree: DependencyTree, word: Word) -> tuple[Word, Word]:
    """Return the first and last word of the subtree of `word`, ignoring punctuation."""
    visited, stack = {word}, [word]
    while stack:
        unvisited = [child for child in tree.get_children(stack.pop()) if child not in visited and child.pos != "PUNCT"]
        visited.update(unvisited)
        stack += unvisited
    return min(visited, key=get_word_index), max(visited, key=get_word_index)


def find_phrase_start(tree: DependencyTree, noun: Word) -> Word:
    """Return the first of the determiners, possessors and adjectives directly before `noun`, or `noun`."""
    first = noun
    while first.pos != "PRON" or first is not noun:
        previous = tree.get_previous(first)
        is_premodifier = previous.relation in _PREMODIFIER_RELATIONS or (
            previous.relation == "advmod" and first.pos == "ADJ"
        )
        if not (is_premodifier and previous.index < previous.head <= noun.index) and not is_possessive_marker(previous):
            break
        first = previous
    return first


def is_possessive_marker(word: Word) -> bool:
    """Return whether `word` is the possessive "'s"."""
    return word.lower == "'s" and word.pos == "PART"


def find_subject(tree: DependencyTree, verb: Word) -> Word:
    """Return the subject of the finite `verb`, or `NULL_WORD`. The subject of "there is" is "there"."""
    previous, following = tree.get_previous(verb), tree.get_next(verb)
    if previous.lower in SUBJECT_PRONOUNS and previous.relation.startswith(("nsubj", "expl")):
        return previous
    if following.lower == "not":
        following = tree.get_next(following)
    subjects = tree.get_children(tree.get_predicate(verb), "nsubj", "expl")
    can_be_subject = following in subjects or (
        not subjects and following.relation != "obj" and verb.form != "imperative"
    )
    next_text = tree.get_next(following).lower
    is_elliptical = (previous.lower, next_text) == (",", "?") or (
        previous.lower in ("so", "neither", "nor") and next_text == "."
    )
    if (
        (can_be_subject or is_elliptical)
        and is_auxiliary(verb)
        and following.lower in SUBJECT_PRONOUNS
        and following.pos == "PRON"
    ):
        return following
    return subjects[0] if subjects else NULL_WORD


def skip_inverted_subject(tree: DependencyTree, auxiliary: Word) -> Word:
    """Return the first word after `auxiliary` that is not an adverb or part of an inverted subject."""
    subject = find_subject(tree, auxiliary)
    if subject.index < auxiliary.index:
        return skip_adverbs(tree, auxiliary)
    return skip_adverbs(tree, subject if subject.lower in SUBJECT_PRONOUNS else find_subtree_bounds(tree, subject)[1])
