"""Distinguishes a raised letter that refers to a note from one that ends an ordinal or an abbreviation."""

from gaptools.readers.cleaning.terms import compile_lazily

_LETTER_MARK = compile_lazily(r"[(\[]?[a-z](?:, ?[a-z])*+[)\]]?")
_NOTE_ANCHOR = compile_lazily(r"(?:[^\W\d_]{2}[,;:!?…»”’\"\]]*+|[^\W\d_]{3}\.[»”\"]?|\d{4}[.,]?)$")
# A Roman numeral, a unit, or the start of an abbreviation such as "Mme", "Sra", "Profa" or "no".
_SUFFIX_BASE = compile_lazily(r"\b(?:[IVXLC]++|x[ivx]++|[A-Z][a-z]{1,2}\.?|Prof\.?|[kcdm]m)$")
_LOOKBEHIND_LENGTH = 12


def is_letter_note_mark(raised: str, preceding: str) -> bool:
    """Return whether the superscript `raised`, directly after the text `preceding`, is a note mark such as "a"."""
    if not _LETTER_MARK.fullmatch(raised.strip()):
        return False
    preceding = preceding[-_LOOKBEHIND_LENGTH:]
    is_ordinal = raised.strip() == "e" and preceding[-1:].isdigit()
    return bool(_NOTE_ANCHOR.search(preceding)) and not (is_ordinal or _SUFFIX_BASE.search(preceding))
