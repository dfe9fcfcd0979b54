"""German terms that identify the parts of a worksheet."""

from gaptools.lang.worksheet_terms import WorksheetTerms

WORKSHEET_TERMS = WorksheetTerms(
    exercise_headings="übung|aufgabe",
    instruction_labels="anweisung|aufgabe",
    task_verbs="ergänzen?|ergänzt|konjugieren?|vervollständigen?",
    task_prepositions="mit|im|Sie",
    command_verbs="(?:setz|füll|schreib|wähl|bild|trag|benutz|verwend)(?:en?|t)?|lies|lesen",
    grammar_terms=r"verb(?:en)?\b|pronom|adjektiv|adverb|präpositi|partizip|präterit|plural",
    exercise_terms=(
        r"lücken|sätze|klammer|(?:richtig|passend|fehlend|folgend)e[nrs]?\b|endung|perfekt\b"
        r"|präsens"
    ),
    classroom_terms=r"text|artikel|futur|imperati|form\b|lücke|satz|richtig|passend|wörter|dialog",
    personal_words="ich|mir|mich|mein(?:e[mnrs]?)?|uns|doch|mal",
    reporting_verbs="sagte?|rief|fragte|flüsterte|befahl|antwortete",
    example_labels="beispiel",
    form_fields="name|vorname|nachname|klasse|datum|unterschrift|ort(?:,| und) datum",
    dropdown_prompts="wählen?|auswählen|bitte (?:aus)?wählen",
    key_headings="l(?:ö|oe)sung(?:en|sschlüssel|sblatt|svorschlag)|musterlösung|antworten",
    ambiguous_key_headings="l(?:ö|oe)sung|antwort",
    solution_headings="l(?:ö|oe)sungen",
    score_labels="gesamt|summe|punkte",
    remark_openers="achtung|hinweis|beachte|(?:un)?regelmäßig|viel erfolg|gut gemacht",
    open_answers="(?:individuelle|freie|eigene) (?:lösung|antwort)",
    reply_words="ja|nein|doch",
    optional_endings="e?[nmrs]|e|in|innen",
    slashed_endings=r"/-in(?:nen)?|(?<=\w{3}er)/innen",
    teaser_labels="lesen sie (?:auch|mehr)|lies auch|mehr zum thema|siehe auch|auch (?:interessant|lesen)|weiterlesen",
    link_labels="siehe",
    caption_class_names="bildunterschrift",
    page_labels=r"seite|s\.",
    page_count_separators="von",
    infinitive_prefixes=r"sich\s",
    infinitives=r"\w+(?:en|[rl]n)|sein|tun",
    aside_openers="aber|bei|für|im|in|mit|nach|ohne|seit|und|weil|wie",
    disjunctions="oder",
    non_final_words=r"(?:Dr|Prof|St)\.|der|dem|den|des|und|eine|einen",
    open_phrases=(
        r"(?:d(?:e[mnrs]|ie|as)|(?:[dkms]?ein|ihr|unser)e[mnrs]?|ein) [a-zäöüß]{3,}e[nrs]?"
        r"|[dkms]?eine[mnrs]?|(?:ihr|unser)e[mnrs]?|im|ins|zu[mr]|vom|beim"
    ),
    suspended_hyphen_conjunctions=r"und|oder|sowie|bzw",
)
