"""Conjugation of the German verbs in `verbs.txt`, with the principal parts in `strong.txt`."""

import re
from collections.abc import Iterator
from pathlib import Path

from recipe.grammar.lexicon import PERSON_NUMBER_PAIRS, MorphologicalAnalysis, VerbLexicon
from recipe.grammar.tree import to_word_set

MODALS = to_word_set("dürfen können mögen müssen sollen wollen")
_STRONG_AND_WEAK_ROOTS = to_word_set("hängen schaffen senden wenden schleifen")
_IRREGULAR_PARADIGMS = {
    ("sein", "present"): "bin bist ist sind seid sind",
    ("sein", "subjunctive"): "sei seist sei seien seiet seien",
    ("sein", "past-subjunctive"): "wäre wärst wäre wären wärt wären",
    ("haben", "present"): "habe hast hat haben habt haben",
    ("werden", "present"): "werde wirst wird werden werdet werden",
}
_VARIANTS = {  # recognized, but never generated
    "worden": MorphologicalAnalysis("werden", "participle"),
    "ward": MorphologicalAnalysis("werden", "past", "3", "Sing"),
    "wärest": MorphologicalAnalysis("sein", "past-subjunctive", "2", "Sing"),
    "wäret": MorphologicalAnalysis("sein", "past-subjunctive", "2", "Plur"),
    "wär": MorphologicalAnalysis("sein", "past-subjunctive", "3", "Sing"),
    "hab": MorphologicalAnalysis("haben", "present", "1", "Sing"),
    "bäckt": MorphologicalAnalysis("backen", "present", "3", "Sing"),
    "siehe": MorphologicalAnalysis("sehen", "imperative", "2", "Sing"),
}
_UMLAUTS = str.maketrans("aou", "äöü")
_WEAK_FORM_PATTERN = re.compile("(?:ge|zu)?(be|ent|er|ver|zer|über|unter)?(.*[aeiouäöü].+)")
_WEAK_ENDINGS = ("etest", "eten", "test", "ete", "ten", "est", "te", "st", "et", "en", "t", "e", "n")
_SIBILANTS = ("s", "ß", "z", "x")


def _read_table(filename: str) -> list[list[str]]:
    text = Path(__file__).with_name(filename).read_text(encoding="utf-8")
    return [line.split() for line in text.splitlines() if not line.startswith("#")]


_PRINCIPAL_PARTS = {infinitive: parts for infinitive, *parts in _read_table("strong.txt")}
# Strong roots come last, so that they override a weak homograph such as "er.schrecken*".
_ENTRIES = [*(entry for line in _read_table("verbs.txt") for entry in line), *_PRINCIPAL_PARTS]


def _split_entry(entry: str) -> tuple[str, str, str]:
    """Return the separable particle, inseparable prefix and root of an `entry` such as "an|er.kennen"."""
    particle, _, rest = entry.rpartition("|")
    prefix, _, root = rest.rpartition(".")
    return particle, prefix, root.removesuffix("*")


def _is_strong(entry: str) -> bool:
    return _split_entry(entry)[2] in _PRINCIPAL_PARTS and not entry.endswith("*")


MORPHEMES_BY_LEMMA = {"".join(_split_entry(entry)): _split_entry(entry) for entry in _ENTRIES}
STRONG_VERBS = frozenset("".join(_split_entry(entry)) for entry in _ENTRIES if _is_strong(entry))
SEPARABLE_VERBS = frozenset(lemma for lemma, (particle, _, _) in MORPHEMES_BY_LEMMA.items() if particle)
PARTICLES = frozenset(MORPHEMES_BY_LEMMA[lemma][0] for lemma in SEPARABLE_VERBS)
VOWEL_CHANGING_VERBS = frozenset(
    lemma
    for lemma in STRONG_VERBS
    if (root := MORPHEMES_BY_LEMMA[lemma][2]) not in (*MODALS, "sein", "haben", "wissen")
    and not _PRINCIPAL_PARTS[root][0].startswith(root[:-2])
)


def _get_stem(root: str) -> str:
    return root.removesuffix("n").removesuffix("e")


def _get_epenthetic_vowel(stem: str) -> str:
    """Return the "e" that `stem` needs before a consonant ending, as in "arbeitet" and "öffnet", or ""."""
    return "e" if re.search(r"([dt]|([^aeiouäöüylrmnh]|ch)[mn])$", stem) else ""


def _add_e_endings(base: str) -> list[str]:
    return [base.removesuffix("e") + ending for ending in ("e", "est", "e", "en", "et", "en")]


def _conjugate_present(root: str, third_person: str) -> list[str]:
    stem = _get_stem(root)
    plural = [root, stem + _get_epenthetic_vowel(stem) + "t", root]
    if root in MODALS or root == "wissen":
        return [
            third_person,
            third_person + ("t" if third_person.endswith(_SIBILANTS) else "st"),
            third_person,
            *plural,
        ]
    first_person = stem[:-2] + "le" if root.endswith("eln") else stem + "e"
    base = third_person if stem.endswith("t") and not third_person.endswith("et") else third_person[:-1]
    return [first_person, base + ("t" if base.endswith(_SIBILANTS) else "st"), third_person, *plural]


def _conjugate_past(base: str) -> list[str]:
    if base.endswith("e"):
        return _add_e_endings(base)
    second_person = base + ("est" if base.endswith((*_SIBILANTS, "d", "t")) else "st")
    return [base, second_person, base, base + "en", base + _get_epenthetic_vowel(base) + "t", base + "en"]


def _build_singular_imperatives(root: str, present: list[str]) -> list[str]:
    """Return the du-imperatives of `root`, given its `present` paradigm."""
    stem, third_person = _get_stem(root), present[2]
    if root in ("sein", "werden", "wissen"):
        return [stem if root == "sein" else stem + "e"]
    if "e" in stem and "i" in third_person and not third_person.startswith(stem):
        return [third_person if stem.endswith("t") else third_person[:-1]]
    return [present[0]] if _get_epenthetic_vowel(stem) or root.endswith(("eln", "ern", "igen")) else [stem, stem + "e"]


def _iter_root_forms(root: str, is_strong: bool) -> Iterator[tuple[str, str, str, str]]:
    """Yield each spelling of `root` with its form, person and number."""
    stem = _get_stem(root)
    weak = stem + _get_epenthetic_vowel(stem) + "t"
    third_person, past, participle, *irregular_subjunctive = (
        _PRINCIPAL_PARTS[root]
        if is_strong
        else (weak, weak + "e", weak if re.search("[aeiouäöüy].*ieren$", root) else "ge" + weak)
    )
    present = _conjugate_present(root, third_person)
    has_schwa_stem = root.endswith(("eln", "ern"))
    paradigms = {
        "present": present,
        "past": _conjugate_past(past),
        "subjunctive": [*present[:2], present[0], *present[3:]] if has_schwa_stem else _add_e_endings(stem),
        "past-subjunctive": _add_e_endings(
            irregular_subjunctive[0] if irregular_subjunctive else past.translate(_UMLAUTS) if is_strong else past
        ),
    }
    for form, paradigm in paradigms.items():
        spellings = _IRREGULAR_PARADIGMS[root, form].split() if (root, form) in _IRREGULAR_PARADIGMS else paradigm
        yield from (
            (spelling, form, *agreement) for spelling, agreement in zip(spellings, PERSON_NUMBER_PAIRS, strict=True)
        )
    yield root, "infinitive", "", ""
    yield participle, "participle", "", ""
    if root not in MODALS:
        yield from (
            (imperative, "imperative", "2", "Sing") for imperative in _build_singular_imperatives(root, present)
        )
        yield "seid" if root == "sein" else present[4], "imperative", "2", "Plur"
        yield from (("seien" if root == "sein" else root, "imperative", person, "Plur") for person in "31")


def conjugate(entry: str) -> Iterator[tuple[str, MorphologicalAnalysis]]:
    """Yield each one-word spelling of the `verbs.txt` `entry` with its analysis: "aufsteht", "aufzustehen"."""
    particle, prefix, root = _split_entry(entry)
    lemma = particle + prefix + root
    has_strong_root = _is_strong(entry)
    for is_strong in (True, False) if has_strong_root and root in _STRONG_AND_WEAK_ROOTS else (has_strong_root,):
        for spelling, form, person, number in _iter_root_forms(root, is_strong):
            if form == "participle" and prefix:
                spelling = spelling.removeprefix("ge")
            if not (particle and form == "imperative"):
                yield particle + prefix + spelling, MorphologicalAnalysis(lemma, form, person, number)
    if particle:
        yield f"{particle}zu{prefix}{root}", MorphologicalAnalysis(lemma, "infinitive")


def infer_analyses(spelling: str, lexicon: VerbLexicon) -> list[MorphologicalAnalysis]:
    """Analyze an unknown `spelling` as a particle plus a verb of `lexicon`, or else as a weak verb."""
    particles = sorted((particle for particle in PARTICLES if spelling.startswith(particle)), key=len, reverse=True)
    for particle in particles:
        rest = spelling.removeprefix(particle)
        if known := lexicon.analyses.get(rest) or lexicon.analyses.get(rest.removeprefix("zu")):
            entries = {
                f"{particle}|{'.'.join(MORPHEMES_BY_LEMMA[base.lemma][1:])}{'' if base.lemma in STRONG_VERBS else '*'}"
                for base in known
            }
            if analyses := _match_analyses(spelling, sorted(entries)):
                return analyses
    particle = particles[0] if particles else ""
    match = _WEAK_FORM_PATTERN.fullmatch(spelling.removeprefix(particle))
    if not match:
        return []
    stems = [match[2].removesuffix(ending) for ending in _WEAK_ENDINGS if match[2].endswith(ending)]
    roots = [stem + ("n" if re.search("[aeiouäöü][^aeiouäöü]+e[lr]$", stem) else "en") for stem in stems]
    return _match_analyses(spelling, [f"{particle}|{match[1] or ''}.{root}*" for root in roots])


def _match_analyses(spelling: str, entries: list[str]) -> list[MorphologicalAnalysis]:
    return [analysis for entry in entries for form, analysis in conjugate(entry) if form == spelling]


def build_lexicon(_data_directory: Path, lemma_counts: dict[str, float]) -> VerbLexicon:
    """Return the German verb lexicon, with frequencies from `lemma_counts`."""
    entries = dict.fromkeys(pair for entry in _ENTRIES for pair in conjugate(entry))
    lexicon = VerbLexicon(entries, {lemma: lemma_counts.get(lemma, 0) for lemma in MORPHEMES_BY_LEMMA})
    pre_reform_entries = [
        (re.sub("ss(?!e)", "ß", spelling), analysis) for spelling, analysis in entries if "ss" in spelling
    ]  # "muß"
    for spelling, analysis in (*_VARIANTS.items(), *(pair for pair in pre_reform_entries if pair not in entries)):
        lexicon.analyses[spelling].append(analysis)
    # Verb substitution uses `spellings`. A Konjunktiv spelled like the indicative would be mislabeled there.
    for analysis, spellings in list(lexicon.spellings.items()):
        is_syncretic = "subjunctive" in analysis.form and any(
            other.form in ("present", "past") and other[2:] == analysis[2:] for other in lexicon.analyses[spellings[0]]
        )
        if is_syncretic:
            del lexicon.spellings[analysis]
    return lexicon
