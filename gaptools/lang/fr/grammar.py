"""French verb groups and hints."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from gaptools.lang import split_words
from gaptools.lang.grammar import Grammar, VerbPhrase

if TYPE_CHECKING:
    from gaptools.models.tagger import TaggedWord

_NEGATIONS = split_words("pas plus jamais rien guère point")
_OBJECT_PRONOUNS = split_words("me te nous vous le la l' les lui leur y en")
_ELIDING_PRONOUNS = split_words("se me te le la l'")
_FULL_FORMS = {"j'": "je", "m'": "me", "t'": "te", "n'": "ne", "qu'": "que", "d'": "de", "c'": "ce"}
# The h is mute in "s'habiller" and "l'héberger", and aspirated in "se hâter".
_VOWEL_SOUND = re.compile("[aàâeéèêiîoôœuy]|h(?:abi|allu|armo|é[bmrs](?!iss)|ono|orr|osp|um[ei](?!r)|y)")


class FrenchGrammar(Grammar):
    expressions = (
        "qu'est-ce que, qu'est-ce qu', qu'est-ce qui, est-ce que, est-ce qu', n'est-ce pas, c'est-à-dire, s'il te "
        "plaît, s'il vous plaît, s'il te plait, s'il vous plait, du coup, du tout, au revoir"
    )
    auxiliaries = tense_auxiliaries = contrasted_verbs = split_words("avoir être")
    tense_phrases = frozenset((("aller", "present"), ("venir", "present")))
    tense_links = split_words("de d' en")
    inline_links = split_words("de que")
    positive_forms: ClassVar = {"meilleur": "bon", "pire": "mauvais"}
    reflexive_pronouns = split_words("se s'")
    personal_pronouns: ClassVar = {
        "1Sing": split_words("me m'"),
        "2Sing": split_words("te t' toi"),
        "1Plur": split_words("nous"),
        "2Plur": split_words("vous"),
    }
    infinitive_pattern = ".*(?:[eiï]r|re)"

    def is_function_phrase(self, words: Sequence[str]) -> bool:
        """Recognize the question word "est-ce que"."""
        return list(words[-3:-1]) == ["est", "ce"] and words[-1].startswith("qu")

    def format_word(self, word: TaggedWord) -> str:
        text = super().format_word(word)
        return _FULL_FORMS.get(text, text)

    def format_verb_hint(self, phrase: VerbPhrase) -> str:
        """Attach the negation and the object pronouns to the infinitive, as in "ne pas s'en aller"."""
        words = [word for word in phrase.words if word is not phrase.main_verb]
        texts = list(map(self.format_word, words))
        is_negated = "ne" in texts and not _NEGATIONS.isdisjoint(texts)
        separate_parts, negation, objects = [], [], ["se"] * phrase.is_reflexive
        for word, text in zip(words, texts, strict=True):
            is_subject = word.relation.startswith("nsubj") and text in ("nous", "vous")
            if is_negated and (text == "ne" or text in _NEGATIONS):
                negation.append(text)
            elif text in _OBJECT_PRONOUNS and word.pos == "PRON" and not is_subject:
                objects.append(text)
            else:
                separate_parts.append(text)
        infinitive = phrase.main_verb.lemma or ""
        for text in reversed([*negation, *objects]):
            if text in _ELIDING_PRONOUNS and _VOWEL_SOUND.match(infinitive):
                infinitive = f"{text[0]}'{infinitive}"
            elif text == "l'":  # before a consonant it would have to become "le" or "la", and the gender is unknown
                separate_parts.append(text)
            else:
                infinitive = f"{text} {infinitive}"
        return self.join_hint([*separate_parts, infinitive])


GRAMMAR = FrenchGrammar()
