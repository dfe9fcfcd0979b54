"""Selects the reader for a file from its first bytes and its name."""

import re

from gaptools.errors import InputError
from gaptools.file_names import get_suffix
from gaptools.text.sheet import is_sheet

READERS = {
    **{name: name for name in ("sheet", "markdown", "html", "docx", "odt", "pdf", "epub", "jsonl", "json")},
    **{name: name for name in ("moodle", "gift", "h5p", "jcloze", "anki")},
    **{"text": "plain", "srt": "subtitles"},
}
"""The module in `formats` that reads each format."""

_BY_SUFFIX = {
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".srt", ".vtt"), "srt"),
    **{".json": "json", ".gift": "gift", ".jcl": "jcloze", ".xml": "moodle"},
}
_BINARY_SUFFIXES = (".docx", ".odt", ".pdf", ".epub", ".h5p")
_OTHER_DOCUMENTS = (".doc", ".rtf", ".pages", ".wps", ".wpd")
_SAVE_AS = "save it as docx, odt or plain text"
_XML_ROOT = r"\A\s*+(?:<[?!][^<>]*+>\s*+)*+<"
_BY_START = {
    "moodle": _XML_ROOT + r"quiz\b",
    "jcloze": _XML_ROOT + "hotpot-",
    "html": rf"(?i)\A\s*+<!doctype html|{_XML_ROOT}(?:html|head|body|meta|p|div|h[1-6]|[ou]l|table|article|main)[\s>]",
    "jsonl": r'\A\s*+(?:(?:```|//|#|\{").*+\s++){0,3}?\{[ \t]*+"[^\r\n]*\},?[ \t]*+(?:[\r\n]|\Z)',
    "json": r'\A\s*+(?:\[\s*+)?\{\s*+"[^"\n]*+"\s*+:',
    "srt": r"\A(?:WEBVTT|\s*+\d+\s++\d+:\d\d:\d\d[,.]\d+ ?-->)",
}
_ANKI_EXPORT = re.compile(r"#(?:separator|html):|(?=[^\n\t]*?\{\{c\d++::)[^\n\t]++\t(?!\s*+\()")
_GIFT_ANSWERS = re.compile(r"\{\s*+[=~][^{}]*+\}")


def can_be_document(name: str) -> bool:
    """Return whether the file `name`, found in a directory, may be a document, unlike an image or a sound file."""
    return get_suffix(name) in ("", ".txt", ".text", *_BY_SUFFIX, *_BINARY_SUFFIXES, *_OTHER_DOCUMENTS)


def detect_binary_format(name: str, head: bytes) -> str | None:
    """Return the format of the file `name` that starts with `head`: "zip" for any archive, or None for text."""
    if head.startswith(b"PK\x03\x04"):
        return "zip"
    if head.startswith(b"%PDF-") or (get_suffix(name) == ".pdf" and b"%PDF-" in head[:1024]):
        return "pdf"
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"the file is in an old Office format, or locked by a password; {_SAVE_AS}")
    if head.startswith(b"{\\rtf"):
        raise InputError(f"the file is RTF, which cannot be read; {_SAVE_AS}")
    if head and get_suffix(name) in _BINARY_SUFFIXES:
        raise InputError(f"the file is not a {get_suffix(name)} file, or is damaged; save it again or rename it")
    return None


def detect_archive_format(members: frozenset[str]) -> str:
    """Return the format of the zip archive whose member names are `members`."""
    if any(member.startswith("word/") for member in members):
        return "docx"
    for member, name in (("META-INF/container.xml", "epub"), ("content.xml", "odt"), ("content/content.json", "h5p")):
        if member in members:
            return name
    raise InputError(f"this archive is no docx, odt, EPUB or H5P file; unpack it, or {_SAVE_AS}")


def detect_text_format(name: str, head: str) -> str:
    """Return the format of the text file `name` that starts with `head`."""
    if is_sheet(head):
        return "sheet"
    by_suffix = _BY_SUFFIX.get(get_suffix(name))
    if by_suffix == "jsonl" and re.match(r"\s*+\[\s*+\{", head):
        return "json"
    if by_suffix not in (None, "moodle", "json"):
        return by_suffix
    if _ANKI_EXPORT.match(head):
        return "anki"
    if not head.strip():
        return "text"
    if head.lstrip().startswith(("<", "{", "[", "`", "/", "#", "WEBVTT")) or "-->" in head:
        for found, pattern in _BY_START.items():
            if re.match(pattern, head):
                if found == "json" and re.match(r'\{ ?"(?:id|lang|text)"', head) and "\n" not in head:
                    return "jsonl"  # a record longer than `head`
                # An H5P content.json is also one object on one line.
                return (
                    "json"
                    if found == "jsonl" and re.search(r'"questions": ?\[|"textField"|"library": ?"H5P', head)
                    else found
                )
    if by_suffix or head.startswith("<?xml"):
        return by_suffix or "moodle"  # its reader reports the expected content
    return "gift" if "[[" not in head and _is_mostly_gift(head) else "text"


def _is_mostly_gift(head: str) -> bool:
    """Return whether most blocks of `head` resemble GIFT, which Moodle exports with the extension .txt."""
    blocks = re.split(r"\n\s*\n", head.strip())
    quiz_like = sum("{" in block or block.lstrip().startswith(("//", "::", "$CATEGORY")) for block in blocks)
    return 2 * quiz_like > len(blocks) and bool(_GIFT_ANSWERS.search(head))
