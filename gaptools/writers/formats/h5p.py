"""An H5P "Fill in the Blanks" package, without libraries: the host supplies them."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

import ujson

from gaptools.errors import InputError
from gaptools.writers.common.archive import make_zip
from gaptools.writers.common.escaping import build_entity_table, escape
from gaptools.writers.common.quiz import HostSyntax, render_question
from gaptools.writers.layout import Blank, Exercise
from gaptools.writers.registry import ExportOptions
from gaptools.writers.sheet import Section, Sheet

_MAX_QUESTIONS = 31  # hosts silently drop any further questions
# H5P's syntax has no escape, and its editor decodes numeric entities. In text, U+2217 stands in for an asterisk.
_IN_TEXT = build_entity_table("") | {ord("*"): "\u2217"}
_RESERVED_IN_ANSWER = re.compile("[*/:]")
_TAG = re.compile(r"<[a-zA-Z/!?]")
_PLAYER_LABELS = {
    "checkAnswer": "check",
    "a11yCheck": "check",
    "showSolutions": "solve",
    "a11yShowSolution": "solve",
    "tryAgain": "retry",
    "a11yRetry": "retry",
    "submitAnswer": "submit",
    "notFilledOut": "fill_first",
    "answeredCorrectly": "correct",
    "answeredIncorrectly": "wrong",
    "solutionLabel": "answer",
    "inputLabel": "blank_of",
    "inputHasTipLabel": "hint",
    "tipLabel": "hint",
}


def check(exercise: Exercise) -> None:
    for blank in exercise.items:
        for answer in exercise.list_accepted(blank):
            if reserved := _RESERVED_IN_ANSWER.search(answer):
                raise InputError(
                    f"H5P cannot hold the answer {answer[:60]!r} of gap {blank.number}: it reads {reserved[0]!r} as "
                    "syntax; change that gap"
                )
            if _TAG.search(answer):  # the player decodes a solution, then puts it into the page as it is
                raise InputError(
                    f"H5P would show the answer {answer[:60]!r} of gap {blank.number} as HTML; change that gap"
                )


def render(exercises: Iterable[Exercise], options: ExportOptions) -> Iterator[bytes]:
    sheet = Sheet(exercises, options)
    major, minor = sheet.options.h5p_version
    manifest = {
        "title": sheet.title[:120],
        "language": sheet.language_tag.partition("-")[0].lower(),
        "mainLibrary": "H5P.Blanks",
        "embedTypes": ["iframe"],
        "license": "U",
        "preloadedDependencies": [{"machineName": "H5P.Blanks", "majorVersion": major, "minorVersion": minor}],
    }
    files = {"h5p.json": manifest, "content/content.json": _build_content(sheet)}
    yield make_zip(
        {name: ujson.dumps(data, ensure_ascii=False, escape_forward_slashes=False) for name, data in files.items()}
    )


def _build_content(sheet: Sheet) -> dict[str, Any]:
    labels = sheet.labels
    case_sensitive = not all(exercise.ignores_case for exercise in sheet.exercises)
    questions = [
        _render_question(section, index == 0, case_sensitive) for index, section in enumerate(sheet.iter_sections())
    ]
    size = math.ceil(len(questions) / _MAX_QUESTIONS)
    header_parts = ["instruction", "bank"] if len(questions) == 1 else ["instruction"]
    return {
        "text": render_question(sheet.exercises[0], HostSyntax(_escape, str), header_parts),
        "questions": ["".join(questions[start : start + size]) for start in range(0, len(questions), size)],
        "behaviour": {
            "caseSensitive": case_sensitive,
            "acceptSpellingErrors": False,  # it would accept "allé" for "allée"
            "enableCheckButton": True,
            "enableRetry": True,
            "enableSolutionsButton": True,
            "showSolutionsRequiresInput": True,
            "autoCheck": False,
            "separateLines": False,
            "confirmCheckDialog": False,
            "confirmRetryDialog": False,
        },
        "scoreBarLabel": labels["score"].format(":num", ":total"),
        **{field: labels[name] for field, name in _PLAYER_LABELS.items()},
    }


def _render_question(section: Section, is_first: bool, case_sensitive: bool) -> str:
    exercise = section.exercise

    def render_input(blank: Blank) -> str:
        answers = exercise.list_accepted(blank)
        if exercise.ignores_case and case_sensitive:  # one setting serves the whole package
            answers += [change(answer) for answer in answers for change in (str.lower, str.capitalize, str.upper)]
        return "*" + "/".join(map(escape, dict.fromkeys(answers))) + "*"

    parts = ["text"]
    if section.label:
        parts += ["bank", *(["instruction"] if section.instruction and not is_first else [])]
    heading = f"{section.label} {section.title}".strip() if section.label else ""
    return render_question(exercise, HostSyntax(_escape, render_input, join_word=_join_word), parts, heading)


def _join_word(stem: str, input_box: str, tail: str) -> str:
    """Hosts remove a style attribute, so use the player's own class for an unbreakable inline box."""
    return f'<span class="h5p-input-wrapper">{stem}{input_box}{tail}</span>'


def _escape(text: str) -> str:
    return text.translate(_IN_TEXT)
