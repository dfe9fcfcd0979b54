"""German words that distinguish speech in subtitles from other text."""

from gaptools.lang.subtitle_terms import SubtitleTerms

SUBTITLE_TERMS = SubtitleTerms(
    speech_words="ich|mich|mir|meine?|du|dich|dir|deine?|wir|uns|euch|ja|nein|bitte|danke|warum|wer|wo",
    lead_ins="achtung|vorsicht|also|merke|frage|antwort|erstens|zweitens|regel|beispiel",
    credits=r"untertitel(?:ung)?(?: von| im auftrag|:)",
)
