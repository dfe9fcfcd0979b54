"""The hint of a gap that contains a verb: its infinitive as a dictionary lists it, among the gap's other words."""

from collections.abc import Sequence
from itertools import pairwise

from gaptools.lang.grammar import Grammar, VerbPhrase
from gaptools.models.tagger import TaggedWord
from gaptools.prediction.annotation.verb_groups import find_separated_particle, is_particle


def build_verb_hint(words: Sequence[TaggedWord], after: Sequence[TaggedWord], grammar: Grammar) -> str:
    """Return the hint for a gap's `words`, whose verbs must all have a lemma. `after` are the words that follow."""
    words = [part for word in words for part in grammar.split_clitics(word)]
    main_verb = grammar.find_main_verb([word for word in words if word.form])
    shown = _remove_auxiliaries(words, main_verb, grammar)
    reflexive, particle = _find_reflexive(words, grammar), _find_particle(shown, main_verb, grammar)
    if not particle and grammar.has_verb_bracket:
        particle = find_separated_particle(main_verb, after)
    phrase = VerbPhrase(
        words=[word for word in shown if word is not reflexive and word is not particle],
        main_verb=main_verb,
        particle=particle.lower if particle else "",
        is_reflexive=reflexive is not None,
        has_fused_negation=any(word.fused == "negation" for word in words),
    )
    return grammar.format_verb_hint(phrase)


def _find_particle(words: Sequence[TaggedWord], main_verb: TaggedWord, grammar: Grammar) -> TaggedWord | None:
    if len(words) > 1 and words[-2] is main_verb and grammar.is_untagged_particle(words[-1]):
        return words[-1]
    return next(filter(is_particle, words), None)


def _remove_auxiliaries(words: Sequence[TaggedWord], main_verb: TaggedWord, grammar: Grammar) -> list[TaggedWord]:
    """Return `words` without the auxiliaries and linking words that the tense itself requires."""
    kept, is_tense_marker = [], True
    for word, following in pairwise([*words, main_verb]):
        if word is main_verb:
            is_tense_marker = False
        elif word.form:
            is_tense_marker = grammar.is_tense_auxiliary(word, following)
        if not (is_tense_marker and (word.form or (word.lower in grammar.tense_links and word.pos != "PRON"))):
            kept.append(word)
    return kept


def _find_reflexive(words: Sequence[TaggedWord], grammar: Grammar) -> TaggedWord | None:
    verb = next(word for word in words if word.form)
    for word, following in pairwise([*words, verb]):
        if grammar.is_reflexive_pronoun(word, following):
            return word
    agreeing_pronouns = grammar.personal_pronouns.get(verb.person + verb.number, ())
    pronouns = [word for word in words if word.pos == "PRON" and word.lower in agreeing_pronouns]
    # Only one pronoun of "nous nous" is the subject, and an imperative has no subject.
    if len(pronouns) > 1 or verb.form == "imperative":
        return pronouns[-1] if pronouns else None
    return next((word for word in pronouns if not word.relation.startswith("nsubj")), None)
