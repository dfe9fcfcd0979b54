"""Recognizes the lines of a worksheet that are not its text: headings, instructions, item labels and form fields."""

import re

from gaptools.readers.cleaning.terms import TERMS, compile_lazily

ITEM_LABEL = compile_lazily(
    r"\(?(?P<ordinal>\d{1,3}|[a-zA-Z])(?:\s?\)\s*|°?\s?[./°–-]\)?(?:\s+|(?<=\d\.)(?=[A-ZÀ-Ý\[(])))|[-•*▪◦·]\s+"
)
EXERCISE_HEADING = compile_lazily(
    rf"{TERMS.exercise_headings}\s*(?:n[°o]\s*)?(?P<number>\d+[a-z]?|(?-i:[IVX]+|[A-H]))\b[\s.:)–—-]*", re.IGNORECASE
)

_MAX_INSTRUCTION_LENGTH = 400
_MAX_HEADING_LENGTH = 200
_ROMAN_LABEL = compile_lazily(r"[IVX]{2,4}[.)/]\s+")
_INSTRUCTION_LABEL = compile_lazily(rf"{TERMS.instruction_labels}\s*:\s*", re.IGNORECASE)
_TASK = compile_lazily(rf"{TERMS.task_verbs}\b(?P<complement>\W*+$|\s{TERMS.task_prepositions}\b)?", re.IGNORECASE)
_COMMAND = compile_lazily(rf"{TERMS.command_verbs}\b", re.IGNORECASE)
_IMPERATIVE = compile_lazily(rf"{TERMS.imperative_forms}\b", re.IGNORECASE)
_GRAMMAR_TERM = compile_lazily(rf"\b{TERMS.grammar_terms}", re.IGNORECASE)
_EXERCISE_TERM = compile_lazily(rf"\b{TERMS.exercise_terms}", re.IGNORECASE)
_CLASSROOM_TERM = compile_lazily(rf"\b{TERMS.classroom_terms}", re.IGNORECASE)
# A personal word, or a vocative as in "Read the word, Tom."
_PERSONAL_ADDRESS = compile_lazily(rf"\b{TERMS.personal_words}\b|, (?-i:[A-ZÀ-Ý][a-zà-ÿ]+)\s?[.!]$", re.IGNORECASE)
_REPORTING_CLAUSE = compile_lazily(
    rf"[,!»”—]\s?(?:[\w'’]+ ){{0,3}}{TERMS.reporting_verbs}\b(?!,|\s{TERMS.disjunctions}\b)", re.IGNORECASE
)
_WORKED_EXAMPLE = compile_lazily(rf"{TERMS.example_labels}\s*:", re.IGNORECASE)
_FORM_LABEL = rf"{TERMS.form_fields}(?: (?:d[eu]|de[lrs]|of) [^\W_][^\s_.…:]*+(?: [^\W_][^\s_.…:]*+)?)?"
_FORM_FIELDS = compile_lazily(rf"(?:{_FORM_LABEL}\s*+:?[\s_.…/,\d]*+)++", re.IGNORECASE)
_TRAILING_FORM_FIELDS = compile_lazily(rf"(?<=[.!?,] ){_FORM_FIELDS.pattern}$", re.IGNORECASE)
_PARTLY_FILLED_FORM = compile_lazily(
    rf"{_FORM_LABEL}\s*+:\s*+[_.…]{{3,}}+.{{0,80}}\b{_FORM_LABEL}\s*+:.{{0,20}}", re.IGNORECASE
)
_FIRST_SENTENCE = compile_lazily(r"[^.!:\n]{1,200}[.!:](?=\s)")
# Up to three words on either side of the term cover "Teacher's key" and "Corrigé de l'exercice 2".
_KEY_HEADING = compile_lazily(
    rf"[\s(\[*=#_–—-]*+(?P<prefix>(?:[\w'’]++[\s:–—-]++){{0,3}}?)"
    rf"(?:(?P<unambiguous>{TERMS.key_headings})|{TERMS.ambiguous_key_headings})\b"
    rf"(?P<suffix>(?:[\s–—-]++[^\W\d][\w'’°]*+){{0,4}}(?:(?<=\w)\s?\d++(?=\s*+(?::|$)))?|\s*+\([^()]{{1,40}}\))"
    r"[\s*=#_\]–—-]*+(?:\.?$|:\s*+|(?:\.\s)?(?=\(?(?:\d{1,3}|a)[.)])|(?<=\s[–—-]\s))",
    re.IGNORECASE,
)
_KEY_SEPARATOR = compile_lazily(r"[:1]| [–—-] | a[.)]")
KEY_TERM = compile_lazily(rf"\b(?:{TERMS.key_headings}|{TERMS.ambiguous_key_headings})\b", re.IGNORECASE)


def is_exercise_heading(line: str) -> bool:
    """Return whether `line` starts with a heading such as "Exercice 2"."""
    return EXERCISE_HEADING.match(line) is not None


def split_exercise_heading(line: str) -> tuple[str, str]:
    """Return the exercise heading at the start of `line`, or an empty string, and the rest of `line`."""
    heading = EXERCISE_HEADING.match(line)
    return (heading[0].rstrip(" \xa0\u202f.:)–—-"), line[heading.end() :]) if heading else ("", line)


def match_key_heading(line: str) -> re.Match[str] | None:
    """Match a possible answer key heading at the start of `line`. Entries of the key may follow the match.

    The group `unambiguous` holds a term that always names a key; `prefix` and `suffix` hold the words around the term.
    """
    return _KEY_HEADING.match(line) if len(line) < 60 or _KEY_SEPARATOR.search(line, 0, 60) else None


def parse_instruction(line: str, *, strict: bool = False) -> str | None:
    """Return `line` without its label if it is an instruction, and None otherwise.

    With `strict`, an imperative that a character in a story could also say is not an instruction.
    """
    if len(line) > _MAX_INSTRUCTION_LENGTH:
        return None
    line = line[item.end() :] if (item := ITEM_LABEL.match(line) or _ROMAN_LABEL.match(line)) else line
    if label := _INSTRUCTION_LABEL.match(line):
        return line[label.end() :]
    task = _TASK.match(line)
    if not (task or _COMMAND.match(line)):
        return None
    if _GRAMMAR_TERM.search(line):
        return line
    if _REPORTING_CLAUSE.search(line):
        return None
    if _EXERCISE_TERM.search(line) or (task and task["complement"] is not None):
        return line
    term_count = bool(task) + len(_CLASSROOM_TERM.findall(line))
    if not term_count or _PERSONAL_ADDRESS.search(line):
        return None
    return line if not strict or term_count > 1 or line.endswith(":") else None


def find_opening_instruction(text: str) -> str:
    """Return the first sentence of `text` if it is an instruction, and an empty string otherwise."""
    sentence = _FIRST_SENTENCE.match(text)
    return sentence[0] if sentence and parse_instruction(sentence[0]) else ""


def is_task_heading(line: str, precedes_drill: bool) -> bool:
    """Return whether `line` describes the task, as "Imparfait ou passé composé ?" does and "Paul raconte :" does not.

    `precedes_drill` says that every following line has a gap, in which case an impersonal imperative suffices.
    """
    if len(line) > _MAX_HEADING_LENGTH:
        return False
    if _GRAMMAR_TERM.search(line) or (line.endswith(":") and contains_grammar_term(line)):
        return True
    is_imperative = precedes_drill and (_COMMAND.match(line) or _IMPERATIVE.match(line))
    return bool(is_imperative) and not (_PERSONAL_ADDRESS.search(line) or _REPORTING_CLAUSE.search(line))


def contains_grammar_term(text: str) -> bool:
    """Return whether `text` has a grammar, exercise or classroom term."""
    return any(pattern.search(text) for pattern in (_GRAMMAR_TERM, _EXERCISE_TERM, _CLASSROOM_TERM))


def is_worked_example(line: str) -> bool:
    """Return whether `line` starts with a label such as "Example:"."""
    return _WORKED_EXAMPLE.match(line) is not None


def is_form_line(line: str) -> bool:
    """Return whether `line` consists of fields for a name, a class, a date or a signature."""
    is_empty_form = _FORM_FIELDS.fullmatch(line) is not None and any(mark in line for mark in (":", "_", "…", "..."))
    return is_empty_form or _PARTLY_FILLED_FORM.fullmatch(line) is not None


def strip_form_fields(line: str) -> str:
    """Return `line` without the form fields that make it up or that follow its last sentence."""
    if is_form_line(line):
        return ""
    fields = _TRAILING_FORM_FIELDS.search(line, max(0, len(line) - _MAX_HEADING_LENGTH))
    return line[: fields.start()] if fields and not line.endswith("_.") else line
