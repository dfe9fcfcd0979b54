"""Reads the short-answer and missing-word questions of a GIFT file."""

import re
from collections.abc import Iterator
from functools import partial
from html import escape

from gaptools.errors import InputError
from gaptools.readers.common.quiz import DRAWN_BLANK, Question, UnsupportedQuestionError, read_questions, strip_html
from gaptools.readers.context import ReaderContext, check_length
from gaptools.readers.formats.moodle import remove_wildcards
from gaptools.records import Record

# Escaped characters are mapped to a private-use plane while the syntax is parsed.
_PLANE = 0x100000
_ESCAPE = re.compile(r"\\([:#={}~\\n])")
_RESTORE = {_PLANE + ord(character): character for character in ":#={}~\\"} | {_PLANE + ord("n"): "\n"}
_NOT_A_QUESTION = re.compile(r"^[ \t]*+(?://|\$CATEGORY:).*\n?", re.MULTILINE)
_HEAD = re.compile(r"(?:::(?P<name>.*?)::)?\s*+(?:\[(?P<format>html|plain|markdown|moodle)\])?", re.DOTALL)
_ANSWERS = re.compile(r"\{([^{}]*+)\}")
_OPTION = re.compile(r"([=~])\s*+(?:%(-?\d+(?:\.\d*)?)%)?(?:\[(?:html|plain|markdown|moodle)\])?([^=~#]*+)")


def read(data: bytes, context: ReaderContext) -> Iterator[Record]:
    """Return a record for each gap-fill question of the GIFT file whose bytes are `data`."""
    source = context.decode_document(data)
    check_length(len(source))
    source = _NOT_A_QUESTION.sub("", re.sub("\r\n?", "\n", source))
    source = _ESCAPE.sub(lambda match: chr(_PLANE + ord(match[1])), source)
    blocks = (block.strip() for block in re.split(r"\n[ \t]*+\n", source))
    heads = filter(None, (_HEAD.match(block) for block in blocks if block))
    return read_questions(((_get_name(head), partial(_read_question, head)) for head in heads), context)


def _get_name(head: re.Match[str]) -> str:
    return (head["name"] or "").translate(_RESTORE)


def _read_question(head: re.Match[str]) -> Record:
    parts = _ANSWERS.split(head.string[head.end() :])
    if any("{" in text or "}" in text for text in parts[::2]):
        raise InputError("its braces are unbalanced")
    if len(parts) == 1:
        raise UnsupportedQuestionError("description")
    question = Question()
    parts[::2] = (_as_html(text, head["format"]) for text in parts[::2])
    is_last = len(parts) == 3 and not parts[2].strip()
    has_drawn_blank = is_last and DRAWN_BLANK.search(parts[0])
    is_in_sentence = not is_last or bool(has_drawn_blank)
    answer_sets = (_parse_answers(block, is_in_sentence, head["format"]) for block in parts[1::2])
    parts[1::2] = [question.add_gap(answers, choices=choices) for answers, choices in answer_sets]
    if has_drawn_blank:
        return question.build_record(DRAWN_BLANK.sub(parts[1], parts[0]), _get_name(head))
    if is_last and parts[0].endswith(tuple("?.:!")):
        parts[0] += " "
    return question.build_record("".join(parts), _get_name(head))


def _as_html(text: str, text_format: str | None) -> str:
    text = text.translate(_RESTORE)
    if text_format == "html":
        return text
    return (escape(text) if text_format == "plain" else text).replace("\n", "<br>")


def _parse_answers(block: str, is_in_sentence: bool, text_format: str | None) -> tuple[list[str], list[str]]:
    """Return the correct answers in `block`, the text between two braces, and its choices if it has any."""
    block = block.partition("####")[0].strip()
    if not block:
        raise UnsupportedQuestionError("essay")
    if block.startswith("#"):
        raise UnsupportedQuestionError("numerical")
    if block.partition("#")[0].strip() in ("T", "F", "TRUE", "FALSE"):
        raise UnsupportedQuestionError("true/false")
    is_choice = "~" in block
    if not is_choice and "=" in block and "->" in block:
        raise UnsupportedQuestionError("matching")
    options = _OPTION.findall(block if block.startswith(("=", "~")) else "=" + block)
    texts = [text.translate(_RESTORE).strip() for _, _, text in options]
    texts = list(map(strip_html, texts)) if text_format == "html" else texts
    correct = [
        text
        for (mark, credit, _), text in zip(options, texts, strict=True)
        if (float(credit) >= 100 if credit else mark == "=")
    ]
    if is_choice and not (is_in_sentence and correct):
        raise UnsupportedQuestionError("multiple choice")
    return (correct, texts) if is_choice else (remove_wildcards(correct), [])
