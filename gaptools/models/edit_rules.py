"""Represents a lemma as an edit of its word form, so that a small set of rules covers unseen words."""

from collections.abc import Sequence
from os.path import commonprefix
from typing import NamedTuple


class LemmaRule(NamedTuple):
    """Delete `infix`, such as "ge" in "aufgemacht", then replace the suffix `ending` with `lemma_ending`."""

    infix: str
    ending: str
    lemma_ending: str

    def apply(self, word: str) -> str | None:
        """Return the lemma of the lowercase `word`, or None if the rule does not match it."""
        stem = word.replace(self.infix, "", 1)
        if self.infix not in word or not stem.endswith(self.ending):
            return None
        return stem.removesuffix(self.ending) + self.lemma_ending

    @classmethod
    def from_lemma(cls, word: str, lemma: str, infixes: Sequence[str] = ()) -> LemmaRule:
        """Return the shortest rule that turns the lowercase `word` into `lemma`. It may delete one of `infixes`."""
        rules = []
        for infix in ("", *(infix for infix in infixes if infix in word)):
            stem = word.replace(infix, "", 1)
            prefix_length = len(commonprefix([stem, lemma]))  # noqa: RUF071 (strings, not paths)
            rules.append(cls(infix, stem[prefix_length:], lemma[prefix_length:]))
        return min(rules, key=lambda rule: len(rule.ending))
