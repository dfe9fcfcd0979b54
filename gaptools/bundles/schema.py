"""The record of a bundle."""

from typing import TypedDict

from gaptools.records import Record, Source


class Rival(TypedDict):
    word: str
    d: float  # the target's lead over this word


class Bundle(Record):
    lm: str
    disambiguation: list[float]  # D after each sentence
    rivals: list[Rival]
    ambiguous: bool
    sources: list[Source | None]  # one for each sentence, which is None if the teacher typed it
