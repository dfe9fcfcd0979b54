"""The words that distinguish speech in subtitles from sound descriptions, speaker labels and credits."""

from typing import NamedTuple

from gaptools.lang import SUPPORTED_LANGUAGES, import_rules


class SubtitleTerms(NamedTuple):
    """Case-insensitive regular expressions.

    Attributes:
        speech_words: Words that occur in speech and not in sound descriptions, such as first-person pronouns.
        lead_ins: Words that are spoken before a colon, and so are not the names of speakers.
        credits: The start of a line that names the authors of the subtitles.
    """

    speech_words: str
    lead_ins: str
    credits: str


def pool_subtitle_terms() -> SubtitleTerms:
    """Return terms whose every field is a non-capturing group over that field in all supported languages."""
    languages = [import_rules(code, "subtitle_terms").SUBTITLE_TERMS for code in SUPPORTED_LANGUAGES]
    return SubtitleTerms(*(f"(?:{'|'.join(patterns)})" for patterns in zip(*languages, strict=True)))
