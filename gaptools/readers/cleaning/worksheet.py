"""Converts the lines of a document to records, with the cleaning of Bitew et al. (2023), section 4.1."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from gaptools.errors import InputError, Notify
from gaptools.readers.cleaning import headings
from gaptools.readers.cleaning.blanks import count_blanks, is_unanswered_sheet
from gaptools.readers.cleaning.cues import move_cues, remove_spans
from gaptools.readers.cleaning.gap_syntax import convert_cloze_markup, parse_choice_markup
from gaptools.readers.cleaning.key_entries import Entry, fill_blanks, parse_entries
from gaptools.readers.cleaning.key_gaps import EMPTY_ANSWER, list_words
from gaptools.readers.cleaning.key_sections import KeyedSection, split_key_sections
from gaptools.readers.cleaning.terms import compile_lazily
from gaptools.readers.cleaning.unwrap import ends_sentence
from gaptools.records import Record
from gaptools.text.markup import has_gap, unescape

_MAX_TITLE_WORDS = 12
_MAX_WORDS_PER_ENTRY = 30
_MAX_INSTRUCTION_LENGTH = 200
_INLINE_ANSWERS_ADVICE = "replace each blank by its answer, as in: Il [[dormait]]."
_MISSING_ANSWERS_ADVICE = f'add a key under the heading "Answers", or {_INLINE_ANSWERS_ADVICE}'
_BARE_LABEL = compile_lazily(r"\d{1,2}(?= [A-ZÀ-Ý¿¡\[])")
_FIRST_ENTRY = compile_lazily(r"[\n:]\s?\(?(?:1[.) ]|a\))")
_HORIZONTAL_RULE = compile_lazily(r"[-_=*]{3,}")
# A solved copy of the learner's sheet keeps the blank beside its answer: ____ [[went]], or __[[went]]__.
_BLANK_BESIDE_GAP = compile_lazily(r"(?<!_)_{2,}+ ?(?=\[\[)|(?<=\]\])(?: ?_{3,}+(?! ?\[\[)|__)")
_GAP_NUMBER = compile_lazily(r"\((\d{1,3})\)\s?(?=(?:\([^()\n]{1,60}\) ?)?\[\[)|(?<=\]\]) ?\((\d{1,3})\)")


def clean_document(marked: str, on_warning: Notify) -> list[Record]:
    """Return one record for a text, or one for each exercise of a worksheet.

    `marked` has one paragraph a line, with gaps in markup. `on_warning` is told of an answer key that is discarded.
    """
    marked = _apply_answer_keys(_BLANK_BESIDE_GAP.sub("", marked) if "[[" in marked else marked, on_warning)
    if not has_gap(marked):
        if not is_unanswered_sheet(marked):
            return [clean_line(marked)] if marked else []
        if not (marked := _apply_key_without_heading(marked)):
            raise InputError(f"this sheet has blanks but not their answers; {_MISSING_ANSWERS_ADVICE}")
    records = [_clean_worksheet(lines) for lines in _split_exercises(_punctuate_labels(marked.split("\n")))]
    return [record for record in records if record["text"]]


def is_worksheet(marked: str) -> bool:
    """Return whether `marked` has gaps, or blanks that an answer key may fill."""
    return has_gap(marked) or "{{c" in marked or _can_have_key(marked)


def _can_have_key(marked: str) -> bool:
    # The substring tests are much cheaper than the search for a key heading.
    has_placeholder = any(substring in marked for substring in ("[[", "_", "...", "…", ". . .", "---", "＿", "[ ]"))
    return has_placeholder and (
        headings.KEY_TERM.search(marked) is not None
        if "[[" in marked
        else any(map(headings.match_key_heading, marked.split("\n")))
    )


def _apply_answer_keys(marked: str, on_warning: Notify) -> str:
    """Remove each answer key from `marked`, and fill the preceding blanks from it."""
    if not (_can_have_key(marked) or (_FIRST_ENTRY.search(marked) and headings.KEY_TERM.search(marked))):
        return marked
    lines: list[str] = []
    unused_entry_count = surplus_count = 0
    for section in (sections := list(split_key_sections(marked))):
        entries = parse_entries(section.key_lines)
        filled_lines = fill_blanks(section.lines, entries) if entries else section.lines
        unused_entry_count += len(entries) if filled_lines == section.lines else 0
        surplus_count += (
            _count_surplus_entries(entries, section.lines, filled_lines) if filled_lines != section.lines else 0
        )
        lines += filled_lines
    result = "\n".join(lines)
    if not has_gap(result):
        if not unused_entry_count:
            return marked
        repeats_text = any(map(_is_key_in_text, sections))
        _check_unused_key(result, unused_entry_count, repeats_text)
        if not repeats_text and any(section.has_ambiguous_heading for section in sections):
            on_warning(f"an answer key stays in the text, since no blanks match it; entries: {unused_entry_count}")
            return marked
    if unused_entry_count:
        on_warning(f"removed an answer key from the text; entries: {unused_entry_count}")
    if surplus_count:
        on_warning(f"removed lines of an answer key that fill no blank: {surplus_count}")
    return result


def _count_surplus_entries(entries: list[Entry], lines: list[str], filled_lines: list[str]) -> int:
    """Return how many `entries` lack the label that others of their exercise have, or outnumber the added gaps."""
    labelled_exercises = {entry.exercise for entry in entries if entry.label}
    remark_count = sum(not entry.label and entry.exercise in labelled_exercises for entry in entries)
    answer_count = sum(bool(entry.label) and entry.text != EMPTY_ANSWER for entry in entries)
    gap_count = "\n".join(filled_lines).count("[[") - "\n".join(lines).count("[[")
    return remark_count + max(0, answer_count - gap_count)


def _is_key_in_text(section: KeyedSection) -> bool:
    """Return whether `section` has a key, and its text contains each entry, as a solved copy of a sheet does."""
    entries = parse_entries(section.key_lines)
    words = set(list_words("\n".join(section.lines))) if entries else set()
    return bool(entries) and all(words.issuperset(list_words(entry.text)) for entry in entries)


def _check_unused_key(text: str, entry_count: int, repeats_text: bool) -> None:
    """Raise `InputError` if `text`, whose key filled no blank, is a gap-filling sheet that lacks its answers."""
    if is_unanswered_sheet(text):
        blank_count = count_blanks(text)
        subject = "labels or the wording of the " if blank_count == entry_count else ""
        raise InputError(
            f"this sheet has blanks but not their answers: its {blank_count} blanks do not match the {subject}"
            f"{entry_count} entries of its answer key; number both alike, or {_INLINE_ANSWERS_ADVICE}"
        )
    lines = text.split("\n")
    has_task = any(map(_is_task_description, lines))
    is_drill = (has_task or "(1)" in text) and not any(line.endswith("?") for line in lines)
    if is_drill and not repeats_text and len(text.split()) < entry_count * _MAX_WORDS_PER_ENTRY:
        raise InputError(
            f"this sheet has an answer key of {entry_count} entries, but no blanks were recognized; "
            f"type each blank as ____, or {_INLINE_ANSWERS_ADVICE}"
        )


def _apply_key_without_heading(marked: str) -> str:
    """Return `marked` filled from a numbered list at its end, or an empty string unless the cues confirm the list."""
    lines = marked.split("\n")
    start = max((index for index, line in enumerate(lines) if re.match(r"1[.)]", line)), default=0)
    filled = "\n".join(fill_blanks(lines[:start], parse_entries(lines[start:])))
    gaps = clean_line(filled).get("gaps", [])
    confirmed_count = sum(
        any(word[:2] == gap.get("hint", "")[:2] for word in gap["answer"].lower().split()) for gap in gaps
    )
    return filled if 2 * confirmed_count > len(gaps) and not count_blanks("\n".join(lines[start:])) else ""


def _punctuate_labels(lines: list[str]) -> list[str]:
    """Add a full stop to the item numbers in `lines` that have none, as in "1 We [[went]]." before "2 She [[saw]]."."""
    numbers = {index: int(match[0]) for index, line in enumerate(lines) if (match := _BARE_LABEL.match(line))}
    return [
        line.replace(" ", ". ", 1)
        if index in numbers and numbers[index] in (numbers.get(index - 1, -2) + 1, numbers.get(index + 1, 0) - 1)
        else line
        for index, line in enumerate(lines)
    ]


def clean_line(marked: str) -> Record:
    """Return the record for `marked`, with its markup converted to gaps and its cues to hints."""
    marked = convert_cloze_markup(marked)
    if "[[" not in marked and "\\[" not in marked:
        return {"text": marked}
    text, gaps = parse_choice_markup(marked)
    if not gaps:
        return {"text": text}
    text, gaps = move_cues(text, gaps)
    return {"text": text, "gaps": gaps}


def clean_question(marked: str) -> Record:
    """Clean `marked` as `clean_line` does, remove its answer key, and move an opening instruction to its field."""
    return _extract_instruction(clean_line(remove_answer_keys(convert_cloze_markup(marked))))


def remove_answer_keys(marked: str) -> str:
    """Return `marked` without the answer keys that follow its gaps."""
    if not (has_gap(marked) and _can_have_key(marked)):
        return marked
    return "\n".join(line for section in split_key_sections(marked) for line in section.lines)


def _extract_instruction(record: Record) -> Record:
    if "gaps" not in record:
        return record
    text, first_gap = record["text"], record["gaps"][0]["start"]
    first_line, line_break, _ = text[:first_gap].partition("\n")
    is_own_line = line_break and headings.parse_instruction(first_line)
    if opening := first_line if is_own_line else headings.find_opening_instruction(text[:first_gap]):
        end = len(text) - len(text[len(opening) :].lstrip())
        record["text"], record["gaps"] = remove_spans(text, record["gaps"], [(0, min(end, first_gap))])
        record["instruction"] = headings.parse_instruction(opening) or opening
    return record


def _split_exercises(lines: list[str]) -> Iterator[list[str]]:
    """Split `lines` before each heading or instruction between two gaps, and around an exercise without gaps."""
    start, next_start, seen_gap, open_heading = 0, None, False, None
    for index, line in enumerate(lines):
        if headings.is_exercise_heading(line) and not has_gap(line):
            if open_heading is not None:
                yield from filter(None, (lines[start:open_heading], lines[open_heading:index]))
                start, next_start, seen_gap = index, None, False
            open_heading = index
        if has_gap(line):
            open_heading = None
            if next_start is not None:
                yield lines[start:next_start]
                start, next_start = next_start, None
            seen_gap = True
        elif seen_gap and next_start is None and headings.is_exercise_heading(line):
            next_start = index
        elif seen_gap and next_start is None and _starts_exercise(lines, index):
            is_titled = not has_gap(lines[index - 1]) and _is_title_candidate(lines[index - 1])
            next_start = index - is_titled
    yield from filter(None, (lines[start:open_heading], lines[open_heading:] if open_heading is not None else []))


def _starts_exercise(lines: list[str], index: int) -> bool:
    """Return whether `lines[index]` is an instruction, and neither a line of a story nor an item of a list."""
    is_item = _is_numbered(lines[index - 1 : index + 1]) and _is_numbered(lines[index : index + 2])
    precedes_list = _is_numbered(lines[index + 1 : index + 3])
    return not is_item and headings.parse_instruction(lines[index], strict=not precedes_list) is not None


def _clean_worksheet(lines: list[str]) -> Record:
    lines = [
        line for line in lines if has_gap(line) or not (_HORIZONTAL_RULE.fullmatch(line) or headings.is_form_line(line))
    ]
    title, instruction, body = _parse_preamble(lines)
    is_single_item = bool(title or instruction) and len(body) == 1 and body[0].startswith(("1.", "1)", "a)"))
    if is_single_item or _is_numbered(body):
        body = [line[label.end() :] if (label := _match_item_label(line)) else line for line in body]
    record = clean_line(_remove_gap_numbers("\n".join(body)))
    if not instruction:
        record = _extract_instruction(record)
    if title:
        record["title"] = unescape(title)
    if instruction:
        record["instruction"] = unescape(instruction)
    return record


def _remove_gap_numbers(marked: str) -> str:
    """Remove consecutive gap numbers, as in "(1) [[went]]", since the writers number gaps themselves."""
    numbers = [int(before or after) for before, after in _GAP_NUMBER.findall(marked)]
    is_sequence = len(numbers) > 1 and all(later == earlier + 1 for earlier, later in pairwise(numbers))
    return _GAP_NUMBER.sub("", marked) if is_sequence else marked


def _parse_preamble(lines: list[str]) -> tuple[str, str, list[str]]:
    """Return the title and the instruction that precede the first gap, and the remaining lines."""
    first_gap = next((index for index, line in enumerate(lines) if has_gap(line)), 0)
    is_numbered = _is_numbered(lines)
    is_drill = len(lines) - first_gap > 1 and all(map(has_gap, lines[first_gap:]))
    may_have_title = is_numbered or _can_have_title(lines[:first_gap], lines[first_gap:])
    titles: list[str] = []
    instructions: list[str] = []
    passage: list[str] = []
    preamble = list(takewhile(lambda line: not _match_item_label(line), lines[:first_gap]))
    has_passage = sum(ends_sentence(line) and not _is_task_description(line) for line in preamble) > 1
    consumed_count = 0
    for whole_line in lines[:first_gap]:
        heading, line = headings.split_exercise_heading(whole_line)
        if (instruction := headings.parse_instruction(line)) is not None:
            titles.append(heading)
            instructions.append(instruction)
        elif is_numbered and _match_item_label(line):
            break
        elif heading or (may_have_title and not instructions and not passage and _is_title_candidate(line)):
            titles.append(whole_line)
        elif (
            headings.is_worked_example(line)
            or headings.is_task_heading(line, is_drill and not instructions)
            or (is_numbered and len(line) < _MAX_INSTRUCTION_LENGTH and not (has_passage or passage))
            or instructions == [""]  # the previous line was only "Consigne :"
        ):
            instructions.append(line)
        elif is_numbered:  # a reading passage, which the instruction may follow
            passage.append(whole_line)
        else:
            break
        consumed_count += 1
    return " – ".join(filter(None, titles)), " ".join(filter(None, instructions)), passage + lines[consumed_count:]


def _is_task_description(line: str) -> bool:
    is_instruction = headings.parse_instruction(line) is not None or headings.is_task_heading(line, precedes_drill=True)
    return is_instruction or headings.is_exercise_heading(line) or headings.is_worked_example(line)


def _can_have_title(preamble: list[str], items: list[str]) -> bool:
    """Return whether `preamble` may hold a title. The first lines of a poem resemble titles and must stay."""
    if any(headings.parse_instruction(line) is not None or headings.is_exercise_heading(line) for line in preamble):
        return True
    return any(map(ends_sentence, items[:1])) and sum(map(_is_title_candidate, preamble)) == 1


def _is_title_candidate(line: str) -> bool:
    is_open = line.endswith((",", ":", ";")) or headings.is_worked_example(line)
    return len(line.split()) <= _MAX_TITLE_WORDS and not ends_sentence(line) and not is_open


def _match_item_label(line: str) -> re.Match[str] | None:
    label = headings.ITEM_LABEL.match(line)
    # "M." is a title, and a hyphen may open a line of dialogue.
    return label if label and label.end() < len(line) and not label[0].startswith(("M.", "-")) else None


def _is_numbered(lines: list[str]) -> bool:
    """Return whether `lines` has two consecutive labels. A single label may be a date or an initial."""
    labels = [label["ordinal"] or "" for line in lines if (label := _match_item_label(line))]
    if len(labels) > 2 and set(labels) == {"A", "B"}:  # two speakers
        return False
    ordinals = [int(text) if text.isdigit() else ord(text or "•") for text in labels]
    return labels.count("") > 1 or any(later == earlier + 1 for earlier, later in pairwise(ordinals))
