"""Parses and formats the gap markup `[[answer|alternative::hint [choice|choice]]]`. A backslash escapes."""

import re
from collections.abc import Sequence

from gaptools.errors import InputError
from gaptools.records import Gap
from gaptools.text.blanks import enumerate_blanks

_ESCAPE = re.compile(r"\\(?:([\\\[\]|:])|u\{(?!0*[dD][89a-fA-F]\w\w\})(10[0-9a-fA-F]{4}|[0-9a-fA-F]{1,5})\})")
# A gap may be wrapped over a line break, but not over an empty line.
_GAP_BODY = r"(?:[^\\\[\]\n]++|\\.|\n(?![ \t]*+\n))*+"
_CHOICE = r"(?:[^\\\[\]|\n]++|\\.|\n(?![ \t]*+\n))*+"
_CHOICES = rf"(?<=\s)\[{_CHOICE}(?:\|{_CHOICE})++\][^\S\n]*+"
TOKEN = re.compile(rf"\\[\\\[\]]|\[\[(?P<gap>{_GAP_BODY}(?:{_CHOICES})?)\]\]")
"""Matches a gap, and also an escaped bracket or backslash, so that a search skips those."""

_BEFORE_CHOICES = re.compile(_GAP_BODY)
_NEXT_CHOICE = re.compile(rf"[\[|]({_CHOICE})")
_SEPARATOR = re.compile(r"\\[\\|:]|(\||::)")
_SPECIAL_IN_TEXT = re.compile(r"\\(?=[\\\[\]|:]|u\{|[^ -~]|\Z)|\[(?=\[|\Z)|(?<=\[)\[|\](?=\])|(?<=\])\]|\A[\[\]]")
_SPECIAL_IN_GAP = re.compile(r"[\\\[\]|]|:(?=:|\Z)|\A:")
_UNSTABLE_SPACE = re.compile(r"\A\s|\s\Z|\n")


class MarkupError(InputError):
    """The markup `marked` has a malformed gap at `offset`."""

    def __init__(self, problem: str, marked: str, offset: int) -> None:
        self.line = marked.count("\n", 0, offset) + 1
        before = marked[max(0, offset - 25) : offset].rpartition("\n")[2]
        after = marked[offset : offset + 35].partition("\n")[0]
        super().__init__(
            f'{problem} in "{(before + after).strip()}"; write a gap as [[answer]], or \\[\\[ and \\]\\] for brackets'
        )


def parse_markup(marked: str) -> tuple[str, list[Gap]]:
    """Return the plain text of `marked` and its gaps. Spaces just inside the brackets are not part of a gap."""
    _check_brackets(marked)
    segments: list[str] = []
    gaps: list[Gap] = []
    length = read_offset = 0
    for match in TOKEN.finditer(marked):
        if match["gap"] is None:
            continue
        body, choices = _split_choices(match["gap"])
        typed, alternatives, hint = _split_gap(body)
        if not typed.strip():
            raise MarkupError("a gap has no answer", marked, match.start())
        following = marked[match.end() : match.end() + 1]
        left, right = _get_outer_spaces(typed, marked[match.start() - 1 : match.start()], following)
        before, answer = unescape(marked[read_offset : match.start()]) + left, unescape(typed.strip())
        start = length + len(before)
        gap: Gap = {"start": start, "end": start + len(answer), "answer": answer}
        if hint:
            gap["hint"] = hint
        if alternatives:
            gap["alternatives"] = alternatives
        if choices:
            gap["choices"] = choices
        gaps.append(gap)
        segments += before, answer, right
        length, read_offset = gap["end"] + len(right), match.end()
    return "".join(segments) + unescape(marked[read_offset:]), gaps


def format_markup(text: str, gaps: Sequence[Gap]) -> str:
    """Return `text` with `gaps` marked. A gap that overlaps an earlier one is omitted."""
    segments: list[str] = []
    written_offset = 0
    for _, gap in enumerate_blanks({"text": text, "gaps": list(gaps)}):
        answers = [text[gap["start"] : gap["end"]], *gap.get("alternatives", ())]
        marked_gap = format_gap(answers, gap.get("hint", ""), gap.get("choices", ()))
        segments += escape(text[written_offset : gap["start"]]), marked_gap
        written_offset = gap["end"]
    return "".join(segments) + escape(text[written_offset:])


def has_gap(marked: str) -> bool:
    return "[[" in marked and any(match["gap"] is not None for match in TOKEN.finditer(marked))


def format_gap(answers: Sequence[str], hint: str = "", choices: Sequence[str] = ()) -> str:
    """Return the markup of a gap that accepts `answers`. Fewer than two `choices` are omitted."""
    body = "|".join(map(_escape_in_gap, answers)) + (f"::{_escape_in_gap(hint)}" if hint else "")
    return f"[[{body} [{'|'.join(map(_escape_in_gap, choices))}]]]" if len(choices) > 1 else f"[[{body}]]"


def escape(text: str) -> str:
    """Escape `text` so that `parse_markup` returns it unchanged, even adjacent to a gap."""
    return _SPECIAL_IN_TEXT.sub(r"\\\g<0>", text)


def unescape(marked: str) -> str:
    return _ESCAPE.sub(lambda match: match[1] or chr(int(match[2], 16)), marked) if "\\" in marked else marked


def escape_code_point(match: re.Match[str]) -> str:
    """Return the escape sequence for the character in `match`, such as `\\u{d}` for a carriage return."""
    return f"\\u{{{ord(match[0]):x}}}"


def _escape_in_gap(part: str) -> str:
    return _UNSTABLE_SPACE.sub(escape_code_point, _SPECIAL_IN_GAP.sub(r"\\\g<0>", part))


def _split_choices(content: str) -> tuple[str, list[str]]:
    """Return the `content` of a gap without its list of choices, and those choices."""
    if "[" not in content or (body := _BEFORE_CHOICES.findall(content)[0]) == content:
        return content, []
    choices = (" ".join(re.split(r" *\n *", choice.strip())) for choice in _NEXT_CHOICE.findall(content, len(body)))
    return body.rstrip(), [unescape(choice) for choice in choices if choice]


def _split_gap(body: str) -> tuple[str, list[str], str]:
    """Return the unstripped answer, the alternatives and the hint in `body`."""
    answers: list[str] = []
    hint, read_offset = "", 0
    for match in _SEPARATOR.finditer(body):
        if match[1]:
            answers.append(body[read_offset : match.start()])
            read_offset = match.end()
        if match[1] == "::":
            hint = body[read_offset:]
            break
    else:
        answers.append(body[read_offset:])
    if len(answers) > 1 or hint:  # a space before "|" or "::" only pads the separator
        answers[0] = answers[0].rstrip() + body[len(body.rstrip()) :]
    return answers[0], [unescape(other.strip()) for other in answers[1:] if other.strip()], unescape(hint.strip())


def _get_outer_spaces(typed: str, before: str, after: str) -> tuple[str, str]:
    """Return the outer spaces of `typed` that the text needs, as in `Il[[ dort]]` but not `[[ dort ]].`"""
    left, right = typed[: -len(typed.lstrip())], typed[len(typed.rstrip()) :]
    keep_left = before.isalnum() or before in tuple(",.;:!?]")
    keep_right = after.isalnum() or after == "(" or (not left and after in tuple("[;:!?»"))
    return left[:1] if keep_left else "", right[:1] if keep_right else ""


def _check_brackets(marked: str) -> None:
    """Raise `MarkupError` if `marked` has a malformed gap. Balanced brackets, as in `[[1, 2], [3, 4]]`, are text."""
    masked = TOKEN.sub(lambda match: re.sub(".", " ", match[0]), marked)
    if "[[" not in masked and "]]" not in masked:
        return
    has_gaps = has_gap(marked)
    offset = 0
    for line in masked.split("\n"):
        unclosed_count = line.count("[") - line.count("]")
        if "[[" in line and (has_gaps or unclosed_count > 0):
            raise MarkupError("[[ is never closed", marked, offset + line.index("[["))
        if "]]" in line and has_gaps and unclosed_count < 0:
            raise MarkupError("]] closes nothing", marked, offset + line.index("]]"))
        offset += len(line) + 1
