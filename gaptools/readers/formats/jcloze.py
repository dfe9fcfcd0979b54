"""Reads Hot Potatoes JCloze exercises."""

from collections.abc import Iterator
from html import unescape
from xml.etree.ElementTree import Element

from gaptools.errors import InputError
from gaptools.readers.common.containers import parse_xml
from gaptools.readers.common.quiz import Question, strip_html
from gaptools.readers.context import ReaderContext
from gaptools.records import Record


def read(data: bytes, context: ReaderContext) -> Iterator[Record]:
    """Yield the record of the JCloze file whose bytes are `data`."""
    root = parse_xml(context.decode_document(data))
    body = root.find("data/gap-fill")
    if body is None:
        raise InputError("the file is not a JCloze exercise, the only kind of Hot Potatoes file that has gaps")
    question = Question()
    html = [_unescape_html(body.text)]
    for element in body:
        if element.tag == "question-record":
            html.append(
                question.add_gap(_get_correct_answers(element), strip_html(_unescape_html(element.findtext("clue"))))
            )
        html.append(_unescape_html(element.tail))
    title = strip_html(_unescape_html(root.findtext("data/title")))
    yield {"id": context.name, **question.build_record("".join(html), title)}


def _unescape_html(text: str | None) -> str:
    """Return `text` as HTML. Hot Potatoes escapes it twice, and displays line breaks as typed."""
    return unescape(text or "").replace("\n", "<br>")


def _get_correct_answers(gap: Element) -> list[str]:
    answers = (answer for answer in gap.iterfind("answer") if answer.findtext("correct", "1").strip() != "0")
    return [strip_html(_unescape_html(answer.findtext("text"))) for answer in answers]
