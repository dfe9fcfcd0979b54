"""Recognizing transliterated answers, such as "Strasse" for "Straße" and "Aepfel" for "Äpfel"."""

import unicodedata
from collections.abc import Mapping, Sequence

from gaptools.grading.terms import TERMS_BY_LANGUAGE
from gaptools.text.answer_matching import find_mistake

_ALL_TRANSLITERATIONS = {
    letter: substitute for terms in TERMS_BY_LANGUAGE.values() for letter, substitute in terms.transliterations.items()
}


def classify_error(answer: str, accepted_answers: Sequence[str], lang: str | None, any_case: bool) -> str | None:
    """Return the error in `answer`, or None if it is one of `accepted_answers`.

    This is the result of `find_mistake`, except that a transliteration in the language `lang` is "spelling", joined
    by "+" to any other error. With `any_case`, case is no error.
    """
    error = find_mistake(answer, accepted_answers, any_case=any_case)
    terms = TERMS_BY_LANGUAGE.get(lang or "")
    transliterations = terms.transliterations if terms else {} if lang else _ALL_TRANSLITERATIONS
    if error != "wrong" or not transliterations:
        return error
    answer = unicodedata.normalize("NFC", answer)
    # Only a substitute for a letter counts. The letter for its substitute, as in "daß" for "dass", is wrong.
    candidates = [
        candidate
        for candidate in (unicodedata.normalize("NFC", each) for each in accepted_answers)
        if not candidate.isascii()
        and all(answer.lower().count(letter) <= candidate.lower().count(letter) for letter in transliterations)
    ]
    # The second table leaves accented letters in place, for "Grosse", which also lacks the accent of "Größe".
    unaccented = {letter: text for letter, text in transliterations.items() if not unicodedata.decomposition(letter)}
    for table in (transliterations, unaccented) if candidates else ():
        transliterated = [_apply_transliterations(candidate, table) for candidate in candidates]
        other_error = find_mistake(_apply_transliterations(answer, table), transliterated, any_case=any_case)
        if other_error != "wrong":
            return f"{other_error}+spelling" if other_error else "spelling"
    return error


def _apply_transliterations(text: str, transliterations: Mapping[str, str]) -> str:
    convert_capital = str.upper if text.isupper() else str.capitalize
    return "".join(
        transliterations.get(letter) or convert_capital(transliterations.get(letter.lower(), "")) or letter
        for letter in text
    )
