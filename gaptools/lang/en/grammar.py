"""English verb groups, hints and contractions."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gaptools.lang import split_words
from gaptools.lang.grammar import Grammar, VerbPhrase

if TYPE_CHECKING:
    from gaptools.models.tagger import TaggedWord

_PARTICLES = split_words(
    "about across after along around at away back by down for in into off on out over through up with"
)
_MODAL_PHRASES = (("have", "to"), ("be", "able"))
_IRREGULAR_NEGATIVES = {"won't": "will not", "can't": "cannot", "shan't": "shall not"}
_REGULAR_NEGATED_VERB = "is|are|was|were|has|have|had|do|does|did|could|should|would|must|need|might"
_FULL_FORMS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}
_FULL_FORMS_BY_LEMMA = {("'s", "be"): "is", ("'s", "have"): "has", ("'d", "have"): "had", ("'d", "would"): "would"}


class EnglishGrammar(Grammar):
    expressions = "at all, in fact, of course, thank you, at least, at last, at once"
    auxiliaries = split_words("be have do will would shall")
    tense_auxiliaries = split_words("be have do")
    choice_topics = frozenset(("question tags", "short answers", "phrasal verbs"))
    tense_phrases = frozenset((("go", "gerund"), ("use", "past"), ("use", "infinitive")))
    tense_links = inline_links = split_words("to")
    degree_words = split_words("more most")

    def is_tense_auxiliary(self, verb: TaggedWord, following: TaggedWord) -> bool:
        return (verb.lemma, following.lower) not in _MODAL_PHRASES and super().is_tense_auxiliary(verb, following)

    def is_untagged_particle(self, word: TaggedWord) -> bool:
        """The tagger often takes the "on" of "went on" for an adverb or a preposition."""
        return word.lower in _PARTICLES

    def format_word(self, word: TaggedWord) -> str:
        return "I" if word.written == "I" else super().format_word(word)

    def format_verb_hint(self, phrase: VerbPhrase) -> str:
        hint = "not / " * phrase.has_fused_negation + super().format_verb_hint(phrase)
        return hint.replace(" / 's", "'s")

    def list_contractions(self, words: Sequence[TaggedWord]) -> list[tuple[str, str]]:
        """The hint "not / see" stands for both "haven't seen" and "have not seen"."""
        replacements = []
        for index, word in enumerate(words):
            following = words[index + 1] if index + 1 < len(words) else None
            # The full form of "isn't it" would have another word order.
            is_expandable = not following or following.form or following.pos == "ADV"
            if full_form := _FULL_FORMS.get(word.lower) or _FULL_FORMS_BY_LEMMA.get((word.lower, word.lemma or "")):
                replacements.append((word.written, f" {full_form}"))
            elif following and following.lower == "not" and (contraction := _get_negative_contraction(word.lower)):
                replacements.append((f"{word.written} {following.written}", word.written[0] + contraction[1:]))
            elif (full_form := _expand_negative(word.lower)) and is_expandable:
                replacements.append((word.written, word.written[0] + full_form[1:]))
            elif word.lower == "cannot":
                replacements.append((word.written, word.written[0] + "an't"))
        return replacements


def _get_negative_contraction(verb: str) -> str | None:
    if re.fullmatch(_REGULAR_NEGATED_VERB, verb):
        return f"{verb}n't"
    return next((contraction for contraction, full in _IRREGULAR_NEGATIVES.items() if full == f"{verb} not"), None)


def _expand_negative(contraction: str) -> str | None:
    match = re.fullmatch(f"({_REGULAR_NEGATED_VERB})n't", contraction)
    return f"{match[1]} not" if match else _IRREGULAR_NEGATIVES.get(contraction)


GRAMMAR = EnglishGrammar()
