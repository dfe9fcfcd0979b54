"""Finds the lettered options of a multiple-choice sheet or a word bank, and resolves a key of letters against them."""

from dataclasses import dataclass, field
from itertools import zip_longest

from gaptools.errors import InputError
from gaptools.readers.cleaning.blanks import find_blanks
from gaptools.readers.cleaning.headings import EXERCISE_HEADING
from gaptools.readers.cleaning.key_variants import PADDING
from gaptools.readers.cleaning.terms import compile_lazily
from gaptools.readers.cleaning.unwrap import ends_sentence

_OPTION_LABEL = compile_lazily(r"(?<!\S)[(\[]?([a-zA-Z])(?:[)\]]\s*+|\.\s++)(?=\S)")
_LETTER_ANSWER = compile_lazily(r"([a-zA-Z])(?:(?P<mark>[.):]|\s[–—=-])?(?:\s++(?P<text>.+))?)")
_BRACKETED_OPTIONS = compile_lazily(
    r"[(\[](?=[aA][.)] ?[^\W_][^()\[\]]*? [bB][.)])(?:[^()\[\]]|(?<=\b[a-hA-H])\))*+[)\]]"
)
_OPTION_PADDING = PADDING + "/Ø"


@dataclass
class OptionList:
    """The options by lower-case letter, and their span in each line, by line index."""

    exercise: str
    options: dict[str, str] = field(default_factory=dict)
    spans: dict[int, tuple[int, int]] = field(default_factory=dict)


def find_option_lists(lines: list[str]) -> list[OptionList]:
    """Return each run of at least two options in `lines` that is lettered from "a" and contains no blank."""
    option_lists = [current := OptionList(exercise := "")]
    for index, line in enumerate(lines):
        if heading := EXERCISE_HEADING.match(line):
            exercise = heading["number"]
            continue
        start, end = _find_option_bounds(line)
        labels = list(_OPTION_LABEL.finditer(line, start, end))
        for label, following in zip_longest(labels, labels[1:]):
            letter = label[1].lower()
            if letter == "a":
                option_lists.append(current := OptionList(exercise))
            elif ord(letter) - ord("a") != len(current.options) or not current.spans.keys() & {index - 1, index}:
                continue
            text = line[label.end() : following.start() if following else end].strip(_OPTION_PADDING)
            current.options[letter] = text if "(" in text else text.rstrip(")]")
            current.spans.setdefault(index, (len(line[: label.start()].rstrip()), end))
    return [option_list for option_list in option_lists if len(option_list.options) > 1]


def _find_option_bounds(line: str) -> tuple[int, int]:
    """Return the span of `line` that can hold options: a pair of brackets, or the text after the last blank."""
    if brackets := _BRACKETED_OPTIONS.search(line):
        return brackets.span()
    start = max((blank.end() for blank in find_blanks(line)), default=0)
    # In "I ____ a) go b) goes home.", the end of the last option is unknown.
    is_embedded = start and _OPTION_LABEL.match(line[start:].lstrip()) and ends_sentence(line)
    return len(line) if is_embedded else start, len(line)


def resolve_letters(answers: list[str], option_lists: list[OptionList]) -> list[tuple[str, list[str]]]:
    """Return the selected option and the choices for each of `answers`, or an empty list if they select no options.

    `option_lists` applies if it has one list for each answer, or a single word bank.
    """
    if len(option_lists) == 1 and len(set(answers)) > 1:
        option_lists = option_lists * len(answers)
    if len(option_lists) != len(answers):
        return []
    pairs = [(answer, option_list.options) for answer, option_list in zip(answers, option_lists, strict=True)]
    by_letter = [_get_option(answer, options) for answer, options in pairs]
    by_text = [answer if answer in options.values() else "" for answer, options in pairs]
    if all(by_letter) and all(by_text) and by_letter != by_text:
        raise InputError("the answer key can be read both as letters and as words; write each entry as in: 1. b) an")
    selected = by_letter if all(by_letter) else by_text
    choices = [list(options.values()) for _, options in pairs]
    return list(zip(selected, choices, strict=True)) if all(selected) else []


def check_no_letters(answers: list[str], has_options: bool) -> None:
    """Raise `InputError` if `answers`, which select no options, are letters of options and not words such as "a"."""
    matches = [match for answer in answers if (match := _LETTER_ANSWER.fullmatch(answer))]
    letters = [match[1].lower() for match in matches if match["mark"] or not match["text"]]
    has_consonant = not set(letters).isdisjoint("bcd")
    if (has_options and has_consonant) or (len(letters) == len(answers) and (has_options or has_consonant)):
        raise InputError(
            "the answer key gives letters that do not match one list of options, such as a) go b) goes, for each "
            "blank; write the answers in the key as words"
        )


def _get_option(answer: str, options: dict[str, str]) -> str:
    """Return the option that `answer`, such as "b" or "b) goes", selects, or an empty string."""
    if not (match := _LETTER_ANSWER.fullmatch(answer)):
        return ""
    option = options.get(match[1].lower(), "")
    return option if (match["text"] or option).lower() == option.lower() else ""
