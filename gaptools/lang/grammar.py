"""What prediction must know of a language's grammar to group verbs, write hints and accept alternatives."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

if TYPE_CHECKING:
    from gaptools.models.tagger import TaggedWord


class VerbPhrase(NamedTuple):
    """The parts of a gap that its hint must show.

    Attributes:
        words: The words in reading order, with `main_verb`, and without the auxiliaries, the reflexive pronoun and
            the particle.
        main_verb: The verb whose infinitive the hint shows.
        particle: The verb's particle in lower case, or "".
        is_reflexive: Whether the gap has a reflexive pronoun.
        has_fused_negation: Whether the gap has a word such as "didn't".
    """

    words: Sequence[TaggedWord]
    main_verb: TaggedWord
    particle: str
    is_reflexive: bool
    has_fused_negation: bool


class Grammar:
    """A language overrides these attributes and methods as it needs. Words are in lower case.

    Attributes:
        expressions: Comma-separated multiword expressions, which no gap may split.
        auxiliaries: Verbs that only mark a tense or a voice when another verb follows.
        tense_auxiliaries: Those of `auxiliaries` that a hint would reveal if they alone were gapped.
        contrasted_verbs: Verbs between which an exercise asks the learner to choose.
        choice_topics: Topics in which the learner chooses a word and does not inflect it.
        tense_phrases: The lemma and form of other verbs that mark a tense, as in "going to".
        tense_links: The words that link an auxiliary to the main verb.
        inline_links: The words that a hint attaches to the previous word without a slash.
        degree_words: The words that form a comparative or a superlative.
        positive_forms: The positive of each comparative that is a lemma of its own.
        reflexive_pronouns: The pronouns that are always reflexive.
        personal_pronouns: The pronouns that are reflexive beside a verb of a given person and number.
        infinitive_pattern: A pattern that every infinitive matches.
        has_verb_bracket: Whether the rest of a verb may stand at the end of the clause.
    """

    expressions = ""
    auxiliaries: frozenset[str] = frozenset()
    tense_auxiliaries: frozenset[str] = frozenset()
    contrasted_verbs: frozenset[str] = frozenset()
    choice_topics: frozenset[str] = frozenset()
    tense_phrases: frozenset[tuple[str, str]] = frozenset()
    tense_links: frozenset[str] = frozenset()
    inline_links: frozenset[str] = frozenset()
    degree_words: frozenset[str] = frozenset()
    positive_forms: ClassVar[Mapping[str, str]] = {}
    reflexive_pronouns: frozenset[str] = frozenset()
    personal_pronouns: ClassVar[Mapping[str, frozenset[str]]] = {}
    infinitive_pattern = ".+"
    has_verb_bracket = False

    def split_clitics(self, word: TaggedWord) -> list[TaggedWord]:
        """Return `word`, followed by the pronouns that are written as part of it."""
        return [word]

    def is_function_phrase(self, words: Sequence[str]) -> bool:
        """Return whether `words` contain a verb and yet have no form to inflect."""
        return False

    def is_tense_auxiliary(self, verb: TaggedWord, following: TaggedWord) -> bool:
        """Return whether `verb`, before the word `following`, only marks the tense of a later verb."""
        return verb.lemma in self.auxiliaries or (verb.lemma, verb.form) in self.tense_phrases

    def is_reflexive_pronoun(self, word: TaggedWord, following: TaggedWord) -> bool:
        """Return whether `word`, before the word `following`, is reflexive whatever the verb's person."""
        return word.lower in self.reflexive_pronouns

    def is_untagged_particle(self, word: TaggedWord) -> bool:
        """Return whether `word`, which follows the main verb and ends a gap, is a particle whatever its tag."""
        return False

    def find_main_verb(self, verbs: Sequence[TaggedWord]) -> TaggedWord:
        """Return the one of a gap's `verbs` that carries the meaning."""
        return verbs[-1]

    def format_infinitive(self, phrase: VerbPhrase) -> str:
        """Return the main verb of `phrase` as a dictionary lists it."""
        return f"{phrase.main_verb.lemma} {phrase.particle}".rstrip()

    def format_word(self, word: TaggedWord) -> str:
        """Return the form in which a verb's hint shows another `word` of the gap."""
        if word.form and word.lemma:
            return word.lemma
        return word.written if word.pos == "PROPN" else word.lower

    def format_verb_hint(self, phrase: VerbPhrase) -> str:
        """Return the hint for `phrase`."""
        infinitive = self.format_infinitive(phrase)
        return self.join_hint(
            [infinitive if word is phrase.main_verb else self.format_word(word) for word in phrase.words]
        )

    def join_hint(self, parts: Sequence[str]) -> str:
        """Join `parts` with slashes, except around one of `inline_links`."""
        hint = " / ".join(parts)
        for link in sorted(self.inline_links):
            hint = hint.replace(f" / {link} /", f" {link} /")
        return hint

    def list_equivalent_forms(self, word: TaggedWord) -> list[str]:
        """Return the other inflected forms that mean the same as `word`."""
        return []

    def list_contractions(self, words: Sequence[TaggedWord]) -> list[tuple[str, str]]:
        """Return each part of `words` that has a contracted or a full form, with that form."""
        return []


GRAMMAR = Grammar()
