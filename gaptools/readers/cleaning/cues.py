"""Moves cues in parentheses, such as "(aller)", from an exercise's text to the hints of its gaps."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from typing import Literal

from gaptools.readers.cleaning.headings import contains_grammar_term
from gaptools.readers.cleaning.terms import TERMS, compile_lazily
from gaptools.records import Gap, make_gap

_MAX_CUE_WORDS = 7
_SPACE = r"[ \xa0\u202f]"
_CUE = compile_lazily(r"\(([^()\n]{1,60})\)")
_CUE_INSIDE = compile_lazily(rf"(.*\S){_SPACE}\(([^()]{{1,60}})\)")
_LINE_END = compile_lazily(r"[ \xa0\u202f.!?]*+(?:\n|\Z)")
_INFINITIVE = compile_lazily(rf"{TERMS.infinitive_prefixes}*+{TERMS.infinitives}(?:\s?[,/].*)?", re.IGNORECASE)
# A phrase that starts with a preposition or a conjunction: "(avec sa mère)", but not "(à + le)" or "(en / y)".
_ASIDE = compile_lazily(rf"{TERMS.aside_openers}(?!\s{TERMS.disjunctions}\s)(?:\s[\w'’-]+)+")


@dataclass(frozen=True)
class _Cue:
    start: int
    end: int
    hints: dict[int, str]
    """The hint for each gap that the cue applies to, by gap index."""
    side: Literal["before", "after", "line edge"]


def move_cues(text: str, gaps: list[Gap]) -> tuple[str, list[Gap]]:
    """Return `text` without its cues, and `gaps` with the cues as hints and with updated offsets.

    A parenthesis is a cue when most gaps have one, or when it looks like the dictionary form of the answer.
    """
    if "(" not in text:
        return text, gaps
    cues = [cue for cue in _find_cues(text, gaps) if not _is_aside(cue, gaps)]
    cued = {index for cue in cues for index in cue.hints}
    if len(cued) * 2 <= len(gaps):
        cues = [cue for cue in cues if all(_is_base_form(hint, gaps[index]) for index, hint in cue.hints.items())]
    hints = {index: hint for cue in cues for index, hint in cue.hints.items()}
    removal_spans = [_get_removal_span(text, cue) for cue in cues]
    hinted: list[Gap] = []
    for index, gap in enumerate(gaps):
        if index in hints:
            gap = {**gap, "hint": hints[index]}
        elif "hint" not in gap and len(gap["answer"]) < 200 and (inside := _CUE_INSIDE.fullmatch(gap["answer"])):
            removal_spans.append((gap["start"] + inside.end(1), gap["end"]))
            gap = {**gap, **make_gap(text, gap["start"], gap["start"] + inside.end(1)), "hint": inside[2].strip()}
        hinted.append(gap)
    return remove_spans(text, hinted, removal_spans)


def remove_spans(text: str, gaps: list[Gap], removal_spans: list[tuple[int, int]]) -> tuple[str, list[Gap]]:
    """Remove `removal_spans`, which must not overlap `gaps`, from `text`, and shift the gaps accordingly."""
    segments: list[str] = []
    ends, reshifted_gaps = [0], [0]
    for start, end in sorted(removal_spans):
        start = max(start, ends[-1])
        segments.append(text[ends[-1] : start])
        ends.append(end)
        reshifted_gaps.append(reshifted_gaps[-1] + end - start)
    shifted_gaps: list[Gap] = []
    for gap in gaps:
        shift = reshifted_gaps[bisect_left(ends, gap["start"] + 1) - 1]
        shifted_gaps.append({**gap, "start": gap["start"] - shift, "end": gap["end"] - shift})
    return "".join(segments) + text[ends[-1] :], shifted_gaps


def _find_cues(text: str, gaps: list[Gap]) -> list[_Cue]:
    starts = [gap["start"] for gap in gaps]
    breaks = [-1, *(match.start() for match in re.finditer("\n", text)), len(text)]
    candidate_lists: list[list[_Cue]] = []
    for match in _CUE.finditer(text):
        start, end, hint = *match.span(), match[1].strip()
        following = bisect_left(starts, start)
        left = gaps[following - 1]["end"] if following else 0
        right = starts[following] if following < len(gaps) else len(text)
        if left > start or right < end or not _is_cue_candidate(hint):
            continue
        candidates: list[_Cue] = []
        if following and start - left <= 2 and not text[left:start].strip(" \xa0\u202f"):
            candidates.append(_Cue(start, end, {following - 1: hint}, "after"))
        if following < len(gaps) and right - end <= 2 and not text[end:right].strip(" \xa0\u202f"):
            candidates.append(_Cue(start, end, {following: hint}, "before"))
        line = bisect_left(breaks, start)
        if not candidates and (start == breaks[line - 1] + 1 or _LINE_END.match(text, end)):
            on_line = range(bisect_left(starts, breaks[line - 1]), bisect_left(starts, breaks[line]))
            parts = re.split(r"\s*[,/;]\s*", hint) if len(on_line) > 1 else [hint]
            if len(parts) == len(on_line):
                candidates.append(_Cue(start, end, dict(zip(on_line, parts, strict=True)), "line edge"))
        candidate_lists.append(candidates)
    return _assign_cues(candidate_lists, gaps)


def _assign_cues(candidate_lists: list[list[_Cue]], gaps: list[Gap]) -> list[_Cue]:
    """Select at most one cue for each gap. A cue between two gaps takes the side of the unambiguous cues."""
    sides = [candidates[0].side for candidates in candidate_lists if len(candidates) == 1]
    majority_side = "before" if sides.count("before") > sides.count("after") else "after"
    assigned: set[int] = set()
    cues: list[_Cue] = []
    for candidates in candidate_lists:
        for cue in sorted(candidates, key=lambda cue: cue.side != majority_side):
            if all(
                index not in assigned and gaps[index].get("hint", hint) == hint for index, hint in cue.hints.items()
            ):
                assigned.update(cue.hints)
                cues.append(cue)
                break
    return cues


def _is_cue_candidate(words: str) -> bool:
    """Return False for dates, references and full remarks, which belong to the text."""
    is_remark = len(words.split()) > _MAX_CUE_WORDS or words.endswith(("!", "…")) or re.search(r"\d\d", words)
    return any(map(str.isalpha, words)) and not is_remark


def _is_aside(cue: _Cue, gaps: list[Gap]) -> bool:
    return any(
        _ASIDE.fullmatch(hint) and not contains_grammar_term(hint) and not _matches_answer_prefix(hint, gaps[index])
        for index, hint in cue.hints.items()
    )


def _is_base_form(hint: str, gap: Gap) -> bool:
    return _matches_answer_prefix(hint, gap) or _INFINITIVE.fullmatch(hint) is not None


def _matches_answer_prefix(hint: str, gap: Gap) -> bool:
    """Return whether `gap` already has a hint, or its answer has a word with the first three letters of `hint`."""
    return "hint" in gap or any(word[:3] == hint[:3].lower().strip() for word in gap["answer"].lower().split())


def _get_removal_span(text: str, cue: _Cue) -> tuple[int, int]:
    """Return the span of `cue`, extended by an adjacent space that its removal makes redundant."""
    before, after = text[cue.start - 1 : cue.start], text[cue.end : cue.end + 1]
    if cue.side == "before" or before in ("", "\n"):
        needs_space = before.isalnum() or before in (",", ".")
        return cue.start, cue.end + (after.isspace() and not needs_space)
    return cue.start - (before.isspace() and not after.isalnum()), cue.end
