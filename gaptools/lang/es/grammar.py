"""Spanish verb groups, hints and equivalent forms."""

import re
from typing import TYPE_CHECKING, ClassVar

from gaptools.lang import split_words
from gaptools.lang.grammar import Grammar, VerbPhrase

if TYPE_CHECKING:
    from gaptools.models.tagger import TaggedWord

_OBJECT_PRONOUN = re.compile("l[aeo]s?")
_ENCLITICS = re.compile(r"(?<=\w{2})(se|me|te|nos|os)?(l[aeo]s?)?$")
_PAST_SUBJUNCTIVE = re.compile("(.+[aeáé])(?:(ra)|se)(|s|mos|is|n)")
# With these verbs the learner must supply the pronoun, so the hint names the person in other words.
_GUSTAR_VERBS = split_words("gustar encantar doler interesar molestar apetecer importar fascinar")
_STRESSED_PRONOUNS = {
    "me": "a mí",
    "te": "a ti",
    "le": "a él o ella",
    "nos": "a nosotros",
    "os": "a vosotros",
    "les": "a ellos o ellas",
}


class SpanishGrammar(Grammar):
    expressions = "es decir, o sea, mucho gusto, sin embargo, tal vez, a lo mejor"
    auxiliaries = split_words("haber estar ser")
    contrasted_verbs = split_words("ser estar")
    tense_phrases = frozenset((("ir", "present"), ("ir", "imperfect")))
    tense_links = split_words("a de en")
    inline_links = split_words("de que")
    positive_forms: ClassVar = {"mejor": "bueno", "peor": "malo"}
    reflexive_pronouns = split_words("se")
    personal_pronouns: ClassVar = {
        "1Sing": split_words("me"),
        "2Sing": split_words("te"),
        "1Plur": split_words("nos"),
        "2Plur": split_words("os"),
    }
    infinitive_pattern = "[a-zñü]*[aeií]r"

    def split_clitics(self, word: TaggedWord) -> list[TaggedWord]:
        match = _ENCLITICS.search(word.lower) if word.form and word.fused == "pronoun" else None
        if not match:
            return [word]
        indirect, direct = match.groups()
        # The "me" of "cómelo" belongs to "comer".
        if (
            direct
            and indirect
            and word.lower[: match.end(1)].count(indirect[0]) <= (word.lemma or "").count(indirect[0])
        ):
            indirect = indirect if indirect.endswith("os") else None
        pronoun = word._replace(lemma=None, pos="PRON", form="", kind="Prs", fused="", relation="obj")
        return [word, *(pronoun._replace(written=text, lower=text) for text in (indirect, direct) if text)]

    def is_reflexive_pronoun(self, word: TaggedWord, following: TaggedWord) -> bool:
        """The "se" of "se lo dije" stands for "le"."""
        is_indirect_object = _OBJECT_PRONOUN.fullmatch(following.lower) and word.kind == "Prs"
        return super().is_reflexive_pronoun(word, following) and not is_indirect_object

    def format_infinitive(self, phrase: VerbPhrase) -> str:
        return f"{phrase.main_verb.lemma}{'se' * phrase.is_reflexive} {phrase.particle}".rstrip()

    def format_verb_hint(self, phrase: VerbPhrase) -> str:
        if phrase.main_verb.lemma in _GUSTAR_VERBS:
            words = [
                word._replace(lower=_STRESSED_PRONOUNS[word.lower]) if word.lower in _STRESSED_PRONOUNS else word
                for word in phrase.words
            ]
            phrase = phrase._replace(words=words)
        return super().format_verb_hint(phrase)

    def list_equivalent_forms(self, word: TaggedWord) -> list[str]:
        """The past subjunctive has two forms, such as "cantara" and "cantase"."""
        match = _PAST_SUBJUNCTIVE.fullmatch(word.written) if word.form == "past-subjunctive" else None
        return [match[1] + ("se" if match[2] else "ra") + match[3]] if match else []


GRAMMAR = SpanishGrammar()
