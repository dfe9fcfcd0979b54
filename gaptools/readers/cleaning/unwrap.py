"""Joins the lines of hard-wrapped prose, and keeps the items of a drill or a list on separate lines."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from gaptools.readers.cleaning.headings import ITEM_LABEL, is_exercise_heading, match_key_heading
from gaptools.readers.cleaning.hyphenation import HyphenationLexicon
from gaptools.readers.cleaning.terms import TERMS, compile_lazily

_MIN_COLUMN_WIDTH = 15
_NARROW_BLOCK_RATIO = 0.85
_MIN_PAGE_WIDTH = 30
_FULL_LINE_RATIO = 0.8
_TAIL_LENGTH = 80
_CLOSERS = "\"'’”»«“‘›‹)]*_ \xa0\u202f"
_CUE_AT_END = compile_lazily(r"\([^()]*\)$")
_FIRST_LETTER = compile_lazily(r"[\[(\"'«“‘_ \xa0]*+(.?)")
_NEW_SPEAKER = compile_lazily(r"(?:--|[—–])|[A-ZÀ-Ý]\w{0,20}\s?: [A-ZÀ-Ý\[]")
_INNER_PUNCTUATION = compile_lazily(r"[a-zà-ÿ][.!?,] ")
_INNER_STOP = compile_lazily(r"[a-zà-ÿ]{3}\s?[.!?] [A-ZÀ-Ý¿¡]")
_OPEN_PHRASE = compile_lazily(rf"\b{TERMS.open_phrases}$")
_NON_FINAL_WORD = compile_lazily(TERMS.non_final_words)


def unwrap(text: str, block_starts: Collection[int] = ()) -> str:
    """Return `text` with one line for each paragraph or item. An empty line ends a paragraph and is removed.

    `block_starts` holds the indices of further lines at which the column width may change.
    """
    lines = [line.strip() for line in text.split("\n")]
    layouts = _measure_blocks(lines, block_starts)
    joined = [False] * len(lines)
    # Iterate backwards: lines in lower case form one sentence only if terminal punctuation follows.
    is_terminated = False
    for index in reversed(range(len(lines))):
        line, following = lines[index], lines[index + 1] if index + 1 < len(lines) else ""
        joined[index] = bool(line and following) and _is_continued(line, following, layouts[index], is_terminated)
        is_terminated = ends_sentence(line) or line.endswith(":") or (joined[index] and is_terminated)
    lexicon = HyphenationLexicon(text)
    segments = [
        lexicon.append_separator(line, lines[index + 1]) if joined[index] else line + "\n"
        for index, line in enumerate(lines)
        if line
    ]
    return "".join(segments).rstrip("\n")


def ends_sentence(line: str) -> bool:
    """Return whether `line` ends in terminal punctuation, ignoring closing quotes and a cue."""
    tail = line[-_TAIL_LENGTH:]
    if tail.endswith(")") and _CUE_AT_END.sub("", tail).rstrip(_CLOSERS).endswith(tuple(".!?…")):
        return True
    return tail.rstrip(_CLOSERS).endswith((".", "!", "?", "…")) and not _ends_in_non_final_word(tail)


def _ends_in_non_final_word(line: str) -> bool:
    return _NON_FINAL_WORD.fullmatch(line.rpartition(" ")[2]) is not None


def starts_in_lower_case(line: str) -> bool:
    """Return whether the first character of `line` after opening quotes and brackets is a lower-case letter."""
    first = _FIRST_LETTER.match(line)
    return first is not None and first[1].islower()


@dataclass(frozen=True)
class _Layout:
    width: int
    is_wrapped: bool = False
    """Whether a substantial share of the full lines end inside a sentence."""
    is_prose: bool = False
    """Whether most lines do, so that a full stop at the end of a full line does not end the paragraph."""

    def is_full(self, line: str, following: str, ratio: float = _FULL_LINE_RATIO) -> bool:
        return len(line) + 1 + len(following[:40].partition(" ")[0]) > self.width * ratio


def _measure_blocks(lines: list[str], block_starts: Collection[int]) -> list[_Layout]:
    """Return the layout of each line: the document's, or its block's if that is wrapped at a smaller width."""
    document = _measure(lines, _MIN_COLUMN_WIDTH if block_starts else _MIN_PAGE_WIDTH)
    layouts = [document] * len(lines)
    bounds = sorted({0, len(lines), *block_starts, *(index for index, line in enumerate(lines) if not line)})
    for start, end in pairwise(bounds):
        block = list(filter(None, lines[start:end]))
        if len(block) < 3 or not (block_starts or ends_sentence(block[-1])):
            continue
        if max(map(len, block)) < max(document.width * _NARROW_BLOCK_RATIO, _MIN_PAGE_WIDTH):
            layout = _measure(block, _MIN_COLUMN_WIDTH)
            if layout.is_wrapped and (any(map(_INNER_STOP.search, block)) or any(map(_OPEN_PHRASE.search, block))):
                layouts[start:end] = [layout] * (end - start)
    return layouts


def _measure(lines: list[str], min_width: int) -> _Layout:
    breaks = [(line, following) for line, following in pairwise(lines) if line and following]
    if not breaks:
        return _Layout(0)
    layout = _Layout(sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10])
    sample = breaks[:: len(breaks) // 2000 + 1]
    full = [pair for pair in sample if layout.is_full(*pair)]
    unterminated = [pair for pair in full if not ends_sentence(pair[0]) and not ITEM_LABEL.match(pair[1])]
    # Verse and unpunctuated sentences also lack terminal punctuation, but have no sentence boundary inside a line.
    continued_count = sum(
        _has_continuation_cue(line, following) or bool(_INNER_STOP.search(line)) for line, following in unterminated
    )
    is_wrapped = layout.width >= min_width and continued_count > 0 and continued_count >= len(full) / 5
    is_punctuated = sum(bool(_INNER_PUNCTUATION.search(line)) for line, _ in sample) >= len(sample) / 5
    return _Layout(layout.width, is_wrapped, is_wrapped and is_punctuated and len(unterminated) >= len(sample) / 2)


def _is_continued(line: str, following: str, layout: _Layout, is_terminated: bool) -> bool:
    if line.rfind("[[") > line.rfind("]]") and "]]" in following:
        return True
    if _is_hyphenated(line, following):
        return True
    if _is_key_heading(following) or (_is_key_heading(line) and len(line) < _MIN_PAGE_WIDTH):
        return False
    is_full = layout.is_wrapped and layout.is_full(line, following)
    if ends_sentence(line) or line.endswith(":"):
        if ITEM_LABEL.match(following) or _NEW_SPEAKER.match(following) or is_exercise_heading(following):
            return False
        if len(following) < layout.width / 2 and following[-1].isalnum():  # a heading
            return False
        return (
            layout.is_prose and is_full and (starts_in_lower_case(following) or layout.is_full(line, following, 0.95))
        )
    if ITEM_LABEL.match(following) and not (is_full and layout.is_prose and not ITEM_LABEL.match(line)):
        return False
    if is_full:
        return is_terminated or layout.is_prose
    return is_terminated and _has_continuation_cue(line, following) and not is_exercise_heading(line)


def _is_key_heading(line: str) -> bool:
    heading = None if line[0].islower() else match_key_heading(line)
    return heading is not None and (not (heading["prefix"] or heading["suffix"]) or heading[0][-1].isdigit())


def _has_continuation_cue(line: str, following: str) -> bool:
    """Return whether the words around the line break indicate that the sentence continues."""
    return (
        starts_in_lower_case(following)
        or following[0] in "!?;»"
        or _ends_in_non_final_word(line)
        or (following[0].isupper() and bool(_OPEN_PHRASE.search(line[-_TAIL_LENGTH:])))
    )


def _is_hyphenated(line: str, following: str) -> bool:
    return line.endswith("-") and line[-2:-1].isalpha() and following[0].isalpha() and (" " in line or " " in following)
