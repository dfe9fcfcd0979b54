"""French words that distinguish speech in subtitles from other text."""

from gaptools.lang.subtitle_terms import SubtitleTerms

SUBTITLE_TERMS = SubtitleTerms(
    speech_words="je|j|moi|mon|mes|tu|toi|nous|vous|notre|votre|oui|pourquoi|merci",
    lead_ins="attention|écoutez?|regardez?|bref|résultat|question|réponse|règle|exemple|problème",
    credits=r"sous-titr(?:es|age|é)(?: réalisés?)?(?: par| ?:)",
)
