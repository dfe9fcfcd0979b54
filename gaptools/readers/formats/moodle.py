"""Reads the gap-fill questions of a Moodle XML file."""

import re
from collections.abc import Iterator
from functools import partial
from html import escape, unescape
from xml.etree.ElementTree import Element

from gaptools.errors import InputError
from gaptools.readers.common.containers import get_local_name, parse_integer, parse_xml
from gaptools.readers.common.quiz import DRAWN_BLANK, Question, UnsupportedQuestionError, read_questions, strip_html
from gaptools.readers.context import ReaderContext
from gaptools.records import Record

_FIELD = re.compile(r"\{\d*+:(?P<kind>[A-Za-z_]++):?(?P<options>(?:[^}]|(?<=\\)\})*+)(?P<closed>\})?")
_NEXT_OPTION = re.compile(r"(?<!\\)~")
_FEEDBACK = re.compile(r"(?<![\\&])#")
_CREDIT = re.compile(r"\s*+(?:(=)|%(-?\d+(?:[.,]\d*)?)%)?")
_SHORT_ANSWER = re.compile("SHORTANSWER(?:_C)?|SAC?|MWC?")
_MULTIPLE_CHOICE = re.compile("MULTICHOICE(?:_[VH]?S?)?|MC[VH]?S?")
_MULTIPLE_RESPONSE = re.compile("MULTIRESPONSE(?:_H?S?)?|MRH?S?")
_CHOICE_REFERENCE = re.compile(r"\[\[(\d{1,6})\]\]")
_FULL_CREDIT = re.compile(r"100(?:\.0*)?")
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")


def read(data: bytes, context: ReaderContext) -> Iterator[Record]:
    """Return a record for each gap-fill question of the Moodle XML file whose bytes are `data`."""
    quiz = parse_xml(context.decode_document(data))
    if quiz.tag != "quiz":
        raise InputError(f"this XML holds <{get_local_name(quiz)}>; only Moodle XML and JCloze quizzes can be read")
    questions = (question for question in quiz.iter("question") if question.get("type") != "category")
    return read_questions(((_get_name(question), partial(_read_question, question)) for question in questions), context)


def _get_name(element: Element) -> str:
    return element.findtext("name/text", "")


def _read_question(element: Element) -> Record:
    kind = element.get("type", "untyped")
    html = element.findtext("questiontext/text", "")
    if element.find("questiontext[@format='plain_text']") is not None:
        html = escape(html, quote=False)
    if element.find("questiontext[@format='html']") is None and not re.search("<(?:p|br|div)\\b", html):
        html = html.replace("\n", "<br>")
    question = Question()
    if kind in ("cloze", "multianswer"):
        html = _FIELD.sub(lambda field: _add_cloze_field(field, question), html)
    elif kind == "gapfill":
        html = _fill_gaps(html, element.findtext("delimitchars", "").strip() or "[]", question)
    elif kind in ("gapselect", "ddwtos"):
        html = _fill_choice_references(html, element, question)
    elif kind in ("shortanswer", "multichoice") and len(DRAWN_BLANK.findall(html)) == 1:
        html = DRAWN_BLANK.sub(_add_answer_elements(element, question), html)
    else:
        raise UnsupportedQuestionError(kind)
    return question.build_record(html, _get_name(element))


def _fill_choice_references(html: str, element: Element, question: Question) -> str:
    """Replace each `[[n]]` in `html` by a gap whose answer is option n of `element` and whose choices are its group."""
    options = [
        (option.findtext("group", "1").strip(), strip_html(option.findtext("text", "")))
        for option in element
        if option.tag in ("selectoption", "dragbox")
    ]
    groups: dict[str, dict[str, None]] = {}
    for group, text in options:
        groups.setdefault(group, {})[text] = None

    def replace_reference(reference: re.Match[str]) -> str:
        if not 1 <= (number := parse_integer(reference[1])) <= len(options):
            raise InputError(f"{reference[0]} refers to a choice that is not among its {len(options)} choices")
        group, answer = options[number - 1]
        return question.add_gap([answer], choices=list(groups[group]))

    return _CHOICE_REFERENCE.sub(replace_reference, html)


def _add_answer_elements(element: Element, question: Question) -> str:
    """Add the gap that the `<answer>` children of a short-answer or multiple-choice `element` define."""
    answers = [
        (answer.get("fraction", ""), strip_html(answer.findtext("text", ""))) for answer in element.iterfind("answer")
    ]
    correct = [text for fraction, text in answers if _FULL_CREDIT.fullmatch(fraction)]
    if element.get("type") == "shortanswer":
        return question.add_gap(remove_wildcards(correct))
    if not correct:
        raise UnsupportedQuestionError("multiple response")
    return question.add_gap(correct, choices=[text for _, text in answers])


def _add_cloze_field(field: re.Match[str], question: Question) -> str:
    kind, excerpt = field["kind"], field[0][:60].partition("\n")[0]
    if not field["closed"] or not field["options"]:
        raise InputError(f"{excerpt} {'has no answers' if field['closed'] else 'is never closed'}")
    if _MULTIPLE_RESPONSE.fullmatch(kind):
        raise UnsupportedQuestionError("multiple response")
    is_choice = _MULTIPLE_CHOICE.fullmatch(kind) is not None
    options = [_parse_option(option, is_choice) for option in _NEXT_OPTION.split(field["options"].removeprefix("~"))]
    correct = [text for text, is_correct in options if text and is_correct]
    if kind in ("NUMERICAL", "NM"):
        correct = [answer.partition(":")[0] for answer in correct]
        if not all(map(_NUMBER.fullmatch, correct)):
            raise InputError(f"the answer of {excerpt} is not a number")
    elif _SHORT_ANSWER.fullmatch(kind):
        correct = remove_wildcards(correct)
    elif not is_choice:
        raise InputError(f"{excerpt} has a type that Moodle does not define")
    elif len(options) < 2:
        raise InputError(f"{excerpt} has only one choice")
    if not correct:
        raise InputError(f"{excerpt} has no fully correct answer")
    return question.add_gap(correct, choices=[text for text, _ in options] if is_choice else ())


def _parse_option(option: str, is_choice: bool) -> tuple[str, bool]:
    """Return the text of a cloze `option`, and whether it earns full credit."""
    credit = _CREDIT.match(option)
    is_correct = credit is not None and bool(credit[1] or float((credit[2] or "0").replace(",", ".")) >= 100)
    html = _FEEDBACK.split(option[credit.end() if credit else 0 :], maxsplit=1)[0]
    # Moodle decodes a choice once before it renders it as HTML.
    is_escaped_twice = is_choice and re.search(r"&amp;(?:\w++|\\?#\d++);", html)
    return re.sub(r"\\([}#])", r"\1", strip_html(unescape(html) if is_escaped_twice else html)), is_correct


def remove_wildcards(answers: list[str]) -> list[str]:
    """Return the `answers` without the wildcard `*`. If there are none, return those that only start or end with it."""
    wildcard = re.compile(r"(?<!\\)\*")
    plain = [answer for answer in answers if not wildcard.search(answer)]
    stripped = [wildcard.sub("", answer) for answer in answers if not wildcard.search(answer.strip("*"))]
    return [answer.replace("\\*", "*") for answer in plain or stripped if answer]


def _fill_gaps(html: str, delimiters: str, question: Question) -> str:
    opening, closing = re.escape(delimiters[0]), re.escape(delimiters[-1])

    def replace_gap(match: re.Match[str]) -> str:
        answers = [answer for answer in strip_html(match[1]).split("|") if answer.strip() != "!!"]
        return question.add_gap(answers) if answers else ""  # "!!" is a field that must be left empty

    return re.sub(f"{opening}([^{opening}{closing}]++){closing}", replace_gap, html)
