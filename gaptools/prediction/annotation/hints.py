"""The hint beside a gap: its base form, and any other word of the gap that a learner could not infer."""

import re
from collections.abc import Sequence

from gaptools.lang import Language
from gaptools.lang.grammar import Grammar
from gaptools.models.tagger import AnalyzedGap, TaggedWord
from gaptools.prediction.annotation.verb_groups import is_auxiliary
from gaptools.prediction.annotation.verb_hints import build_verb_hint
from gaptools.text.tokenizer import is_word

MIN_GAPS_FOR_SUPPRESSION = 4
_LINKING_CLASSES = {"ADP", "DET", "SCONJ"}
_FIXED_PHRASE_RELATIONS = {"case", "fixed", "mark"}  # the "cause" of "à cause de" is not a noun to inflect


def build_hint(tokens: Sequence[TaggedWord], after: Sequence[TaggedWord], language: Language) -> str | None:
    """Return the hint for a gap's `tokens`, or None for function words and uncertain lemmas.

    `after` are the following words, among which a verb's particle may stand.
    """
    grammar, words = language.grammar, [token for token in tokens if is_word(token.written)]
    content_words = _get_content_words(words, grammar)
    if not content_words or not all(_has_usable_lemma(word, grammar) for word in content_words):
        return None
    if content_words[-1].form and content_words[-1].lemma in grammar.auxiliaries and words[-1].pos == "ADJ":
        return None  # the "partie" of "est partie" is mistagged, and the hint would show it inflected
    if any(word.form for word in words):
        hint = build_verb_hint(words, after, grammar)
    else:
        shown = [word for word in words if word.pos not in _LINKING_CLASSES and word.lower not in grammar.degree_words]
        hint = " / ".join(_get_base_form(word, language) if word in content_words else word.lower for word in shown)
    if len(words) == 1 and words[0].pos == "NOUN" and words[0].number != "Plur" and hint.lower() == words[0].lower:
        return None  # the hint would equal the answer
    return language.spelling.add_ligatures(hint)


def should_suppress_hints(gaps: Sequence[AnalyzedGap], grammar: Grammar) -> bool:
    """Return whether an exercise's `gaps` test the choice of a word ("a or à"), which a base form would reveal."""
    contents = [words for gap in gaps if (words := _get_content_words(gap.words, grammar))]
    lemmas = {words[-1].lemma or words[-1].lower for words in contents}
    if len(contents) <= len(gaps) * 2 / 3 and len(lemmas) <= max(2, len(contents) / 2):
        return True
    if all(
        is_auxiliary(word, grammar) and word.lemma in grammar.tense_auxiliaries for gap in gaps for word in gap.words
    ):
        return True
    if len(gaps) < MIN_GAPS_FOR_SUPPRESSION:
        return False
    revealed_count = sum(_is_base_form(gap.words) or not gap.topics.isdisjoint(grammar.choice_topics) for gap in gaps)
    return lemmas == grammar.contrasted_verbs or revealed_count > len(gaps) * 2 / 3


def _get_content_words(words: Sequence[TaggedWord], grammar: Grammar) -> list[TaggedWord]:
    """Return the `words` that have a base form worth showing. A modal alone has no form but the answer."""
    if verbs := [word for word in words if word.form]:
        is_function_phrase = grammar.is_function_phrase([word.lower for word in words if is_word(word.written)])
        return [] if is_function_phrase or all(verb.form == "modal" for verb in verbs) else verbs
    return [word for word in words if word.pos in ("NOUN", "ADJ") and word.relation not in _FIXED_PHRASE_RELATIONS]


def _has_usable_lemma(word: TaggedWord, grammar: Grammar) -> bool:
    return bool(word.lemma and (not word.form or re.fullmatch(grammar.infinitive_pattern, word.lemma)))


def _is_base_form(words: Sequence[TaggedWord]) -> bool:
    """Finite verbs do not count, since in "they walk" the learner must decide to add no ending."""
    return len(words) == 1 and words[0].lemma == words[0].lower and words[0].form in ("", "infinitive")


def _get_base_form(word: TaggedWord, language: Language) -> str:
    lemma = word.lemma or ""
    if word.pos == "NOUN" and language.spelling.capitalizes_nouns:
        return lemma.capitalize()
    return language.grammar.positive_forms.get(lemma, lemma)
