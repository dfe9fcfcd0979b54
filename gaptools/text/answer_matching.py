"""Compares a typed answer with the key, by rules that gf-grade and the HTML worksheet share."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, TypedDict

from gaptools.lang import get_language
from gaptools.lang.tokenization import APOSTROPHE_VARIANTS
from gaptools.records import Gap

Mistake = Literal["case", "accent", "accent+case", "wrong", "missing"]


class Comparison(TypedDict):
    form: Literal["NFD"]
    rewrites: list[tuple[str, str]]
    accents: str


_APOSTROPHES = f"[{APOSTROPHE_VARIANTS}′‛＇]"  # a typed answer may use three more than the tokenizer recognizes
_SPACES = r"[\t-\r \u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+"

COMPARISON: Comparison = {
    "form": "NFD",
    "rewrites": [
        (r"[\u0000-\u0008\u00ad\u200b-\u200f\u2060\ufeff]", ""),
        (_SPACES, " "),
        ("^ | $", ""),
        (_APOSTROPHES, "'"),
        (" ?' ?", "'"),
        (" ?[-‐‑–] ?", "-"),
        ("œ", "oe"),
        ("Œ|OE", "Oe"),
    ],
    "accents": r"[\u0300-\u036f]",
}
"""The rules as JSON data, with patterns that mean the same to Python and to JavaScript.

Normalise both answers to `form`, then replace every match of each of the `rewrites` in turn: what is left must be
equal. If it is equal only in lower case, or only with `accents` removed, that is the kind of mistake.
"""

_REWRITES = [(re.compile(pattern), replacement) for pattern, replacement in COMPARISON["rewrites"]]
_ACCENTS = re.compile(COMPARISON["accents"])


@lru_cache(maxsize=2**14)
def normalize_answer(answer: str) -> str:
    """Return `answer` without the differences that never affect a mark, such as the style of an apostrophe."""
    answer = unicodedata.normalize(COMPARISON["form"], answer)
    for pattern, replacement in _REWRITES:
        answer = pattern.sub(replacement, answer)
    return answer


def find_mistake(typed: str, accepted: Iterable[str], *, any_case: bool = False) -> Mistake | None:
    """Return the least serious mistake between `typed` and an `accepted` answer, or None if it equals one.

    With `any_case`, capitalization is no mistake.
    """
    typed = normalize_answer(typed)
    if not typed:
        return "missing"
    keys = [normalize_answer(answer) for answer in accepted]
    if any_case:
        typed, keys = typed.lower(), [key.lower() for key in keys]
    if typed in keys:
        return None
    if typed.lower() in [key.lower() for key in keys]:
        return "case"
    bare, bare_keys = _ACCENTS.sub("", typed), [_ACCENTS.sub("", key) for key in keys]
    if bare in bare_keys:
        return "accent"
    return "accent+case" if bare.lower() in [key.lower() for key in bare_keys] else "wrong"


def list_accepted_answers(gap: Gap, lang: str | None) -> list[str]:
    """Return every spelling of `gap` in `lang` for a host that compares exactly, such as both apostrophes.

    The gap's own answer comes first. All spellings are in NFC, with plain spaces.
    """
    spellings = []
    for answer in [gap["answer"], *gap.get("alternatives", ())]:
        written = re.sub(_SPACES, " ", unicodedata.normalize("NFC", answer)).strip()
        straight = re.sub(_APOSTROPHES, "'", written)
        for spelling in (written, straight, straight.replace("'", "’")):
            spellings += [spelling, _expand_ligatures(spelling), get_language(lang).spelling.add_ligatures(spelling)]
    return [spelling for spelling in dict.fromkeys(spellings) if spelling]


def _expand_ligatures(spelling: str) -> str:
    return spelling.replace("œ", "oe").replace("Œ", "OE" if spelling.isupper() else "Oe")
