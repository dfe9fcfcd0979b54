"""Corrections to the teacher's Spanish labels: imperatives, enclitics and irregular lemmas, all rare in treebanks."""

from recipe.corpora.schema import Word
from recipe.grammar.es.recognition import infer_analyses, is_mistagged_verb
from recipe.grammar.es.spelling import split_enclitics
from recipe.grammar.lexicon import MorphologicalAnalysis, VerbLexicon, relabel_as_verb
from recipe.grammar.tree import CONJUGATED_FORMS, FINITE_FORMS, DependencyTree, to_word_set

CLITICS = to_word_set("me te se nos os lo la le los las les")
NEGATORS = to_word_set("no nunca jamás ni tampoco")
REFLEXIVE_BY_AGREEMENT = {"1Sing": "me", "2Sing": "te", "3Sing": "se", "1Plur": "nos", "2Plur": "os", "3Plur": "se"}
_ENCLITIC_HOST_FORMS = ("infinitive", "gerund", "imperative")
_FALSE_ENCLITICS = to_word_set("dios vela velas velo velos sales salte correos dela")
_MAX_FREQUENCY_RATIO = 25  # a lemma is discarded if a homograph is more than this many times as frequent
_PRE_IMPERATIVE_WORDS = to_word_set(
    "ahora luego después entonces primero simplemente solo sólo ya mejor pues siempre así favor por"
)
_COORDINATORS = to_word_set("y e o u pero sino")
_SUBJUNCTIVE_TRIGGERS = to_word_set("que ojalá quizá quizás vez acaso")
# Without a subject, these verbs are far more often indicative than imperative.
_STATIVE_VERBS = to_word_set(
    "ser estar haber parecer poder deber soler querer saber necesitar gustar encantar llover nevar faltar quedar "
    "costar valer depender resultar existir importar bastar significar doler sonar oler odiar preferir conocer"
)
_FREQUENT_IMPERATIVE_VERBS = to_word_set(
    "dormir comer beber poner mantener aprender cambiar "
    "abrir cerrar mirar escuchar esperar dejar tomar coger traer llamar apagar encender recordar imaginar perdonar "
    "disculpar seguir girar bajar subir limpiar lavar añadir probar intentar tratar elegir escoger cuidar disfrutar "
    "parar adivinar echar guardar usar buscar preguntar pedir repetir contestar responder escribir leer sacar quitar "
    "oír entrar ayudar prestar pensar confiar olvidar respirar cortar dar recoger levantar mover firmar agarrar"
)
_DIRECTIONAL_WORDS = to_word_set(
    "a al hacia hasta allí allá ahí adonde adónde directamente directo derecho juntos juntas"
)
_COMPLEMENTS_OF_IR = to_word_set(
    "compras vacaciones viaje pesca excursión paseo copas fiesta picnic camping caza tren coche autobús avión taxi "
    "bicicleta bici barco metro auto bus busca"
)
_PAST_TIME_MARKERS = to_word_set("ayer anoche anteayer pasado pasada aquel aquella")
_COMPLEMENTS_OF_SENTAR = to_word_set("en a al junto aquí allí ahí cerca delante detrás sobre frente entre")
_IDIOMS = {("o", "sea"), ("ya", "sea"), ("ya", "sean")}
_AMBIGUOUS_IMPERATIVES = {"ve": ("ir", "ver"), "sé": ("ser", "saber"), "di": ("decir", "dar"), "ven": ("venir", "ver")}


def correct_labels(tree: DependencyTree, lexicon: VerbLexicon) -> None:
    """Correct the labels of the words of `tree` in place, restricting verbs to the analyses in `lexicon`."""
    for word in tree.words:
        analyses = lexicon.analyses.get(word.lower, [])
        if analysis := _analyze_enclitic_host(tree, word, lexicon):
            _relabel_verb(word, analysis, "pronoun")
        elif word.form in FINITE_FORMS and tree.get_previous(word).lower in (
            "un",
            "mi",
            "mis",
            "su",
            "sus",
            "al",
            "del",
        ):
            word.pos, word.form, word.person, word.lemma = "NOUN", "", "", word.lower
        elif analyses and (word.pos in ("VERB", "AUX") or is_mistagged_verb(tree, word, analyses)):
            _relabel_verb(word, _select_analysis(tree, word, analyses, lexicon))
        elif word.pos not in ("VERB", "AUX"):
            word.form = ""
            if word.lower in ("muy", "tan"):
                word.lemma = word.lower
            word.fused = "article" if word.lower in ("al", "del") else ""
        elif inferred := infer_analyses(word):
            _relabel_verb(word, _select_analysis(tree, word, inferred, lexicon))
        else:  # a misspelling, regional form or non-verb: empty labels exclude it from the loss
            word.pos, word.form, word.fused, word.lemma = "", "", "", word.lower


def _relabel_verb(word: Word, analysis: MorphologicalAnalysis, fused: str = "") -> None:
    relabel_as_verb(word, analysis)
    word.fused = fused


def find_first_clitic(tree: DependencyTree, verb: Word) -> Word:
    """Return the first of the clitic pronouns before `verb`, or `verb` if there is none."""
    while tree.get_previous(verb).lower in CLITICS:
        verb = tree.get_previous(verb)
    return verb


def is_in_question(tree: DependencyTree, word: Word) -> bool:
    """Return whether the next sentence punctuation after `word` is a closing question mark."""
    return tree.find_next_mark(word, ("?", "¿", ".", "!")) == "?"


def _is_in_imperative_position(tree: DependencyTree, word: Word) -> bool:
    """Return whether `word` starts a main clause, or follows another imperative and a coordinator."""
    previous = tree.get_previous(word)
    while previous.lower in _PRE_IMPERATIVE_WORDS or previous.lower == '"':
        previous = tree.get_previous(previous)
    if previous.lower not in _COORDINATORS and previous.lower != "ni" and any(map(str.isalnum, previous.lower)):
        return False
    if is_in_question(tree, word):
        return False
    for other in reversed(tree.words[: word.index]):
        if other.lower in (".", "!", "?", "¡", ":", ";") or other.form == "imperative":
            break
        if other.lower in _SUBJUNCTIVE_TRIGGERS and (
            previous.lower != "," or other is tree.get_previous(previous) or _is_conjunct(tree, word)
        ):
            return False
    return True


def _is_conjunct(tree: DependencyTree, word: Word) -> bool:
    return tree.get_predicate(word).relation in ("conj", "ccomp", "acl", "acl:relcl", "csubj")


def is_negative_imperative(tree: DependencyTree, verb: Word) -> bool:
    """Return whether the subjunctive `verb` of `tree` is a negative imperative."""
    negator = tree.get_previous(find_first_clitic(tree, verb))
    if negator.lower not in NEGATORS and (negator := tree.get_previous(negator)).lower != "nunca":
        return False
    return verb.person + verb.number != "1Sing" and _is_in_imperative_position(tree, negator)


def _analyze_enclitic_host(tree: DependencyTree, word: Word, lexicon: VerbLexicon) -> MorphologicalAnalysis | None:
    if word.lower in _FALSE_ENCLITICS or (word.lower in lexicon.analyses and word.lower != "vete"):
        return None
    for host, pronouns in split_enclitics(word.lower):
        analyses = [analysis for analysis in lexicon.analyses.get(host, ()) if analysis.form in _ENCLITIC_HOST_FORMS]
        if analyses and (word.pos in ("VERB", "AUX") or tree.get_previous(word).pos != "DET"):
            if host == "ve":
                return MorphologicalAnalysis("ir" if pronouns == ("te",) else "ver", "imperative", "2", "Sing")
            agreeing = [
                candidate
                for candidate in analyses
                if pronouns in (("te",), ("se",)) and (candidate.person == "2") == ("te" in pronouns)
            ]
            return max(agreeing or analyses, key=lambda analysis: lexicon.frequencies.get(analysis.lemma, 0))
    return None


def _select_analysis(
    tree: DependencyTree, verb: Word, analyses: list[MorphologicalAnalysis], lexicon: VerbLexicon
) -> MorphologicalAnalysis:
    if len(analyses) == 1:
        return analyses[0]
    if lemma := _select_lemma(tree, verb, {analysis.lemma for analysis in analyses}):
        analyses = [analysis for analysis in analyses if analysis.lemma == lemma]
    max_frequency = max(lexicon.frequencies.get(analysis.lemma, 0) for analysis in analyses)
    analyses = [
        analysis
        for analysis in analyses
        if lexicon.frequencies.get(analysis.lemma, 0) * _MAX_FREQUENCY_RATIO >= max_frequency
    ]

    def rank_analysis(analysis: MorphologicalAnalysis) -> tuple[bool, bool, bool, float]:
        return (
            analysis.form == form,
            analysis.person == person,
            analysis.lemma == verb.lemma,
            lexicon.frequencies.get(analysis.lemma, 0),
        )

    subjects = {subject.lower for subject in tree.get_children(tree.get_predicate(verb), "nsubj")}
    person = "1" if "yo" in subjects else "3" if subjects & {"él", "ella", "usted"} else verb.person
    form = _infer_verb_form(tree, verb, {analysis.form for analysis in analyses})
    non_imperative = max(analyses, key=lambda analysis: (analysis.form != "imperative", *rank_analysis(analysis)))
    imperatives = [analysis for analysis in analyses if analysis.form == "imperative"]
    imperative = max(
        imperatives,
        key=lambda analysis: (analysis.lemma == non_imperative.lemma, *rank_analysis(analysis)),
        default=None,
    )
    return imperative if imperative and _is_imperative(tree, verb, non_imperative) else non_imperative


def _infer_verb_form(tree: DependencyTree, verb: Word, forms: set[str]) -> str:
    """Select among the `forms` of `verb`: "hablamos" is present or past, and "creas" is indicative or subjunctive."""
    if {"present", "past"} <= forms:
        others = [word for word in tree.words if word.lower != verb.lower]
        if any(
            word.lower in _PAST_TIME_MARKERS or (word.form in ("past", "imperfect") and word.pos) for word in others
        ):
            return "past"
        return "past" if verb.form == "past" else "present"
    if {"present", "subjunctive"} <= forms and verb.lower.endswith("s") and is_negative_imperative(tree, verb):
        return "subjunctive" if verb.lower in ("creas", "creáis", "sientas") else verb.form
    return verb.form


def _is_imperative(tree: DependencyTree, verb: Word, alternative: MorphologicalAnalysis) -> bool:
    following, previous = tree.get_next(verb), tree.get_previous(verb)
    if not _is_in_imperative_position(tree, verb) or previous.lower == "ni":
        return False
    if alternative.form == "subjunctive":
        is_concessive = verb.lower in {word.lower for word in tree.words[verb.index + 2 : verb.index + 5]}
        return (
            not is_concessive
            and verb.lower not in ("viva", "vivan", "pese")
            and (previous.lower, verb.lower) not in _IDIOMS
        )
    if verb.lower == "vamos":
        return following.lower in ("!", ",")
    subjects = {subject.lower for subject in tree.get_children(tree.get_predicate(verb), "nsubj", "csubj")}
    if (
        alternative.lemma in _STATIVE_VERBS
        or subjects - {"tú"}
        or verb.lower in ("tiene", "hace", "va", "dice", "viene")
    ):
        return False
    earlier_verbs = [word for word in tree.words[: verb.index] if word.form in CONJUGATED_FORMS]
    if earlier_verbs and previous.lower in (*_COORDINATORS, ","):
        if any(
            word.form == "imperative" or (word.person == "2" and is_negative_imperative(tree, word))
            for word in earlier_verbs
        ):
            return True
        if previous.lower != "," or earlier_verbs[-1].person == "3":
            return "favor" in {word.lower for word in tree.words}
    has_imperative_cue = any(
        other.lower in ("favor", "¡", "tu", "tus", "ti") or (other.form and other.person == "2" and other is not verb)
        for other in tree.words
    )
    return (
        has_imperative_cue
        or verb.form == "imperative"
        or (alternative.lemma in _FREQUENT_IMPERATIVE_VERBS and len(tree.words) < 14)
    )


def _select_lemma(tree: DependencyTree, verb: Word, lemmas: set[str]) -> str:
    following, previous = tree.get_next(verb), tree.get_previous(verb)
    if lemmas == {"ser", "ir"}:
        return "ir" if _is_form_of_ir(tree, verb) else "ser"
    if verb.lower == "siento":
        return "sentar" if previous.lower == "me" and following.lower in _COMPLEMENTS_OF_SENTAR else "sentir"
    if lemmas == {"sentar", "sentir"} and (following.pos == "ADJ" or following.lower in ("mal", "bien", "tan", "muy")):
        return "sentir" if previous.lower != "le" else "sentar"
    if lemmas == {"crear", "creer"} and (
        following.lower in ("que", "en") or previous.lower in ("no", "te", "lo", "me")
    ):
        return "creer"
    if verb.lower == "viste":
        return "vestir" if previous.lower == "se" else "ver"
    if verb.lower not in _AMBIGUOUS_IMPERATIVES:
        return ""
    imperative_lemma, indicative_lemma = _AMBIGUOUS_IMPERATIVES[verb.lower]
    has_imperative_context = {
        "ve": following.lower in (*_DIRECTIONAL_WORDS, "y", "con", "por", "despacio", "tú", "ahora")
        or following.pos == "PUNCT",
        "sé": following.pos == "ADJ" or following.lower in ("más", "un", "una", "tú", "breve", "amable", "paciente"),
        "di": following.lower in ("que", "algo", "lo", "la", '"', "tu", "adiós", "hola", "sí")
        and tree.get_next(following).lower != "vuelta",
        "ven": following.lower != "que",
    }
    return (
        imperative_lemma
        if has_imperative_context[verb.lower] and _is_in_imperative_position(tree, verb)
        else indicative_lemma
    )


def _is_form_of_ir(tree: DependencyTree, verb: Word) -> bool:
    """Return whether `verb`, a form that "ir" and "ser" share such as "fue", belongs to "ir"."""
    following, previous = tree.get_next(verb), tree.get_previous(verb)
    if previous.lower in ("me", "te", "se", "nos", "os", "le", "les"):
        return following.pos != "ADJ" and following.form != "participle"
    if previous.lower in ("adónde", "adonde") or (
        previous.lower == "dónde" and tree.get_previous(previous).lower == "a"
    ):
        return True
    if following.lower in _DIRECTIONAL_WORDS or following.lower.endswith(("ando", "iendo")):
        return following.lower != "cuando" and tree.get_next(following).lower not in ("causa", "donde", "revés")
    if following.lower in ("de", "en") and tree.get_next(following).lower in _COMPLEMENTS_OF_IR:
        return True
    if following.lower in (".", "!", ",", "?"):
        return previous.lower not in ("lo", "que", "quién", "cuál", "qué", "cómo", "así", "cuándo")
    if following.pos in ("ADJ", "DET", "NOUN") or following.form == "participle":
        return False
    return any(word.lower in ("a", "al", "hacia") for word in tree.words[verb.index + 2 : verb.index + 3])
