"""Reads the speech of SubRip and WebVTT subtitles, with sentences joined across captions."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import pysubs2

from gaptools.errors import InputError
from gaptools.lang.subtitle_terms import pool_subtitle_terms
from gaptools.readers.cleaning.unwrap import ends_sentence, starts_in_lower_case
from gaptools.readers.context import ReaderContext, check_limit
from gaptools.records import Record
from gaptools.text.normalization import normalize_text

MAX_LENGTH = 10_000_000
MAX_CAPTIONS = 100_000

_ELLIPSIS = ("...", "…")
_TIME = r"\d++:\d[\d:.,]*+"
# A caption's number and timestamps, including common typing errors.
_CAPTION_START = re.compile(
    rf"^(?:[ \t]*+\d++[ \t]*+\n)?[ \t]*+(?:{_TIME}[ \t]*+(?:[-–—]++ ?>|→).*|\d++:\d\d:\d\d[,.]\d{{3}}[-–— \t\d:.,]*+$)",
    re.MULTILINE,
)
# WebVTT's header, comments, style sheets and cue identifiers.
_WEBVTT_METADATA = re.compile(
    r"(?:\AWEBVTT|(?<=\n\n)(?:NOTE|STYLE|REGION))(?!\S).*(?:\n(?!.*-->).+)*+|(?<=\n\n)(?!.*-->).+(?=\n.*-->)"
)
_WORD_TIME = re.compile(f"<{_TIME}>")
_DUMMY_TIMESTAMPS = "00:00:00,000 --> 00:00:00,000\n"
# The first alternative matches a gap and its cue, which are kept.
_SOUND_DESCRIPTION = re.compile(
    r"(\[\[[^\[\]]*+\]\](?: ?\([^()]*+\))?|\([^()]*+\) ?(?=\[\[))|\[[^\[\]]*+\]|\([^()]*+\)|^\*[^*\n]++\*$",
    re.MULTILINE,
)
_LYRICS = re.compile(r"[♪♫♬][^♪♫♬]*+[♪♫♬]++|[♪♫♬].*|^#[^#]*+#$|^# .*", re.MULTILINE)
_MUSIC_SYMBOL = re.compile(r"[♪♫♬]|^# | #$", re.MULTILINE)
_SPEAKER_LABEL = re.compile(r"([-–—]\s?|>>\s?)?(?:([^\W\d_][\w .'’#&-]{0,30}?)\s?:(?:\s++|$)|:\s)?")
_MIN_SPEAKER_COUNT = 2
_MIN_SPOKEN_PARENTHESIS_WORDS = 3
_TERMS = pool_subtitle_terms()
_SPEECH_WORD = re.compile(rf"\b{_TERMS.speech_words}\b", re.IGNORECASE)
_LEAD_IN = re.compile(rf"\b(?:{_TERMS.speech_words}|{_TERMS.lead_ins})\b", re.IGNORECASE)
_CREDIT = re.compile(rf"\W*+{_TERMS.credits}(?!\w)", re.IGNORECASE)


def read(data: bytes, context: ReaderContext) -> Iterator[Record]:
    """Return the record of the subtitle file whose bytes are `data`."""
    source = re.sub("\r\n?", "\n", context.decode_document(data))
    check_limit(len(source), MAX_LENGTH, "characters of subtitles")
    paragraphs: list[list[str]] = []
    skipped: list[str] = []  # removed text that could have been speech
    for line, same_caption, has_new_speaker in _remove_speaker_labels(list(_iter_lines(source, skipped)), skipped):
        if paragraphs and not has_new_speaker and _is_continuation(paragraphs[-1][-1], line, same_caption):
            paragraphs[-1].append(line.lstrip(".… ") or line)
        else:
            paragraphs.append([line])
    if word_count := sum(len(text.split()) for text in skipped):
        context.note(
            f"skipped text that looks like sound descriptions, speaker labels or credits (words: {word_count})"
        )
    return context.build_records(normalize_text("\n".join(map(" ".join, paragraphs))))


def _remove_sound_descriptions(caption: str, skipped: list[str]) -> str:
    """Return `caption` without bracketed text other than speech, and append removed parentheses to `skipped`."""

    def replace_description(match: re.Match[str]) -> str:
        if match[1] or (match[0].startswith("(") and _is_spoken_parenthesis(match)):
            return match[0]
        if match[0].startswith("(") and len(match[0].split()) > 1:
            skipped.append(match[0])
        return ""

    return _SOUND_DESCRIPTION.sub(replace_description, caption)


def _is_spoken_parenthesis(match: re.Match[str]) -> bool:
    """Return whether `match` has a speech word, is a question or an exclamation, or is a sentence or a part of one."""
    content = match[0][1:-1].strip()
    if match.string.startswith((":", " :"), match.end()):  # part of a speaker label
        return False
    follows_word = match.string[max(0, match.start() - 3) : match.start()].rstrip(" ,")[-1:].islower()
    is_long = len(content.split()) >= _MIN_SPOKEN_PARENTHESIS_WORDS and not content.isupper()
    is_sentence = content.endswith(("?", "!")) or (is_long and (follows_word or ends_sentence(content)))
    return is_sentence or _SPEECH_WORD.search(content) is not None


def _iter_lines(source: str, skipped: list[str]) -> Iterator[tuple[str, bool]]:
    """Yield each line of speech in `source`, and whether it follows another line of the same caption."""
    is_webvtt = source.startswith("WEBVTT")
    source, timed_word_count = _WORD_TIME.subn("", _WEBVTT_METADATA.sub("", source) if is_webvtt else source)
    captions = [
        _remove_sound_descriptions(normalize_text(html.unescape(text) if is_webvtt else text), skipped)
        for text in _parse_captions(source)
    ]
    speech = [text if "[[" in text else _LYRICS.sub("", text) for text in captions]
    is_song = 2 * sum(map(len, speech)) < sum(map(len, captions))
    lines = (
        (line, index > 0)
        for caption in (captions if is_song else speech)
        for index, line in enumerate(
            line.strip() for line in _MUSIC_SYMBOL.sub("", caption).split("\n") if any(map(str.isalnum, line))
        )
    )
    if timed_word_count:  # automatic captions scroll, and repeat each line above the next
        return (next(repeats) for _, repeats in groupby(lines, key=lambda line: line[0]))
    return lines


def _remove_speaker_labels(lines: list[tuple[str, bool]], skipped: list[str]) -> Iterator[tuple[str, bool, bool]]:
    """Yield the speech in `lines` without speaker labels, each line with a flag that is set if it had one.

    A label is in upper case, or is a capitalized name that recurs before a new sentence. In a file with other labels, a
    name that occurs once is a label too. It is appended to `skipped`, as are credits and unbracketed descriptions.
    """
    labels = [_SPEAKER_LABEL.match(line) for line, _ in lines]
    names = [
        label[2] for label in labels if label and label[2] and label.string[label.end() :].lstrip("¿¡")[:1].isupper()
    ]
    name_counts = Counter(name for name in names if name.isupper() or (name.istitle() and not _LEAD_IN.search(name)))
    speakers = {name for name, count in name_counts.items() if name.isupper() or count >= _MIN_SPEAKER_COUNT}
    is_mixed_case = 2 * sum(line.isupper() for line, _ in lines) < len(lines)
    has_new_speaker = False
    for (line, same_caption), label in zip(lines, labels, strict=True):
        if _CREDIT.match(line) and "[[" not in line:
            skipped.append(line)
            continue
        if label and label[0]:
            name = label[2] or ""
            is_name = name.isupper() or name in speakers
            if not is_name and name in name_counts and (speakers or len(name_counts) > 1):
                skipped.append(name)
                is_name = True
            prefix = (label[1] or "").lstrip("> ")
            line = prefix + line[label.end() if is_name or not name else label.start(2) :]
            has_new_speaker |= is_name or label[0].startswith(">")
        if is_mixed_case and not has_new_speaker and _is_unbracketed_description(line):
            skipped.append(line)
        elif any(map(str.isalnum, line)):
            yield line, same_caption, has_new_speaker
            has_new_speaker = False


def _is_unbracketed_description(line: str) -> bool:
    """Return whether `line` is several upper-case words without final punctuation, a speech word or a gap."""
    is_phrase = line.isupper() and line[-1].isalpha() and " " in line.lstrip("-–— ")
    return is_phrase and "[[" not in line and not _SPEECH_WORD.search(line)


def _parse_captions(source: str) -> list[str]:
    """Return each caption's text. `source` is rewritten first: pysubs2 drops text that holds two timestamps."""
    texts = _CAPTION_START.split(source)
    check_limit(len(texts) - 1, MAX_CAPTIONS, "captions")
    if len(texts) == 1 and source.strip():
        raise InputError("the file has no caption with timestamps; to read it as plain text, use --from text")
    # `normalize_text` removes the word joiner again.
    subrip = "".join(_DUMMY_TIMESTAMPS + text.replace(":", ":\u2060").strip() + "\n\n" for text in texts)
    return [caption.plaintext for caption in pysubs2.SSAFile.from_string(subrip, "srt")]


def _is_continuation(previous: str, line: str, same_caption: bool) -> bool:
    if line.startswith(("-", "–", "—")):  # another speaker
        return False
    if previous.endswith(_ELLIPSIS) or line.startswith(_ELLIPSIS):
        return starts_in_lower_case(line.lstrip(".… ")) and (
            previous.endswith(_ELLIPSIS) or not ends_sentence(previous)
        )
    return not ends_sentence(previous) and (same_caption or previous.endswith(",") or starts_in_lower_case(line))
