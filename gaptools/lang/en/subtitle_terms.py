"""English words that distinguish speech in subtitles from other text."""

from gaptools.lang.subtitle_terms import SubtitleTerms

SUBTITLE_TERMS = SubtitleTerms(
    speech_words="i|me|my|we|us|our|you|your|yes|please|what|why|who|where|how|don['’]t|let['’]s",
    lead_ins="remember|listen|look|note|warning|question|answer|first|second|rule|step|example|problem",
    credits=r"(?:subtitle[sd]|subs|caption(?:s|ed|ing)|sync(?:ed)?)(?: (?:and|&) \w+)?(?: by|:)",
)
