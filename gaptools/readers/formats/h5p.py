"""Reads H5P "Fill in the Blanks" and "Drag the Words", alone or nested in other content."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from html import escape, unescape
from typing import Any, NoReturn

from gaptools.errors import InputError
from gaptools.readers.common.containers import Archive, parse_json
from gaptools.readers.common.exported_markup import OWN_INSTRUCTION
from gaptools.readers.common.quiz import Question, UnsupportedQuestionError, read_questions
from gaptools.readers.context import ReaderContext, check_length
from gaptools.records import Record

Questions = Iterator[tuple[str, Callable[[], Record]]]

_GAP = re.compile(r"\*([^*]*+)\*")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
_OWN_HEADING = re.compile(r'<p class="heading"><strong><u>([^<]*+)</u></strong></p>')
_NON_QUESTION_LIBRARY = re.compile(
    "(?:Advanced|Continuous)?Text|Image|Video|Audio|Link|Table|Shape|Column|QuestionSet|Accordion"
    "|InteractiveBook|CoursePresentation|InteractiveVideo|BranchingScenario"
)


def read(data: bytes, context: ReaderContext) -> Iterator[Record]:
    """Return a record for each gap-fill exercise of the H5P package whose bytes are `data`."""
    archive = Archive(data)
    manifest = _read_json(archive, "h5p.json", context) if "h5p.json" in archive.names else {}
    content = _read_json(archive, "content/content.json", context)
    if isinstance(manifest, dict) and "mainLibrary" in manifest:
        content = {"library": manifest["mainLibrary"], "params": content, "metadata": manifest}
    return read_content(content, context)


def _read_json(archive: Archive, name: str, context: ReaderContext) -> Any:
    source = context.decode(archive.read(name))
    check_length(len(source))
    return parse_json(source)


def read_content(content: Any, context: ReaderContext) -> Iterator[Record]:
    """Return a record for each gap-fill exercise in `content`, a parsed `content.json`."""
    questions = list(_iter_questions(content))
    if not questions:
        raise InputError('the file holds neither H5P gap-fill content nor records with a "text"')
    return read_questions(questions, context)


def _is_blanks(params: Any) -> bool:
    questions = params.get("questions") if isinstance(params, dict) else None
    return isinstance(questions, list) and bool(questions) and all(isinstance(html, str) for html in questions)


def _is_drag_text(params: Any) -> bool:
    return isinstance(params, dict) and isinstance(params.get("textField"), str)


def _iter_questions(content: Any) -> Questions:
    if _is_blanks(content) or _is_drag_text(content):
        content = {"library": "Blanks" if _is_blanks(content) else "DragText", "params": content}
    pending = [content]
    while pending:
        value = pending.pop()
        if isinstance(value, dict) and isinstance(value.get("library"), str):
            kind = value["library"].partition(" ")[0].removeprefix("H5P.")
            metadata, params = value.get("metadata"), value.get("params", {})
            title = str(metadata.get("title", "")) if isinstance(metadata, dict) else ""
            if kind == "Blanks" and _is_blanks(params):
                yield from _iter_exercises(params, title)
                continue
            if kind == "DragText" and _is_drag_text(params):
                yield title, partial(_read_drag_text, params, title)
                continue
            if not _NON_QUESTION_LIBRARY.fullmatch(kind):
                yield "", partial(_raise_unsupported, kind)
        if isinstance(value, dict | list):
            pending += reversed(value.values() if isinstance(value, dict) else value)


def _raise_unsupported(kind: str) -> NoReturn:
    raise UnsupportedQuestionError(kind)


def _iter_exercises(params: dict[str, Any], title: str) -> Questions:
    """Yield the exercise in `params`, or each headed exercise if gf-export wrote several into one package."""
    instruction = str(params.get("text") or "")
    html = "".join(f"<div>{question}</div>" for question in params["questions"])
    _, *sections = _OWN_HEADING.split(html)
    if not sections:
        yield title, partial(_read_exercise, html, title, instruction)
    for heading, section in zip(map(unescape, sections[::2]), sections[1::2], strict=True):
        if own := OWN_INSTRUCTION.search(section):  # gf-export writes the instruction only where it changes
            instruction = own[0]
        yield heading, partial(_read_exercise, section, heading, instruction)


def _read_drag_text(params: dict[str, Any], title: str) -> Record:
    """Return the record of a "Drag the Words" exercise. H5P shuffles the words, so the choices are sorted."""

    def parse_draggable(source: str) -> tuple[str, str]:
        answer, _, tip = re.split(r"\\[+-]", source)[0].partition(":")
        return unescape(answer).strip(), unescape(tip)

    parts = _GAP.split(params["textField"])
    draggables = list(map(parse_draggable, parts[1::2]))
    distractors = map(parse_draggable, _GAP.findall(str(params.get("distractors") or "")))
    choices = sorted({answer for answer, _ in (*draggables, *distractors)}, key=lambda word: (word.casefold(), word))
    question = Question()
    parts[::2] = (escape(unescape(text), quote=False).replace("\n", "<br>") for text in parts[::2])
    parts[1::2] = (question.add_gap([answer], tip, choices) for answer, tip in draggables)
    return question.build_record("".join(parts), unescape(title), str(params.get("taskDescription") or ""))


def _read_exercise(html: str, title: str, instruction: str) -> Record:
    question = Question()

    def replace_gap(match: re.Match[str]) -> str:
        answers, _, tip = _TAG.sub("", match[1]).partition(":")
        return question.add_gap([unescape(answer) for answer in answers.split("/")], unescape(tip))

    # An unpaired asterisk in one question must not pair with one in the next.
    parts = (_GAP.sub(replace_gap, part) for part in html.split("</div><div>"))
    html = "</div><div>".join(parts)
    if OWN_INSTRUCTION.search(instruction):  # gf-export writes U+2217 for an asterisk, which H5P cannot escape
        html, title, instruction = (text.replace("\u2217", "*") for text in (html, title, instruction))
    return question.build_record(html, unescape(title), instruction)
