"""French elisions ("l'") and pronouns after a hyphen ("dis-moi") are tokens, and so is an inclusive spelling."""

from gaptools.lang.tokenization import APOSTROPHE, HYPHEN, LETTER, TokenizationRules

_ELISION = rf"(?:[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu){APOSTROPHE}(?= ?{LETTER}|[«\"“_])"
_PRONOUN = "(?:je|tu|ils?|elles?|on|[nv]ous|[mt]oi|les?|la|lui|leur|y|en|ce|ci|la\u0300|là)"
# Every remaining part must be a pronoun: "donne-le-moi" is split, and "arc-en-ciel" is not.
_CLITICS = rf"(?:{HYPHEN}(?:t{HYPHEN}|[mtl]{APOSTROPHE})?{_PRONOUN}){{1,3}}(?!{HYPHEN}?{LETTER})"
_CHAINED_PRONOUN = rf"(?<={LETTER}{HYPHEN}){_PRONOUN}(?!{LETTER})"
# Compounds and loanwords that only look like a verb with a pronoun.
_COMPOUND = (
    rf"(?:(?<!(?<!-)vous )rendez{HYPHEN}vous(?! compte)|garde{HYPHEN}à{HYPHEN}vous|chez{HYPHEN}[mt]oi"
    rf"|(?:add|head|hands|full){HYPHEN}on)(?!{LETTER})"
)

# "arrivé·e·s", "allé(e)s", "acteur·rice", "étudiant.e.s", "né/e" and "parti-e-s".
# After a period, a slash or a hyphen, only endings that are no words count.
_GENDER_SUFFIX = "(?-i:[lnst]?e|t?rice|e?use|[fv]e|ère|esse|ale)s?"
_INCLUSIVE_WORD = (
    rf"{LETTER}++(?:[·•⋅]{_GENDER_SUFFIX}(?:[·•⋅]s)?|\.(?-i:e|t?rice|euse)(?:\.?s)?"
    rf"|(?<={LETTER}{{2}})(?:/{HYPHEN}?|{HYPHEN})(?-i:e|t?rice|euse)(?:(?:/|{HYPHEN})?s)?(?!{HYPHEN})"
    rf"|(?:\({HYPHEN}?(?:{_GENDER_SUFFIX}|[sx])\)){{1,2}}s?)(?!{LETTER})"
)

TOKENIZATION = TokenizationRules(
    (_ELISION, _INCLUSIVE_WORD, _COMPOUND, _CHAINED_PRONOUN, f"{HYPHEN}t{HYPHEN}"), (_CLITICS,)
)
