"""Finds the parts of discontinuous verbs, such as "hat … gekauft", "räumt … auf" and "a … fini"."""

from collections.abc import Iterator, Sequence

from gaptools.lang.grammar import Grammar
from gaptools.models.tagger import TaggedWord

_ARTICLE_AS_PRONOUN = ("PRON", "definite")
_NON_FINITE_FORMS = ("infinitive", "participle", "gerund")


def find_verb_groups(words: Sequence[TaggedWord], grammar: Grammar) -> list[list[int]]:
    """Return, for each verb in a sentence's `words`, the indices of its auxiliaries, its main verb and its particle."""
    verbs: list[list[int]] = []
    # keyed by the id of the word that continues the verb, since equal words may recur
    pending: dict[int, list[int]] = {}
    for index, word in enumerate(words):
        verb = pending.pop(id(word), [])
        if verb or word.form:
            if not verb:
                verbs.append(verb)
            verb.append(index)
            if rest := find_next_verb_part([words[position] for position in verb], words[index + 1 :], grammar):
                pending[id(rest)] = verb
    return verbs


def find_next_verb_part(
    words: Sequence[TaggedWord], after: Sequence[TaggedWord], grammar: Grammar
) -> TaggedWord | None:
    """Return the particle, participle or auxiliary in `after` that continues the verb in `words`, if any."""
    verb = next((word for word in reversed(words) if word.form), None)
    if verb is None:
        return None
    if is_auxiliary(verb, grammar) and not any(
        word.form in _NON_FINITE_FORMS and not is_auxiliary(word, grammar) for word in words
    ):
        following = next((word for word in _iter_clause_words(after) if word.form), None)
        return following if following and following.form in (*_NON_FINITE_FORMS, "unknown") else None
    if verb.form in _NON_FINITE_FORMS and after and grammar.has_verb_bracket and is_auxiliary(after[0], grammar):
        return after[0]  # "dass er gegangen ist"
    return find_separated_particle(verb, after)


def find_separated_particle(verb: TaggedWord, after: Sequence[TaggedWord]) -> TaggedWord | None:
    """Return the particle of `verb` in `after`, such as "an" in "Er ruft, wenn er Zeit hat, seine Mutter an"."""
    if verb.pos != "VERB" or verb.form in _NON_FINITE_FORMS:
        return None
    found = next((word for word in _iter_clause_words(after) if word.form or is_particle(word)), None)
    return found if found and is_particle(found) else None


def is_particle(word: TaggedWord) -> bool:
    return word.relation == "compound:prt"


def is_auxiliary(word: TaggedWord, grammar: Grammar) -> bool:
    """Return whether `word` is an auxiliary by its relation or by its part of speech, since the tags may disagree."""
    tagged = word.relation.startswith("aux") or (word.pos == "AUX" and word.relation != "cop")
    return tagged and word.lemma in grammar.auxiliaries


def _iter_clause_words(after: Sequence[TaggedWord]) -> Iterator[TaggedWord]:
    """Yield the words of `after` that are in the verb's own clause, skipping clauses embedded between commas."""
    inserted = False
    for index, word in enumerate(after):
        if word.lower != ",":
            if not inserted:
                yield word
            continue
        opener = next((word for word in after[index + 1 : index + 3] if word.pos != "ADP"), word)  # "mit dem"
        inserted = (
            opener.pos == "SCONJ" or opener.kind in ("Rel", "Int") or (opener.pos, opener.kind) == _ARTICLE_AS_PRONOUN
        )
        if index == 0 and not inserted:
            return
