"""German verb groups and hints."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from gaptools.lang import split_words
from gaptools.lang.grammar import Grammar, VerbPhrase

if TYPE_CHECKING:
    from gaptools.models.tagger import TaggedWord


class GermanGrammar(Grammar):
    expressions = "vor allem, auf jeden Fall, auf keinen Fall, auf einmal, unter anderem, auf Wiedersehen, das heißt"
    auxiliaries = split_words("haben sein werden")
    tense_auxiliaries = contrasted_verbs = split_words("haben sein")
    tense_links = split_words("zu")
    reflexive_pronouns = split_words("sich")
    personal_pronouns: ClassVar = {
        "1Sing": split_words("mich mir"),
        "2Sing": split_words("dich dir"),
        "1Plur": split_words("uns"),
        "2Plur": split_words("euch"),
    }
    infinitive_pattern = ".+n"
    has_verb_bracket = True

    def find_main_verb(self, verbs: Sequence[TaggedWord]) -> TaggedWord:
        """The auxiliary may follow the main verb, as in "dass er gegangen ist"."""
        return max(reversed(verbs), key=lambda verb: (verb.pos == "VERB", verb.form == "participle"))

    def format_infinitive(self, phrase: VerbPhrase) -> str:
        return f"{'sich ' * phrase.is_reflexive}{phrase.particle}{phrase.main_verb.lemma}"

    def format_word(self, word: TaggedWord) -> str:
        is_capitalized = word.written == "Sie" or (word.pos == "NOUN" and not word.form)
        return word.written if is_capitalized else super().format_word(word)


GRAMMAR = GermanGrammar()
