"""Spanish written accents, which change when endings and pronouns are added to a verb."""

import re
from collections.abc import Iterator

_ADD_ACCENT = str.maketrans("aeiou", "áéíóú")
REMOVE_ACCENT = str.maketrans("áéíóú", "aeiou")
_ACCENTED_VOWEL = re.compile("[áéíóú]")
_NUCLEUS = re.compile("[iuü]*[aeo][iu]?|[iuü]+")
_HIATUS = re.compile("[aeo]h?[íú]|[íú][aeo]")
_TONIC_MONOSYLLABLES = ("dé", "sé")
_REFLEXIVES = ("me", "te", "se", "nos", "os")
_OBJECT_PRONOUNS = ("lo", "la", "le", "los", "las", "les")
_ENCLITICS = [
    *((first, second) for first in _REFLEXIVES for second in _OBJECT_PRONOUNS),
    *(("se", second) for second in ("me", "te", "nos")),
    ("te", "me"),
    *((pronoun,) for pronoun in (*_REFLEXIVES, *_OBJECT_PRONOUNS)),
]


def add_accent(word: str, index: int) -> str:
    """Return `word` with an accent on the vowel at `index`."""
    return word[:index] + word[index].translate(_ADD_ACCENT) + word[index + 1 :]


def mark_stress(word: str) -> str:
    """Return `word` with an accent on its stressed vowel, whether or not the orthography has one there."""
    nuclei = list(_NUCLEUS.finditer(word))
    if not nuclei or _ACCENTED_VOWEL.search(word):
        return word
    nucleus = nuclei[-2 if len(nuclei) > 1 and word[-1] in "aeiouns" else -1]
    return add_accent(word, max(range(*nucleus.span()), key=lambda index: (word[index] in "aeo", index)))


def normalize_accents(word: str) -> str:
    """Invert `mark_stress`: keep the accent of `word` only if the orthography requires it."""
    if _HIATUS.search(word) or word in _TONIC_MONOSYLLABLES:
        return word
    unaccented = word.translate(REMOVE_ACCENT)
    return unaccented if mark_stress(unaccented) == word or len(_NUCLEUS.findall(unaccented)) == 1 else word


def split_enclitics(word: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each split of `word` into a verb, spelled as it is alone, and pronouns.

    "dámelo" gives "da", ("me", "lo").
    """
    if not word.endswith((*_REFLEXIVES, *_OBJECT_PRONOUNS)):
        return
    marked = mark_stress(word)
    for pronouns in _ENCLITICS:
        host = marked.removesuffix("".join(pronouns))
        if host == marked or not _ACCENTED_VOWEL.search(host) or (pronouns[0] == "os" and host.endswith("d")):
            continue
        if host.endswith("mo") and pronouns[0] in ("nos", "se"):
            host += "s"
        elif host[-1] in "áéí" and pronouns[0] == "os":
            host += "d"
        yield normalize_accents(host), pronouns
