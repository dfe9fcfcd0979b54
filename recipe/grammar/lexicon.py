"""The verb lexicon, which maps spellings to morphological analyses and back."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from recipe.corpora.schema import Word

PERSON_NUMBER_PAIRS = [(person, number) for number in ("Sing", "Plur") for person in "123"]


class MorphologicalAnalysis(NamedTuple):
    """One analysis of a verb spelling, with values from `schema.TAGS`. A feature that does not apply is empty."""

    lemma: str
    form: str
    person: str = ""
    number: str = ""
    gender: str = ""

    def apply_to(self, word: Word) -> None:
        """Copy this analysis to `word`, and tag it as a verb unless it is an auxiliary."""
        word.lemma, word.form, word.person, word.number, word.gender = self
        if word.pos != "AUX":
            word.pos = "VERB"


def relabel_as_verb(word: Word, analysis: MorphologicalAnalysis) -> None:
    """Apply `analysis` to `word`, and clear the tags that verbs do not have."""
    analysis.apply_to(word)
    word.case = word.kind = word.degree = ""


class VerbLexicon:
    """An index over (spelling, analysis) `entries`. `frequencies` has each lemma's frequency, on any scale."""

    def __init__(self, entries: Iterable[tuple[str, MorphologicalAnalysis]], frequencies: dict[str, float]) -> None:
        self.frequencies = frequencies
        self.analyses: dict[str, list[MorphologicalAnalysis]] = defaultdict(list)
        self.spellings: dict[MorphologicalAnalysis, list[str]] = defaultdict(list)
        for spelling, analysis in entries:
            self.analyses[spelling].append(analysis)
            self.spellings[analysis].append(spelling)

    def get_forms(self, word: Word) -> set[str]:
        """Return the verb forms that the spelling of `word` can have."""
        return {analysis.form for analysis in self.analyses.get(word.lower, ())}

    def constrain_labels(self, word: Word, preferred_form: str | None = None) -> None:
        """Relabel `word` with the analysis that best matches `preferred_form`, then its own labels, if it has any."""
        analyses, form = self.analyses.get(word.lower, ()), preferred_form or word.form
        max_frequency = max((self.frequencies.get(analysis.lemma, 0) for analysis in analyses), default=0)

        def rank_analysis(analysis: MorphologicalAnalysis) -> tuple[bool, bool, int, float]:
            frequency = self.frequencies.get(analysis.lemma, 0)
            return (
                analysis.form == form,
                # The teacher is biased to regular lemmas: "aillent" is far more often aller than ailler.
                analysis.lemma == word.lemma and 50 * frequency > max_frequency,
                (analysis.person == word.person) + (analysis.number == word.number) + (analysis.gender == word.gender),
                frequency,
            )

        if analyses:
            max(analyses, key=rank_analysis).apply_to(word)
