"""French spelling variants, most of them from the rectifications of 1990."""

import re
from functools import lru_cache
from typing import ClassVar

from gaptools.lang import split_words
from gaptools.lang.spelling import SpellingRules, StemVariant, build_stem_variants

_FUTURE = "er(?:a|ai|as|ons|ez|ont|ais|ait|ions|iez|aient)"
_MUTE = f"e|es|ent|{_FUTURE}"
_FIRST_GROUP = f"{_MUTE}|er|ée?s?|ons|ez|ions|iez|a|ai|as|ais|ait|aient|ant|èrent|âmes|âtes|ât"
_AFTER_R = "e|a|ai|as|ons|ez|ont|ais|ait|ions|iez|aient"
_COMMON_AYER = ("payer", "essayer", "réessayer", "balayer", "effrayer", "bégayer", "égayer", "déblayer")
# These verbs in -eler and -eter have always had one spelling, and keep it.
_ONE_SPELLING = re.compile(
    "(?:r|entr')?appeler|interpeler|.*jeter|(?:dé|re)?celer|(?:dé|re|con|décon|sur)?geler|(?:re)?modeler|r?acheter"
    "|(?:cis|démant|écart|encast|mart|p)eler|(?:bégu|cors|croch|fil|fur|hal)eter"
)


class FrenchSpelling(SpellingRules):
    stem_pairs = (
        # The rectifications of 1990 drop the circumflex on i and u, except where it tells two words apart.
        (
            f"|r(?:{_AFTER_R})",
            "connaît/connait reconnaît/reconnait méconnaît/méconnait paraît/parait apparaît/apparait "
            "disparaît/disparait reparaît/reparait réapparaît/réapparait comparaît/comparait transparaît/transparait "
            "naît/nait renaît/renait accroît/accroit décroît/décroit",
        ),
        (_AFTER_R, "croîtr/croitr"),
        (
            _FIRST_GROUP,
            "brûl/brul coût/cout goût/gout dégoût/dégout dîn/din traîn/train entraîn/entrain enchaîn/enchain "
            "déchaîn/déchain abîm/abim maîtris/maitris emboît/emboit envoût/envout",
        ),
        (
            "r|e?s?|t|ss(?:e|es|ent|ons|ez|ais|ait|aient|ant)|r(?:a|ai|as|ons|ez|ont|ais|ait)",
            "rafraîchi/rafraichi mûri/muri",
        ),
        (
            "s?",
            "goût/gout dégoût/dégout coût/cout ragoût/ragout boîte/boite chaîne/chaine île/ile presqu'île/presqu'ile "
            "maître/maitre maîtresse/maitresse traître/traitre fraîche/fraiche fraîcheur/fraicheur huître/huitre "
            "aîné/ainé aînée/ainée flûte/flute croûte/croute voûte/voute bûche/buche piqûre/piqure brûlure/brulure "
            "brûlante/brulante coûteuse/couteuse mûre/mure sûre/sure sûreté/sureté dîner/diner goûter/gouter "
            "entraînement/entrainement entraîneur/entraineur événement/évènement crémerie/crèmerie "
            "sécheresse/sècheresse réglementaire/règlementaire céleri/cèleri aiguë/aigüe ambiguë/ambigüe "
            "ambiguïté/ambigüité oignon/ognon nénuphar/nénufar week-end/weekend pique-nique/piquenique "
            "clé/clef cuillère/cuiller paiement/payement",
        ),
        ("", "plaît/plait déplaît/déplait complaît/complait août/aout sûrement/surement coûteux/couteux"),
        # Asseoir has two conjugations.
        ("", "asseoir/assoir rasseoir/rassoir assieds/assois assied/assoit"),
        ("e|es|ent", "assey/assoi"),
        ("ons|ez|ions|iez|ais|ait|aient|ant", "assey/assoy"),
        (_AFTER_R.removeprefix("e|"), "assiér/assoir"),
    )
    lemma_patterns: ClassVar = {
        "parait": "para[iî]tre",
        "comparait": "compara[iî]tre",
        **dict.fromkeys(("boite", "boites"), "bo[iî]te"),
        **dict.fromkeys(("mure", "mures"), "mûre?"),
        **dict.fromkeys(("sure", "sures"), "sûr"),
    }
    inflection_suffixes = split_words("s x e es t ent er ez ons ait ais ant")
    stem_alternations = (("al", "aux"), ("ail", "aux"), ("eux", "euse"), ("if", "ive"), ("eau", "elle"))

    def add_ligatures(self, text: str) -> str:
        """Write œ in "soeur" and "oeil", but not in "moelle" or "coexister"."""
        return re.sub("O[eE](?=[uU]|il|IL)", "Œ", re.sub("oe(?=u|il)", "œ", text))

    def get_lemma_variants(self, lemma: str) -> list[StemVariant]:
        infinitives = (lemma,) if lemma.endswith("er") else _COMMON_AYER
        return [variant for infinitive in infinitives for variant in _get_verb_variants(infinitive)]


@lru_cache(maxsize=2**12)
def _get_verb_variants(infinitive: str) -> list[StemVariant]:
    if infinitive.endswith("ayer") and infinitive != "bayer":  # paie, paye
        return build_stem_variants(infinitive[:-3] + "i", infinitive[:-2], _MUTE)
    if infinitive.endswith(("eler", "eter")) and not _ONE_SPELLING.fullmatch(infinitive):  # ruisselle, ruissèle
        return build_stem_variants(infinitive[:-2] + infinitive[-3], f"{infinitive[:-4]}è{infinitive[-3]}", _MUTE)
    if match := re.fullmatch("(.*)é([bcçdfghjlmnprstvz]+|[gq]u)er", infinitive):  # céderai, cèderai
        return build_stem_variants(infinitive[:-2], f"{match[1]}è{match[2]}", _FUTURE)
    return []


SPELLING = FrenchSpelling()
