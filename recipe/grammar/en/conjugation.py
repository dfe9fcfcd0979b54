"""English verb conjugation, from pyrealb's tables."""

from collections.abc import Iterator
from pathlib import Path

import pyrealb

from recipe.grammar.lexicon import MorphologicalAnalysis, VerbLexicon
from recipe.grammar.tree import to_word_set

_EXCLUDED_LEMMAS = to_word_set(
    "be can cannot may must ought shall will "  # defective or suppletive
    "born felt fell bound "  # homographs of more frequent forms of other verbs
    "baa cleave dye embargo hew instal lasso rendezvous rosin shrive stymie torpedo veto"  # incorrect in pyrealb
)
_ADDITIONAL_REGULAR_VERBS = "text email download upload surf google tweet appall distill instill plummet dwell"
# Lemma, past and participle, for verbs whose entry in pyrealb's tables is incomplete or incorrect.
_PRINCIPAL_PARTS = """
    awake awoke awoken, bear bore born/borne, bless blessed blessed, brake braked braked,
    burn burned/burnt burned/burnt, crow crowed crowed, dream dreamed/dreamt dreamed/dreamt,
    dwell dwelt/dwelled dwelt/dwelled, fit fitted/fit fitted/fit, get got got/gotten,
    hang hung/hanged hung/hanged, lean leaned/leant leaned/leant,
    learn learned/learnt learned/learnt, lie lay/lied lain/lied, light lit lit, prove proved proved/proven,
    sew sewed sewn/sewed, ski skied skied, smell smelled/smelt smelled/smelt, sow sowed sown/sowed,
    spell spelled/spelt spelled/spelt, spill spilled/spilt spilled/spilt, spoil spoiled/spoilt spoiled/spoilt
"""
_ANALYSES_OF_BE = {
    "am": MorphologicalAnalysis("be", "present", "1", "Sing"),
    "is": MorphologicalAnalysis("be", "present", "3", "Sing"),
    "are": MorphologicalAnalysis("be", "present"),
    "was": MorphologicalAnalysis("be", "past", "", "Sing"),
    "were": MorphologicalAnalysis("be", "past"),
    "been": MorphologicalAnalysis("be", "participle"),
    "being": MorphologicalAnalysis("be", "gerund"),
}
_BARE_FORMS = ("infinitive", "imperative", "subjunctive")


def build_lexicon(_data_directory: Path, lemma_counts: dict[str, float]) -> VerbLexicon:
    """Return the English verb lexicon, with `lemma_counts` as its lemma frequencies."""
    entries = [*_ANALYSES_OF_BE.items(), *(("be", MorphologicalAnalysis("be", form)) for form in _BARE_FORMS)]
    overrides = {lemma: principal_parts for lemma, *principal_parts in map(str.split, _PRINCIPAL_PARTS.split(","))}
    for lemma, third_person, gerund, *principal_parts in _iter_principal_parts():
        entries += [(lemma, MorphologicalAnalysis(lemma, form)) for form in (*_BARE_FORMS, "present")]
        entries += [
            (third_person, MorphologicalAnalysis(lemma, "present", "3", "Sing")),
            (gerund, MorphologicalAnalysis(lemma, "gerund")),
        ]
        for form, spellings in zip(("past", "participle"), overrides.get(lemma, principal_parts), strict=True):
            entries += [(spelling, MorphologicalAnalysis(lemma, form)) for spelling in spellings.split("/")]
        if gerund == f"{lemma}ling" and _has_unstressed_final_syllable(lemma):
            entries += [(f"{lemma}ed", MorphologicalAnalysis(lemma, form)) for form in ("past", "participle")]
            entries.append((f"{lemma}ing", MorphologicalAnalysis(lemma, "gerund")))
    return VerbLexicon(entries, lemma_counts)


def _has_unstressed_final_syllable(lemma: str) -> bool:
    """Return whether American spelling keeps the final l of `lemma` single: "traveled", but "compelled"."""
    return len(lemma) > 3 and lemma.endswith(("el", "al")) and not lemma.endswith(("pel", "bel", "xcel", "ppal"))


def _iter_principal_parts() -> Iterator[list[str]]:
    """Yield the lemma, third person, gerund, past and participle of each verb."""
    tables = pyrealb.getRules("en")["conjugation"]
    verbs = {lemma: entry["V"]["tab"] for lemma, entry in pyrealb.getLexicon("en").items() if "V" in entry}
    verbs |= {lemma: verbs["like" if lemma.endswith("e") else "walk"] for lemma in _ADDITIONAL_REGULAR_VERBS.split()}
    for lemma, table_name in verbs.items():
        table = tables[table_name]["t"]
        if lemma.isalpha() and lemma.islower() and lemma not in _EXCLUDED_LEMMAS and isinstance(table.get("p"), list):
            stem = lemma.removesuffix(tables[table_name]["ending"])
            endings = [table["p"][2], table.get("pr"), table.get("ps"), table.get("pp")]
            if all(isinstance(ending, str) for ending in endings):
                yield [lemma, *(f"{stem}{ending}" for ending in endings)]
