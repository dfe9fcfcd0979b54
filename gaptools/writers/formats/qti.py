"""A QTI 1.2 package for Canvas: a question with typed blanks or with drop-downs for each exercise."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

from gaptools.writers.common.archive import make_zip
from gaptools.writers.common.escaping import escape
from gaptools.writers.common.quiz import HostSyntax, get_question_name, render_question
from gaptools.writers.common.templating import render_template
from gaptools.writers.layout import Exercise
from gaptools.writers.registry import ExportOptions
from gaptools.writers.sheet import Section, Sheet
from gaptools.writers.splitting import ExerciseTooLongError

# Canvas replaces HTML of more than 16,384 characters by a notice. The margin is for what its importer adds.
_MAX_HTML_LENGTH = 16_000


def check(exercise: Exercise) -> None:
    length = len(_render_html(exercise).replace("\xa0", "&nbsp;"))
    if length > _MAX_HTML_LENGTH:
        message = f"a Canvas question holds {_MAX_HTML_LENGTH:,} characters, and this needs {length:,}; shorten it"
        raise ExerciseTooLongError(message, length / _MAX_HTML_LENGTH)


def render(exercises: Iterable[Exercise], options: ExportOptions) -> Iterator[bytes]:
    sheet = Sheet(exercises, options)
    # Canvas replaces the quiz that has the same identifier, so only the same texts may share one.
    texts = (f"{exercise.id}\0{exercise.record['text']}" for exercise in sheet.exercises)
    quiz_id = _compute_identifier(sheet.title, *texts)
    questions = [_build_question(section, quiz_id, sheet.title) for section in sheet.iter_sections()]
    assessment = render_template("qti/assessment.xml.j2", quiz_id=quiz_id, title=sheet.title[:200], questions=questions)
    manifest = render_template("qti/manifest.xml.j2", quiz_id=quiz_id)
    yield make_zip({"imsmanifest.xml": manifest, f"{quiz_id}/{quiz_id}.xml": assessment})


def _compute_identifier(*names: str) -> str:
    return "g" + hashlib.blake2b("\0".join(names).encode(), digest_size=16).hexdigest()


def _build_question(section: Section, quiz_id: str, sheet_title: str) -> dict[str, Any]:
    exercise, answer_ids = section.exercise, count(1)
    has_dropdowns = _has_dropdowns(exercise)
    blanks = []
    for blank in exercise.items:
        options = blank.choices if has_dropdowns else exercise.list_accepted(blank)
        ids = {option: next(answer_ids) for option in options}
        blanks.append((f"gap{blank.number}", ids, ids[blank.correct_choices[0] if has_dropdowns else options[0]]))
    question_type = "multiple_dropdowns_question" if has_dropdowns else "fill_in_multiple_blanks_question"
    return {
        "id": _compute_identifier(quiz_id, exercise.id),
        "title": get_question_name(section, sheet_title),
        "type": question_type if blanks else "text_only_question",
        "html": _render_html(exercise),
        "blanks": blanks,
    }


def _has_dropdowns(exercise: Exercise) -> bool:
    """A question cannot mix drop-downs with typed blanks, and a drop-down has one correct choice."""
    return all(len(blank.correct_choices) == 1 for blank in exercise.items)


def _render_html(exercise: Exercise) -> str:
    syntax = HostSyntax(_escape_text, lambda blank: f"[gap{blank.number}]", _has_dropdowns(exercise))
    return render_question(exercise, syntax, ("instruction", "bank", "text") if exercise.items else ("text",))


def _escape_text(text: str) -> str:
    """Canvas looks for [markers] after it has decoded entities, so only an element can escape a bracket."""
    return escape(text).replace("[", "<span>[</span>")
