"""Spanish terms that identify the parts of a worksheet."""

from gaptools.lang.worksheet_terms import WorksheetTerms

WORKSHEET_TERMS = WorksheetTerms(
    exercise_headings="ejercicio|actividad",
    instruction_labels="instrucciones|consigna",
    task_verbs=r"completa|completen?(?= (?:las?|los|el|con)\b)|conjuga",
    task_prepositions="con|en|usando",
    command_verbs="escrib[ea]n?|elige|elija|pon(?:ga)?|rellen[ae]|usa|utiliza|lee",
    grammar_terms=r"verbos?\b|paréntes|pronom|adjetiv|adverb|preposici|subjunt|pret[eé]rit|imperfecto|plural",
    exercise_terms=(
        r"frases|oraciones|huecos|espacios|(?:forma|opción|palabra|respuesta)s? (?:correct|adecuad)"
        r"|siguientes"
    ),
    classroom_terms=(
        r"text|artíc|particip|auxilia|futur|imperati|perfect|forma\b|correct|frase\b|oracion|hueco"
        r"|espacio|palabra|diálogo"
    ),
    personal_words="yo|me|mis?|conmigo|por favor",
    reporting_verbs="dijo|dice|gritó|preguntó|ordenó|susurró|respondió",
    example_labels="ejemplo",
    form_fields="nombre|apellidos?|fecha|curso|firma|firmado",
    dropdown_prompts="elige|elija|seleccion[ae]r?",
    key_headings="soluciones|solucionario|respuestas|claves? de (?:respuestas|corrección)",
    ambiguous_key_headings="soluci[oó]n|respuesta|claves?|corrección",
    solution_headings="soluciones",
    score_labels="total|puntuación|puntos",
    remark_openers="ojo|atención|nota:|(?:verbo )?irregular|buena suerte",
    open_answers="respuestas? (?:libre|abierta|personal|variable)",
    reply_words="sí|no",
    optional_endings="as?|e?s",
    slashed_endings=r"(?<=\w{3}o)/-?a|(?<=\w{3}os)/-?as|(?<=\w{2}[dst]or)/-?a",
    replaced_endings=r"os?(?=\(as?\))",
    variant_endings=r"\wa/o|\was/os",
    teaser_labels="le(?:e|a|er) (?:también|más)|(?:también )?(?:te|le) puede interesar|ver también|más información",
    link_labels="véase",
    caption_class_names="pie-?(?:de-?)?foto",
    page_labels=r"página|pág\.",
    page_count_separators="de",
    infinitive_prefixes=r"no\s",
    infinitives=r"\w+(?:[eiaí]r|[aei]rse)|ir",
    aside_openers="como|con|desde|en|para|pero|por|sin",
    disjunctions="o",
    non_final_words=r"Sra?\.|de|del|con",
)
