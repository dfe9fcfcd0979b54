"""Moodle XML: one cloze question for each exercise."""

import re
from collections.abc import Iterable, Iterator

from gaptools.errors import InputError
from gaptools.writers.common.escaping import build_entity_table, escape
from gaptools.writers.common.quiz import HostSyntax, get_question_name, render_question
from gaptools.writers.common.templating import render_template
from gaptools.writers.layout import Blank, Exercise
from gaptools.writers.registry import ExportOptions
from gaptools.writers.sheet import Sheet

_IN_TEXT = build_entity_table("{")
# Moodle takes the backslash off "}" and "#" as it parses, and off "*", its wildcard, as it grades a typed answer.
_IN_CHOICE = build_entity_table("") | {ord(character): "\\" + character for character in "}#"}
_IN_ANSWER = _IN_CHOICE | {ord("*"): "\\*"}
# What Moodle's emoticon filter replaces by default.
_EMOTICON = re.compile(
    r"(\((?:[hHyYnN ]|heart|grr|martin)\)|:o?\)|:\(|[:;B8^]-\)|:-[(DPpIX/]|[V8|]-\.|8-[o\[]|P-\||xx-P|\}-\])"
)
_MIN_INPUT_WIDTH = 10
_MIN_PARTIAL_INPUT_WIDTH = 4
_MAX_INPUT_WIDTH = 60  # Moodle's own limit


def check(exercise: Exercise) -> None:
    for blank in exercise.items:
        for answer in blank.choices or exercise.list_accepted(blank):
            if "~" in answer or answer.endswith(("\\", "&")):
                raise InputError(
                    f'Moodle cannot hold the answer {answer[:60]!r} of gap {blank.number}: none may contain "~" '
                    'or end in "\\" or "&"; change that gap'
                )


def render(exercises: Iterable[Exercise], options: ExportOptions) -> Iterator[bytes]:
    sheet = Sheet(exercises, options)
    sections = sheet.iter_sections()
    questions = [(get_question_name(section, sheet.title), _render_html(section.exercise)) for section in sections]
    category = sheet.title[:200].replace("/", "//")  # a single slash would open a subcategory
    yield render_template("moodle.xml.j2", category=category, questions=questions).encode()


def _render_html(exercise: Exercise) -> str:
    accepted = {blank.number: exercise.list_accepted(blank) for blank in exercise.items if not blank.choices}
    widths = {False: _MIN_INPUT_WIDTH, True: _MIN_PARTIAL_INPUT_WIDTH}  # by `is_partial`
    for blank in exercise.items:
        for answer in accepted.get(blank.number, ()):
            widths[blank.is_partial] = max(widths[blank.is_partial], len(answer) + answer.count("*"))

    def format_input(blank: Blank) -> str:
        if blank.choices:
            return _format_dropdown(blank)
        answers = "~".join("=" + answer.translate(_IN_ANSWER) for answer in accepted[blank.number])
        # A box is as wide as its longest listed answer, so one wrong answer gives all boxes the same width.
        padding = "x" * min(widths[blank.is_partial], _MAX_INPUT_WIDTH)
        return f"{{1:{'SHORTANSWER' if exercise.ignores_case else 'SHORTANSWER_C'}:{answers}~{padding}}}"

    return render_question(exercise, HostSyntax(_escape_text, format_input, has_dropdowns=True))


def _format_dropdown(blank: Blank) -> str:
    options, correct_choices = [], blank.correct_choices
    for choice in blank.choices:
        credit = "=" if choice in correct_choices else "%0%" if choice.startswith(("=", "%")) else ""
        # An option cannot contain an element, so a word joiner interrupts an emoticon.
        text = _EMOTICON.sub(lambda match: f"{match[0][0]}\u2060{match[0][1:]}", choice)
        options.append(credit + escape(text).translate(_IN_CHOICE))  # Moodle decodes it once, then uses it as HTML
    return f"{{1:MULTICHOICE:{'~'.join(options)}}}"


def _escape_text(text: str) -> str:
    segments = [segment.translate(_IN_TEXT) for segment in _EMOTICON.split(text)]
    segments[1::2] = (f'<span class="nolink">{emoticon}</span>' for emoticon in segments[1::2])
    return "".join(segments)
