"""English terms that identify the parts of a worksheet."""

from gaptools.lang.worksheet_terms import WorksheetTerms

WORKSHEET_TERMS = WorksheetTerms(
    exercise_headings=r"exercise|activity|ex\.",
    instruction_labels="instructions?|directions",
    task_verbs="complete(?= (?:the|each|with|these|using))|conjugate|fill in",
    task_prepositions="with|using",
    command_verbs=(
        "answer|make|form|turn|put|write|rewrite|choose|use|select|drag|type|read|insert|change|fill|complete|add"
        "|supply|enter|pick"
    ),
    grammar_terms=(
        r"verbs?\b|parenthes|pronoun|adjectiv|adverb|prepositi|participle|subjunct|preterit|plural"
        "|(?:past|present) (?:simple|perfect|continuous|tense)|simple (?:past|present)"
    ),
    exercise_terms=(
        r"sentences|gaps\b|blanks?\b|bracket|tenses?\b"
        r"|(?:correct|right|best|missing) (?:form|word|answer|option|article)"
        "|following|the questions"
    ),
    classroom_terms=(
        r"phrase|text|question|article|auxilia|futur|imperati|present\b|perfect|forms?\b|words?\b|sentence|gap\b|past\b"
        "|correct|missing|dialogue"
    ),
    personal_words="I|me|my|us|our|your(?! own| answer)|him|her|please",
    reporting_verbs="said|says|asked|cried|shouted|whispered|replied|ordered|told",
    example_labels=r"example|ex\.?|e\.g\.",
    form_fields=(
        r"(?:first |last |full )?name|class|date"
        r"|(?:(?:parent|guardian|student|teacher)\S{0,10} )?signature|signed"
    ),
    dropdown_prompts="choose|select|please (?:choose|select)",
    key_headings="answer ?keys?|answers|solutions",
    ambiguous_key_headings="answer|solution|keys?",
    solution_headings="solutions",
    score_labels="total|score|points|marks",
    remark_openers=r"note (?:the|that)|note:|n\.?b|(?:ir)?regular|remember (?:the|that)|well done|good luck",
    open_answers=r"answers? (?:will |may |can )?var(?:y|ies)|(?:own|free|open|various) answers?|accept any",
    reply_words="yes|no",
    optional_endings="e?s",
    variant_endings="[lmnp]ed/t|led/led",
    teaser_labels="read (?:more|also|next)|(?:see|also) (?:also|read)|related(?: articles?| stories)?|more on this",
    link_labels=r"see|cf\.",
    caption_class_names="caption|credit",
    page_labels=r"page|pg\.?|p\.",
    page_count_separators="of",
    infinitive_prefixes=r"not\s",
    infinitives=r"to \w+|be",
    aside_openers="after|and|as|at|because|but|by|during|except|for|from|in|on|since|when|with|without",
    disjunctions="or",
    non_final_words=r"(?:Mrs?|Ms|Dr|Prof|St)\.|the|and",
    compound_prefixes="self|well",
)
