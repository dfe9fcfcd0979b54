"""Converts the answer that a key gives for a blank to a gap, without remarks and words that repeat the sentence."""

import re
from typing import NamedTuple

from gaptools.readers.cleaning.gap_syntax import format_choice_gap
from gaptools.readers.cleaning.key_options import OptionList, check_no_letters, resolve_letters
from gaptools.readers.cleaning.key_variants import PADDING, AmbiguousEntryError, are_variants, expand_variants
from gaptools.readers.cleaning.terms import TERMS, compile_lazily

WORD = compile_lazily(r"[^\W_]+")
EMPTY_ANSWER = "Ø"

_CONTEXT_LENGTH = 80
_APOSTROPHES = ("'", "’")
_CUE = compile_lazily(r"(?<![\w)])\([^()]*+\)")
_CLAUSE_BOUNDARY = compile_lazily(r"[^\w\s'’-]|_|--")
_LAST_WORD = compile_lazily(r"([^\W_]+)\s*+(\([^()]*+\))?\s*+$")
_STEM = compile_lazily(r"[^\W\d_]+$")
_DETACHED_STEM = compile_lazily(r"(?<!\S)([^\W\d_]+)\s$")
_VOWELS = "aeiouyàéóAEIOUYÀÉÓ"
_ELIDABLE_WORD = compile_lazily(TERMS.elidable_words)
_REFLEXIVE_SUBJECT = compile_lazily(TERMS.reflexive_subjects)
_REFLEXIVE_CUE = compile_lazily(rf"\b{TERMS.reflexive_markers}")
_OPEN_ANSWER = compile_lazily(rf"\b{TERMS.open_answers}", re.IGNORECASE)
_SHORT_REPLY = compile_lazily(rf"{TERMS.reply_words},", re.IGNORECASE)
_PART_SEPARATOR = compile_lazily(r"\s*(?:[,;:]\s|\s[–—=-]\s|[→⇒]|[=-]>|(?<=[^\W\d]{4})[.!]\s)\s*")
_SENTENCE_START = compile_lazily(r"(?<!\S)[A-ZÀ-Ý][a-zà-ÿ]+ [a-zà-ÿ]")


class Blank(NamedTuple):
    """The span of a blank, or of other text to replace, in a list of lines."""

    line_index: int
    start: int
    end: int


class Answer(NamedTuple):
    """A key's text for one blank. `is_aligned` says that it was cut from a copy of the blank's sentence."""

    text: str
    is_aligned: bool = False


def remove_cues(line: str) -> str:
    """Remove the parentheses from `line` that are not attached to a word."""
    return _CUE.sub("", line)


def list_words(text: str) -> list[str]:
    """Return the words of `text` in lower case and in their elided form, so that "Je" equals the "j" of "j'ai"."""
    return [word[:-1] if _ELIDABLE_WORD.fullmatch(word) else word for word in map(str.lower, WORD.findall(text))]


def build_replacements(
    lines: list[str], blanks: list[Blank], answers: list[Answer], option_lists: list[OptionList]
) -> dict[Blank, str]:
    """Return the markup that replaces each of the `blanks` of one exercise, and the `option_lists` that they use."""
    texts = [answer.text.strip(PADDING) for answer in answers]
    if selections := resolve_letters(texts, option_lists):
        gaps = (format_choice_gap([option], choices) for option, choices in selections)
        spans = (item for option_list in option_lists for item in option_list.spans.items())
        removals = {Blank(index, *span): "" for index, span in spans}
        return dict(zip(blanks, gaps, strict=True)) | removals
    blanks = _attach_stems(lines, blanks, texts)
    contexts = [_get_context(lines, blank) for blank in blanks]
    if not any(_STEM.search(before) or after[:1].isalpha() for before, after in contexts):
        check_no_letters(texts, bool(option_lists))
    replacements: dict[Blank, str] = {}
    for blank, answer, text, (before, after) in zip(blanks, answers, texts, contexts, strict=True):
        if text == EMPTY_ANSWER:
            replacements[blank._replace(end=blank.end + after.startswith(" "))] = ""
        elif not _OPEN_ANSWER.search(text):
            text = text if answer.is_aligned else _select_answer_part(text, before, after)
            length, gap = _build_gap(answer._replace(text=text), before, after)
            replacements[blank._replace(start=blank.start - length)] = gap
    _check_last_answer(texts, *contexts[-1])
    return replacements


def _get_context(lines: list[str], blank: Blank) -> tuple[str, str]:
    line = lines[blank.line_index]
    return line[max(0, blank.start - _CONTEXT_LENGTH) : blank.start], line[blank.end : blank.end + _CONTEXT_LENGTH]


def _attach_stems(lines: list[str], blanks: list[Blank], texts: list[str]) -> list[Blank]:
    """Extend each of `blanks` over the space after the given first letters of its answer, as in "w _ _ _".

    Letters that can be a word, such as "a", are a stem only if each blank has one and the sheet confirms the pattern.
    """
    has_initials, has_prefixes, has_exact_lengths = [], [], []
    for blank, text in zip(blanks, texts, strict=True):
        stem = match[1] if (match := _DETACHED_STEM.search(_get_context(lines, blank)[0])) else ""
        length = lines[blank.line_index].count("_", blank.start, blank.end)
        is_prefix = bool(stem) and text.lower().startswith(stem.lower()) and text[len(stem) :][:1].isalpha()
        is_consonant = len(stem) == 1 and stem not in _VOWELS
        has_initials.append(is_consonant and (is_prefix or (stem.islower() and length == len(text))))
        has_prefixes.append(is_prefix)
        has_exact_lengths.append(length == len(text) - len(stem))
    is_pattern = len(blanks) > 1 and all(has_prefixes) and (any(has_initials) or all(has_exact_lengths))
    return [
        blank._replace(start=blank.start - (is_pattern or has_initial))
        for blank, has_initial in zip(blanks, has_initials, strict=True)
    ]


def _select_answer_part(text: str, before: str, after: str) -> str:
    """Return the answer in `text`, which may have several parts, as in "go → went" and "learned, learnt"."""
    first, *others = _PART_SEPARATOR.split(text)
    if not others or (len(others) == 1 and _SHORT_REPLY.match(text)):
        return text
    if len(others) == 1 and f"({first})" in before + after:
        return others[0]
    if all(other and are_variants(first.split() or [" "], other.split()) for other in others):
        return " / ".join([first, *others])
    raise AmbiguousEntryError(text, "has several parts for one blank")


def _check_last_answer(texts: list[str], before: str, after: str) -> None:
    """Raise `AmbiguousEntryError` if a sentence starts in the last of `texts`, where a cue asks for a word form."""
    start = _SENTENCE_START.search(texts[-1])
    is_inside_sentence = before.rstrip()[-1:].isalpha() and _CUE.match(after.lstrip())
    is_new = start and list_words(start[0])[0] not in list_words(before + after)
    if is_new and is_inside_sentence and len(texts) > 1 and all(text[:1].islower() for text in texts[:-1]):
        raise AmbiguousEntryError(texts[-1], "looks like a remark")


def _build_gap(answer: Answer, before: str, after: str) -> tuple[int, str]:
    """Return how many characters of `before` the gap for `answer` replaces, and its markup."""
    if stem := _STEM.search(before):  # as in "habi___"
        prefix = stem[0].lower()
        forms = expand_variants(answer.text, is_suffix=not answer.text.lower().startswith(prefix))
        forms = [form[len(prefix) :] or form if form.lower().startswith(prefix) else form for form in forms]
        return 0, format_choice_gap(forms, ())
    forms = expand_variants(answer.text, is_suffix=False)
    trimmed = [_trim_start(answer._replace(text=form), before, after) for form in forms]
    forms = [form if answer.is_aligned else _trim_end(form, after) for _, form in trimmed]
    gap = format_choice_gap(list(dict.fromkeys(forms)), ())
    apostrophes = {apostrophe for apostrophe, _ in trimmed}
    if len(apostrophes) > 1:
        raise AmbiguousEntryError(answer.text, "elides the word before its blank in only some alternatives")
    if (apostrophe := apostrophes.pop()) and (word := _LAST_WORD.search(before)):
        return len(before) - word.end(1) + 1, f"{apostrophe}{gap} {word[2] or ''}".rstrip()
    return 0, gap


def _trim_start(answer: Answer, before: str, after: str) -> tuple[str, str]:
    """Return the apostrophe, if any, by which `answer` elides the end of `before`, and `answer` without that end."""
    clause = _CLAUSE_BOUNDARY.split(remove_cues(before))[-1].rstrip()
    text, words, preceding = answer.text, list_words(answer.text), list_words(clause)
    max_count = min(len(words) - 1, 1 if answer.is_aligned else len(preceding))
    count = next((count for count in range(max_count, 0, -1) if words[:count] == preceding[-count:]), 0)
    if not count:
        return "", text
    last = list(WORD.finditer(text))[count - 1]
    rest = text[last.end() :]
    if rest.startswith(_APOSTROPHES):
        if clause.endswith(_APOSTROPHES):
            return "", rest[1:].lstrip()
        return ("", rest) if clause.lower().endswith(last[0].lower()) else (rest[0], rest[1:].lstrip())
    if answer.is_aligned or not rest[0].isspace():
        return "", text
    if count == 1 and words[1] != words[0] and _REFLEXIVE_SUBJECT.fullmatch(words[0]):
        if not (cues := _CUE.findall(before + after)):
            raise AmbiguousEntryError(text, f'may repeat the subject "{last[0]}" or be reflexive, and has no cue')
        if _REFLEXIVE_CUE.search(_get_nearest_cue(before, after) or cues[-1]):
            return "", text
    return "", rest.lstrip()


def _get_nearest_cue(before: str, after: str) -> str:
    """Return the cue that directly follows or precedes a blank, or an empty string."""
    if cue := _CUE.match(after.lstrip()):
        return cue[0]
    return word[2] or "" if (word := _LAST_WORD.search(before)) else ""


def _trim_end(text: str, after: str) -> str:
    """Return `text` without the last words that repeat the start of `after`."""
    words, following = text.split(), _CLAUSE_BOUNDARY.split(remove_cues(after))[0].split()
    count = next((count for count in range(len(words) - 1, 0, -1) if words[-count:] == following[:count]), 0)
    return " ".join(words[: len(words) - count])
