"""Spanish verb conjugation. Forms are built with explicit stress, and `spelling` derives their written accents."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from recipe.grammar.es.spelling import REMOVE_ACCENT, add_accent, mark_stress, normalize_accents
from recipe.grammar.lexicon import PERSON_NUMBER_PAIRS, MorphologicalAnalysis, VerbLexicon
from recipe.grammar.spans import select_true_keys

_PRESENT_ENDINGS = {"a": "o as a ámos áis an", "e": "o es e émos éis en", "i": "o es e ímos ís en"}
_WEAK_PAST_ENDINGS = {"a": "é áste ó ámos ásteis áron", **dict.fromkeys("ei", "í íste ió ímos ísteis iéron")}
_STRONG_PAST_ENDINGS = "e íste o ímos ísteis iéron"
_IA_ENDINGS = "ía ías ía íamos íais ían"
_AGREEMENTS = {"o": ("Sing", "Masc"), "a": ("Sing", "Fem"), "os": ("Plur", "Masc"), "as": ("Plur", "Fem")}
_RESPELLINGS_BEFORE_E = {"gu": "gü", "c": "qu", "g": "gu", "z": "c"}
_RESPELLINGS_BEFORE_A = {"gu": "g", "qu": "c", "g": "j", "c": "z"}


class _IrregularStems(NamedTuple):
    """The irregular stems of a verb. A compound adds its prefix to each stem."""

    first_person: str = ""  # also the stem of the subjunctive
    past: str = ""
    future: str = ""
    imperative: str = ""
    participle: str = ""


_STEMS_BY_SUFFIX = {
    "tener": _IrregularStems("teng", "tuv", "tendr", "tén"),
    "venir": _IrregularStems("veng", "vin", "vendr", "vén"),
    "poner": _IrregularStems("pong", "pus", "pondr", "pón", "puést"),
    "hacer": _IrregularStems("hag", "hic", "har", "ház", "héch"),
    "facer": _IrregularStems("fag", "fic", "far", "fáz", "féch"),
    "endecir": _IrregularStems("endig", "endij"),
    "maldecir": _IrregularStems("maldig", "maldij"),
    "decir": _IrregularStems("dig", "dij", participle="dích"),
    "salir": _IrregularStems("salg", future="saldr", imperative="sál"),
    "valer": _IrregularStems("valg", future="valdr"),
    "traer": _IrregularStems("traig", "traj"),
    "caer": _IrregularStems("caig"),
    "oír": _IrregularStems("oig"),
    "ducir": _IrregularStems(past="duj"),
    "scribir": _IrregularStems(participle="scrít"),
    "brir": _IrregularStems(participle="biért"),
    "olver": _IrregularStems(participle="uélt"),
}
_STEMS_BY_LEMMA = {
    "decir": _IrregularStems("dig", "dij", "dir", "dí", "dích"),
    "poder": _IrregularStems(past="pud", future="podr"),
    "querer": _IrregularStems(past="quis", future="querr"),
    "saber": _IrregularStems("sep", "sup", "sabr"),
    "caber": _IrregularStems("quep", "cup", "cabr"),
    "haber": _IrregularStems("hay", "hub", "habr"),
    "andar": _IrregularStems(past="anduv"),
    "estar": _IrregularStems(past="estuv"),
    "morir": _IrregularStems(participle="muért"),
    "romper": _IrregularStems(participle="rót"),
    "freír": _IrregularStems(participle="frít"),
    "imprimir": _IrregularStems(participle="imprés"),
    "pudrir": _IrregularStems(participle="podríd"),
    "ver": _IrregularStems("ve", participle="víst"),
    "prever": _IrregularStems("preve", participle="prevíst"),
    "ser": _IrregularStems("se", imperative="sé"),
    "ir": _IrregularStems("vay", imperative="vé"),
}
_FUI = "fui fuiste fue fuimos fuisteis fueron"
_IRREGULAR_PARADIGMS = {
    "ser": {"present": "soy eres es somos sois son", "imperfect": "era eras era éramos erais eran", "past": _FUI},
    "ir": {"present": "voy vas va vamos vais van", "imperfect": "iba ibas iba íbamos ibais iban", "past": _FUI},
    "estar": {
        "present": "estoy estás está estamos estáis están",
        "subjunctive": "esté estés esté estemos estéis estén",
    },
    "dar": {
        "present": "doy das da damos dais dan",
        "subjunctive": "dé des dé demos deis den",
        "past": "di diste dio dimos disteis dieron",
    },
    "haber": {"present": "he has ha hemos habéis han"},
    "saber": {"present": "sé sabes sabe sabemos sabéis saben"},
    "ver": {"present": "veo ves ve vemos veis ven", "imperfect": "veía veías veía veíamos veíais veían"},
    "prever": {
        "present": "preveo prevés prevé prevemos prevéis prevén",
        "imperfect": "preveía preveías preveía preveíamos preveíais preveían",
    },
}
_VARIANTS = {
    "hay": MorphologicalAnalysis("haber", "present", "3", "Sing"),
    "vamos": MorphologicalAnalysis("ir", "imperative", "1", "Plur"),
    "freído": MorphologicalAnalysis("freír", "participle", "", "Sing", "Masc"),
    "imprimido": MorphologicalAnalysis("imprimir", "participle", "", "Sing", "Masc"),
}
_DEFECTIVE_FORMS = {
    "soler": ("future", "conditional", "imperative", "past"),
    "haber": ("imperative",),
    "poder": ("imperative",),
}


@cache
def _read_stem_changes() -> dict[str, str]:
    """Return the change in each verb's stem under stress, such as "e>ie", or "" for none."""
    changes: dict[str, str] = {}
    change = ""
    for line in Path(__file__).with_name("verbs.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            change = line.strip("[]").replace("none", "")
        elif not line.startswith("#"):
            changes |= dict.fromkeys(line.split(), change)
    return changes


def build_lexicon(_data_directory: Path, lemma_counts: dict[str, float]) -> VerbLexicon:
    """Return the Spanish verb lexicon, with frequencies from `lemma_counts`."""
    entries = [entry for lemma in _read_stem_changes() for entry in conjugate(lemma)]
    return VerbLexicon(
        [*entries, *_VARIANTS.items()], {lemma: lemma_counts.get(lemma, 0) for lemma in _read_stem_changes()}
    )


@cache
def _get_irregular_stems(lemma: str) -> _IrregularStems:
    if lemma in _STEMS_BY_LEMMA:
        return _STEMS_BY_LEMMA[lemma]
    for suffix, stems in _STEMS_BY_SUFFIX.items():
        if lemma.endswith(suffix):
            return _IrregularStems(*(stem and lemma.removesuffix(suffix) + stem for stem in stems))
    return _IrregularStems()


@cache
def get_irregularities(lemma: str, form: str) -> tuple[str, ...]:
    """Return the types of irregularity that school grammars attribute to `lemma` in the verb form `form`."""
    stems, change = _get_irregular_stems(lemma), _read_stem_changes().get(lemma, "")
    changes_vowel, adds_y = change[:1] in ("e", "o") or change in ("u>ue", "i>ie"), _has_y_insertion(lemma)
    raises_vowel = changes_vowel and lemma[-2] in "ií"
    has_irregular_paradigm = form in _IRREGULAR_PARADIGMS.get(lemma, ())
    if form in ("present", "subjunctive", "imperative"):
        has_irregular_first_person = bool(stems.first_person) or _has_z_insertion(lemma)
        irregularities = {
            "stem_change": changes_vowel,
            "first_person": has_irregular_first_person,
            "other": adds_y or lemma in _IRREGULAR_PARADIGMS,
        }
    elif form in ("past", "past-subjunctive", "gerund"):
        has_strong_past = form != "gerund" and (bool(stems.past) or "past" in _IRREGULAR_PARADIGMS.get(lemma, ()))
        irregularities = {
            "stem": has_strong_past,
            "stem_change": raises_vowel and not has_strong_past,
            "other": adds_y or lemma[-3:] in ("eer", "aer", "oír"),
        }
    elif form in ("future", "conditional"):
        irregularities = {"stem": bool(stems.future)}
    else:
        irregularities = {"stem": bool(stems.participle) if form == "participle" else has_irregular_paradigm}
    return tuple(select_true_keys(irregularities))


def _has_y_insertion(lemma: str) -> bool:
    return lemma == "oír" or (lemma.endswith("uir") and not lemma.endswith(("guir", "quir")))


def _has_z_insertion(lemma: str) -> bool:
    return lemma.endswith(("acer", "ecer", "nocer", "ucir")) and lemma != "mecer"


def _replace_last(stem: str, old: str, new: str) -> str:
    previous, _, after = stem.rpartition(old)
    return previous + new + after


def _attach_ending(stem: str, ending: str, theme_vowel: str = "") -> str:
    """Join `stem` and `ending`. With `theme_vowel`, respell the stem's final consonant for that conjugation."""
    has_front_vowel = ending[0] in "eéií"
    if theme_vowel and has_front_vowel == (theme_vowel == "a"):
        table = _RESPELLINGS_BEFORE_E if has_front_vowel else _RESPELLINGS_BEFORE_A
        stem = next((stem.removesuffix(old) + new for old, new in table.items() if stem.endswith(old)), stem)
    if ending[:2] in ("ie", "ié", "ió"):
        if stem.endswith(("i", "ñ", "ll")) or (stem.endswith("j") and not theme_vowel):
            ending = ending[1:]
        elif re.search("(^|[aeo]|(?<![gq])u)$", stem):
            ending = "y" + ending[1:]
    if stem + ending != (stem + ending).translate(REMOVE_ACCENT):
        return normalize_accents(stem + ending)
    return normalize_accents(mark_stress(stem + ending))


def _build_paradigms(lemma: str) -> dict[str, list[str]]:
    stem, theme_vowel, irregular_stems = lemma[:-2], lemma[-2].translate(REMOVE_ACCENT), _get_irregular_stems(lemma)
    old, _, new = _read_stem_changes().get(lemma, "").partition(">")
    stressed_stem = raised_stem = stem
    if old:
        stressed_stem = re.sub("^ue", "hue", _replace_last(stem, old, new))
        stressed_stem = re.sub("^ie", "ye", stressed_stem.replace("gue", "güe") if old == "o" else stressed_stem)
        if old in "eo" and (theme_vowel == "i" or lemma == "poder"):
            raised_stem = _replace_last(stem, old, "i" if old == "e" else "u")
    if lemma.endswith("eír"):
        stressed_stem = add_accent(stressed_stem, len(stressed_stem) - 1)
    if _has_y_insertion(lemma):
        stressed_stem += "y"
    first_person_stem = irregular_stems.first_person or (stem[:-1] + "zc" if _has_z_insertion(lemma) else "")

    def attach_endings(stems: list[str], endings: str, respelling_vowel: str = theme_vowel) -> list[str]:
        return [
            _attach_ending(part, ending, respelling_vowel) for part, ending in zip(stems, endings.split(), strict=True)
        ]

    present = attach_endings([stressed_stem] * 3 + [stem] * 2 + [stressed_stem], _PRESENT_ENDINGS[theme_vowel])
    subjunctive_endings = "e es e émos éis en" if theme_vowel == "a" else "a as a ámos áis an"
    unstressed_stem = (
        stressed_stem.translate(REMOVE_ACCENT)
        if _has_y_insertion(lemma)
        else raised_stem
        if theme_vowel == "i"
        else stem
    )
    subjunctive = attach_endings([stressed_stem] * 3 + [unstressed_stem] * 2 + [stressed_stem], subjunctive_endings)
    if first_person_stem:
        present[0], subjunctive = (
            _attach_ending(first_person_stem, "o"),
            attach_endings([first_person_stem] * 6, subjunctive_endings, ""),
        )
    past = attach_endings([stem, stem, raised_stem] * 2, _WEAK_PAST_ENDINGS[theme_vowel])
    if irregular_stems.past:
        past = attach_endings([irregular_stems.past] * 6, _STRONG_PAST_ENDINGS, "")
        past[2] = re.sub("co$", "zo", past[2])
    future = [irregular_stems.future or lemma.translate(REMOVE_ACCENT)] * 6
    tenses = {
        "present": present,
        "subjunctive": subjunctive,
        "past": past,
        "imperfect": attach_endings(
            [stem] * 6, "ába ábas ába ábamos ábais ában" if theme_vowel == "a" else _IA_ENDINGS
        ),
        "future": attach_endings(future, "é ás á émos éis án", ""),
        "conditional": attach_endings(future, _IA_ENDINGS, ""),
        "gerund": [_attach_ending(raised_stem, "ándo" if theme_vowel == "a" else "iéndo", theme_vowel)],
    }
    return tenses | {form: forms.split() for form, forms in _IRREGULAR_PARADIGMS.get(lemma, {}).items()}


def _iter_forms(lemma: str) -> Iterator[tuple[str, MorphologicalAnalysis]]:
    paradigms, irregular_stems = _build_paradigms(lemma), _get_irregular_stems(lemma)
    yield lemma, MorphologicalAnalysis(lemma, "infinitive")
    yield paradigms.pop("gerund")[0], MorphologicalAnalysis(lemma, "gerund")
    participle = irregular_stems.participle or lemma[:-2] + ("ád" if lemma.endswith("ar") else "íd")
    for ending, (number, gender) in _AGREEMENTS.items():
        if ending == "o" or lemma not in ("ser", "estar", "haber", "poder", "soler"):
            yield normalize_accents(participle + ending), MorphologicalAnalysis(lemma, "participle", "", number, gender)
    base = mark_stress(paradigms["past"][5]).removesuffix("ron")
    singular = normalize_accents(irregular_stems.imperative) if irregular_stems.imperative else paradigms["present"][2]
    imperatives = ["", singular, *paradigms["subjunctive"][2:4], lemma[:-1] + "d", paradigms["subjunctive"][5]]
    past_subjunctives = [
        ("past-subjunctive", [normalize_accents(base + suffix + ending) for ending in ("", "s", "", "mos", "is", "n")])
        for suffix in ("ra", "se")
    ]
    for form, spellings in (*paradigms.items(), *past_subjunctives, ("imperative", imperatives)):
        for spelling, (person, number) in zip(spellings, PERSON_NUMBER_PAIRS, strict=True):
            if spelling:
                yield spelling, MorphologicalAnalysis(lemma, form, person, number)


def conjugate(lemma: str) -> list[tuple[str, MorphologicalAnalysis]]:
    """Return each spelling of the verb `lemma` with its analysis."""
    return [entry for entry in _iter_forms(lemma) if entry[1].form not in _DEFECTIVE_FORMS.get(lemma, ())]
