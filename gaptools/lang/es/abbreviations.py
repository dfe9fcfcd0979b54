"""Spanish words that decide whether a period ends a sentence."""

from gaptools.lang import split_words
from gaptools.lang.abbreviations import AbbreviationRules

ABBREVIATIONS = AbbreviationRules(
    leading=split_words(
        "sr sra srta sres sras dr dra dña Lic Ing Arq Profa Sto Sta Excmo Excma Ilmo Gral Avda Av EE p.ej"
    ),
    numbering=split_words(
        "pág págs núm cap párr ca aprox tfno ene feb Mar abr jun jul ago sept oct nov dic lun mié jue vie sáb dom"
    ),
    ambiguous=split_words("ud uds vd vds UU Cía ej dpto a d"),
    openers=split_words(
        "Yo Tú Él Ella Nosotros Ellos Ellas El La Los Las Un Una Este Esta Esto Eso Mi Su Sus Pero Y Luego Si "
        "Cuando En Por Para Con No Se Me Lo Le Es Hay Qué Quién Cómo Dónde"
    ),
)
