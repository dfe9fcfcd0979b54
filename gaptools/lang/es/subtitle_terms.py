"""Spanish words that distinguish speech in subtitles from other text."""

from gaptools.lang.subtitle_terms import SubtitleTerms

SUBTITLE_TERMS = SubtitleTerms(
    speech_words="yo|mi|mí|tú|te|ti|nos|nosotros|usted|sí|qué|quién|dónde|cómo|gracias",
    lead_ins="atención|cuidado|mira|escucha|recuerda|pregunta|respuesta|primero|regla|ejemplo",
    credits=r"(?:subtítulos|subtitulado)(?: realizados)?(?: por|:)",
)
