"""The other ways to write a gap's answer that a teacher would mark as correct."""

from collections.abc import Sequence

from gaptools.lang import Language
from gaptools.models.tagger import TaggedWord
from gaptools.records import Gap
from gaptools.text.answer_matching import list_accepted_answers

MAX_SPELLINGS = 8


def find_alternatives(gap: Gap, words: Sequence[TaggedWord], language: Language) -> list[str]:
    """Return the alternatives that `gap` has, and those that the rules of `language` allow for its `words`."""
    grammar, answer = language.grammar, gap["answer"]
    replacements = [
        (word.written, variant)
        for word in words
        for variant in grammar.list_equivalent_forms(word) or language.spelling.find_variants(word.written, word.lemma)
    ]
    spellings = [answer]
    for written, variant in (*replacements, *grammar.list_contractions(words)):
        spellings += [spelling.replace(written, variant, 1) for spelling in spellings[:MAX_SPELLINGS]]
    alternatives = [*gap.get("alternatives", []), *spellings[1:]]
    if not alternatives and answer.isalpha() and "oe" not in words[0].lower:  # the fast path for most gaps
        return []
    accepted = list_accepted_answers({**gap, "alternatives": alternatives}, language.code)
    return [spelling for spelling in accepted if spelling != answer]
