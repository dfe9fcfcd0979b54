"""French terms that identify the parts of a worksheet."""

from gaptools.lang.worksheet_terms import WorksheetTerms

WORKSHEET_TERMS = WorksheetTerms(
    exercise_headings=r"exercice|activité|exo|ex\.",
    instruction_labels="consignes?|instructions?",
    task_verbs="complète[rz]?|compléte[rz]|completez|conjugue[rz]?",
    task_prepositions="avec|par|en|à|aux?|selon|comme",
    command_verbs=(
        "mets|mettez|mettre|[ée]cri(?:s|vez|re)|réécri(?:s|vez)|(?:chois|rempl)i(?:s|ssez|r)|li(?:s|sez)|faites|fais"
        "|répond(?:s|ez)|soulignez?|emplo[iy]ez?"
        "|(?:accord|transform|utilis|remplac|trouv|sélectionn|ajout|plac|gliss|indiqu|donn|recopi)e[zr]?"
    ),
    imperative_forms=r"\w{3,}ez",
    grammar_terms=(
        r"verbes?\b|parenth[eè]s|pronom|adjectif|adverb|pr[eé]positi|auxiliaire|participe passé|imparfait"
        "|passé (?:comp|simp)|plus-que|futur (?:simple|proche|antérieur)|subjonctif|conditionnel|impératif|indicatif"
        "|pluriel"
    ),
    exercise_terms=(
        r"phrases|trous\b|blancs\b|déterminant|bonnes? (?:réponse|forme)|bons? mot|convien|féminin|singulier|manquant"
        r"|au (?:présent|futur|passé)\b|terminaison|suivant|ci-dessous|aux questions"
    ),
    classroom_terms=r"phrase|texte|question|trou\b|article|particip|futur|présents?\b|formes?\b|mots?\b|correct|dialogue",
    personal_words="je|j|me|m|moi|toi|mon|ma|mes|donc|maintenant",
    reporting_verbs="dit|cria|demanda|répondit|ordonna|murmura|répéta|ajouta|lança",
    example_labels=r"exemple|modèle|ex\.?",
    form_fields=r"nom|prénom|classe|date|note|signature|signé|fait à[\w\s.…:,-]{1,60}?\sle|fait (?:à|le)",
    dropdown_prompts="choisi(?:s|r|ssez)|sélectionne[rz]?",
    key_headings="corrig[ée]s?|réponses|solutions|corrections|autocorrection",
    ambiguous_key_headings="réponse|solution|correction|clé",
    solution_headings="solutions|corrections",
    score_labels="total|note|barème",
    remark_openers="attention|remarque|rappel|(?:verbe )?irrégulier|accord avec|bravo|bon courage",
    open_answers="(?:réponses?|productions?) (?:libre|personnelle|variable|ouverte)|au choix",
    reply_words="oui|non|si",
    optional_endings="es?|s|x|[nlt]es?",
    slashed_endings=r"[/·.]-?e(?:[/·.]-?s)?|[/·]-?s|(?:(?<=[éiu])|(?<=[éiu]s))[/·.]-?es",
    replaced_endings=r"s(?=\(es\))",
    irregular_endings="(?:eu)?se|[nv]e|t?rice|ère",
    variant_endings="[éiust]/e|[éiu]/e?s|[éiu]es?/s",
    elidable_words=r"[cdjlmnst]e|la|\w*que",
    reflexive_subjects="[nv]ous",
    reflexive_markers=r"se\s|s['’]",
    teaser_labels=(
        r"(?:[àa] )?(?:lire|voir) (?:aussi|également)|lire la suite|sur le même sujet|[àa] lire"
        r"|en savoir plus"
    ),
    link_labels=r"voir|cf\.",
    caption_class_names="l[eé]gende",
    page_labels=r"page|p\.",
    page_count_separators="sur",
    infinitive_prefixes=r"(?:ne|pas|plus|jamais|se|y|en)\s|[sn]['’]",
    infinitives=r"\w+(?:[eiï]r|re)",
    aside_openers=(
        r"à|aux?|avec|chez|comme|dans|depuis|en|et|mais|malgré|par|parce|pendant|pour|quand|sans"
        r"|sauf|selon|sur"
    ),
    disjunctions="ou",
    non_final_words=r"MM?\.|Mme|Mlle|à|de|du|et|chez",
    compound_prefixes="après|arrière|avant|demi|dix|grand|peut|très|belles?|beaux",
    compound_suffixes="je|tu|ils?|elles?|nous|vous|moi|toi|lui|ci|là|mêmes?|être",
)
