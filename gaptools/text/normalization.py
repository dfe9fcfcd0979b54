"""Normalizes line endings, invisible characters, accents and typewriter marks, and removes boilerplate."""

import re
import unicodedata

from gaptools.errors import InputError

MAX_ACCENTS = 100
LINE_BREAK_CHARACTERS = r"\n\r\v\f\x85\u2028\u2029"
LINE_BREAK = re.compile(f"[{LINE_BREAK_CHARACTERS}]")

_REPLACEMENTS = {
    **dict.fromkeys("\r\v\f\x85\u2028", "\n"),
    **{"\u2029": "\n\n", "\t": " "},
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
_REPLACED_CHARACTER = re.compile(
    r"[\x00-\x09\x0b-\x1f\x7f-\x9f\xad\u200b\u2028\u2029\u2060\ufb00-\ufb06\ufeff\ufffe\uffff]"
)
_EXCESSIVE_ACCENTS = re.compile(rf"[\u0300-\u036f][\u0300-\u036f]{{{MAX_ACCENTS}}}")
_ANSI_COLOR = re.compile(r"\x1b\[[\d;]*+m")
_SPACES = re.compile("  +")
# Excludes the "--" of a command-line option and a horizontal rule.
_TYPED_DASH = re.compile(r"--(?<![-!]--)(?![->])(?:(?<! --)|(?![a-z]))")
_TYPED_ITALICS = re.compile(r"_(?<![\w\\]_)([^\s_](?:[^_\n]{0,300}[^\s_])?)_(?!\w)")

_GUTENBERG_START = re.compile(
    r"\*\*\* ?START OF TH(?:IS|E) PROJECT GUTENBERG[^*]{0,300}\*\*\*|\*END[* ]THE SMALL PRINT![^\n]*(?:\nVer\.\d.*)?"
)
_GUTENBERG_END = re.compile(r"End of (?:th(?:is|e) )?Project Gutenberg|\*\*\* ?END OF TH(?:IS|E) PROJECT GUTENBERG")
_GUTENBERG_CREDIT = re.compile(r"\s*+(?:Produced|E-?text prepared|Transcribed) (?:by|from) .{0,600}?\n ?\n", re.DOTALL)


def normalize_text(text: str) -> str:
    """Return `text` in NFC, with line feeds and single spaces. No-break spaces and curly quotes are kept."""
    text = text.replace("\r\n", "\n").replace("\xad\n", "-\n")
    if "\x1b" in text:
        text = _ANSI_COLOR.sub("", text)
    text = _REPLACED_CHARACTER.sub(lambda match: _REPLACEMENTS.get(match[0], ""), text)
    return compose_accents(_SPACES.sub(" ", text))


def compose_accents(text: str) -> str:
    """Return `text` in NFC. `MAX_ACCENTS` bounds the cost, which is quadratic in the accents on one letter."""
    if _EXCESSIVE_ACCENTS.search(text):
        raise InputError(f"one letter has more than the limit of {MAX_ACCENTS} accents")
    return unicodedata.normalize("NFC", text)


def remove_empty_lines(text: str) -> str:
    """Return the non-empty lines of `text`, each stripped."""
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def normalize_line(text: str) -> str:
    """Return `text` in NFC, with a space for each line break and no whitespace at either end."""
    return LINE_BREAK.sub(" ", compose_accents(text)).strip() if text else ""


def strip_accents(text: str) -> str:
    """Return `text` in NFD, without its combining marks."""
    if text.isascii():
        return text
    return "".join(
        character for character in unicodedata.normalize("NFD", text) if not unicodedata.combining(character)
    )


def convert_typewriter_marks(text: str) -> str:
    """Replace `--` in `text` with a dash, and remove the underscores that mark `_italics_`."""
    return _TYPED_ITALICS.sub(r"\1", _TYPED_DASH.sub("—", text))


def strip_gutenberg(text: str) -> str:
    """Return `text` without the header, credits and license of Project Gutenberg."""
    if "GUTENBERG" not in text and "Gutenberg" not in text:
        return text
    start, end = _GUTENBERG_START.search(text), _GUTENBERG_END.search(text)
    if start and (end is None or start.end() <= end.start()):
        body = text[start.end() : end.start() if end else None]
        credit = _GUTENBERG_CREDIT.match(body)
        return body[credit.end() :] if credit else body
    return text[: end.start()] if end and "*** END" in text[end.start() :].replace("***E", "*** E") else text
