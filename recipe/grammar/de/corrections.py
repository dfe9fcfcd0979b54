"""Corrections to the teacher's German verb labels. The treebanks have few imperatives and second-person forms."""

from recipe.corpora.schema import Word
from recipe.grammar.de.cases import correct_cases
from recipe.grammar.de.clauses import COORDINATORS, has_zu, split_clauses
from recipe.grammar.de.conjugation import MODALS, PARTICLES, SEPARABLE_VERBS, infer_analyses
from recipe.grammar.lexicon import MorphologicalAnalysis, VerbLexicon, relabel_as_verb
from recipe.grammar.tree import CONJUGATED_FORMS, FINITE_FORMS, NULL_WORD, DependencyTree, to_word_set

_AGREEMENT_BY_SUBJECT = {
    "ich": ("1", "Sing"),
    "du": ("2", "Sing"),
    "wir": ("1", "Plur"),
    "er": ("3", "Sing"),
    "man": ("3", "Sing"),
}
_PRE_IMPERATIVE_WORDS = COORDINATORS | to_word_set("bitte also dann jetzt nun so")
_POST_IMPERATIVE_WORDS = to_word_set(
    "mir mich dir dich uns euch ihn ihm es mal doch nicht den dem das die ein einen eine dein deine deinen"
)
_IMPERSONAL_FORMS = to_word_set("tut klingt scheint stimmt freut schmeckt passt reicht")
_HOMOGRAPHS = to_word_set(
    "mein meine meinen ein eine einen einige einigen bitte danke weiß lieb liebe lieben lange leer leere leeren nah "
    "nahe nahen näher sicher sichere besser bessere wach wahr wahre wahren stolz gleich gleiche gleichen bereit "
    "bereite reich reiche reichen reif reife faul faule grau graue kühl kühle laut still stille wehe weich weiche "
    "fern los sein eben halt hoch dicht wert schon platt locker spitz gen leid weis weise schade weil schwer rein "
    "süß"
)
_NOUN_HOMOGRAPHS = to_word_set(
    "dank gruß sieg schlaf spiel tanz teil kampf kuss schrei land film fisch besuch versuch grund rat"
)
_FINAL_MARKS = to_word_set(". ! ? ...")
_PREPOSITIONAL_PARTICLES = to_word_set("ab an auf aus bei ein mit nach vor zu um")
_DIRECTIONAL_PARTICLES = to_word_set(
    "zurück weg los raus rein runter heraus herein hinaus hinein herum hinunter herunter vorbei"
)
_PARTICIPLE_LEMMAS = {"gehört": "hören", "gestanden": "stehen", "gebraucht": "brauchen", "gedacht": "denken"}


def correct_labels(tree: DependencyTree, lexicon: VerbLexicon) -> None:
    """Correct the labels of the words of `tree` in place, restricting verbs to the analyses in `lexicon`."""
    for word in tree.words:
        _correct_word_class(tree, word, lexicon)
    for word in tree.words:
        if word.lower == "ihr" and _is_plural_subject(tree, word, lexicon):
            word.pos, word.case, word.kind, word.relation = "PRON", "Nom", "Prs", "nsubj"
            word.person, word.number, word.gender = "2", "Plur", ""
    agreement = ("", "")
    follows_imperative = False
    for clause in split_clauses(tree):
        imperative = _correct_imperative(tree, clause, lexicon, follows_imperative)
        follows_imperative = imperative is not NULL_WORD or (
            follows_imperative and tree.get_next(clause[-1]).lower not in _FINAL_MARKS
        )
        agreement = _get_subject_agreement(clause, agreement)
        _correct_mistagged_verbs(tree, clause, lexicon)
        for word in clause:
            if (
                word.pos in ("VERB", "AUX")
                and word is not imperative
                and (analysis := _select_analysis(tree, word, clause, agreement, lexicon))
            ):
                relabel_as_verb(word, analysis)
        _mark_particle(clause)
    correct_cases(tree)


def _correct_word_class(tree: DependencyTree, word: Word, lexicon: VerbLexicon) -> None:
    """Correct the part of speech of `word`, so that it has a verb form if and only if it is a verb."""
    analyses = lexicon.analyses.get(word.lower, ())
    if word.pos in ("VERB", "AUX"):
        if word.text.istitle() and tree.get_previous(word).pos not in ("", "PUNCT"):
            word.pos, word.lemma = "NOUN", word.lower
        elif not analyses and word.lower + "e" not in lexicon.analyses:
            is_attributive_participle = word.form == "participle" and word.relation == "amod"
            if (
                is_attributive_participle
                or not word.form
                or len(word.lower) < 5
                or not word.lower.endswith(("e", "n", "t"))
            ):
                word.pos, word.lemma = "ADJ" if is_attributive_participle else "X", word.lower
    if word.pos not in ("VERB", "AUX"):
        word.form = ""
        return
    word.form = word.form or "present"
    forms, lemmas = {analysis.form for analysis in analyses}, {analysis.lemma for analysis in analyses}
    if word.form in ("infinitive", "participle", "gerund") and word.form not in forms:
        word.form = next((form for form in ("infinitive", "participle") if form in forms), word.form)
    if len(lemmas) == 1:
        [word.lemma] = lemmas


def _is_plural_subject(tree: DependencyTree, ihr: Word, lexicon: VerbLexicon) -> bool:
    """Return whether `ihr` is next to an unambiguous second-person plural verb: "Sprecht ihr Englisch?"."""
    for verb in (tree.get_previous(ihr), tree.get_next(ihr)):
        analyses = lexicon.analyses.get(verb.lower, ())
        if verb.form and analyses and all(analysis[2:4] == ("2", "Plur") for analysis in analyses):
            return verb.index > 0 or tree.is_question()
    return False


def _is_subject(word: Word) -> bool:
    return word.lower in _AGREEMENT_BY_SUBJECT or (word.relation.startswith(("nsubj", "expl")) and word.case == "Nom")


def _get_subject_agreement(clause: list[Word], previous_agreement: tuple[str, str]) -> tuple[str, str]:
    """Return the person and number of the subject pronoun of `clause`. "du und ich" and "als ich" give empty values."""
    for previous, word in zip([NULL_WORD, *clause], clause, strict=False):
        if word.lower in _AGREEMENT_BY_SUBJECT and previous.lower != "und" and word.relation != "conj":
            is_conjunct = any(other.lower == "und" and other.index == word.index + 1 for other in clause)
            if not is_conjunct and (previous.lower not in ("als", "wie") or previous is clause[0]):
                return _AGREEMENT_BY_SUBJECT[word.lower]
        elif word.lower in _AGREEMENT_BY_SUBJECT and previous is clause[0]:
            return _AGREEMENT_BY_SUBJECT[word.lower]
    subjects = [word for word in clause if _is_subject(word)]
    if clause[0].lower == "habe" and clause[0].index == 0 and not subjects:
        return "1", "Sing"
    if [word.lower for word in subjects] == ["ihr"]:
        return "2", "Plur"
    return previous_agreement if clause[0].lower in COORDINATORS and not subjects else ("", "")


def _correct_imperative(
    tree: DependencyTree, clause: list[Word], lexicon: VerbLexicon, follows_imperative: bool
) -> Word:
    """Relabel and return the imperative that starts `clause`, or return `NULL_WORD`.

    `follows_imperative` is whether an earlier clause of the sentence has one.
    """
    verb = next((word for word in clause if word.lower not in _PRE_IMPERATIVE_WORDS), clause[0])
    analyses = [analysis for analysis in lexicon.analyses.get(verb.lower, ()) if analysis.form == "imperative"]
    if not analyses or (verb.lower == "bitte" and not verb.form) or verb.lower == "danke":
        return NULL_WORD
    following, others = tree.get_next(verb), [word for word in clause if word is not verb]
    final_mark = tree.find_next_mark(verb, _FINAL_MARKS)
    is_sentence_initial = (
        tree.get_previous(clause[0]).lower in ("", ":", '"', ";", *_FINAL_MARKS)
        or tree.get_word(clause[0].index - 2).lower in _FINAL_MARKS
    )
    has_imperative_cue = final_mark == "!" or any(word.lower == "bitte" for word in others)
    is_verb_first = verb is clause[0] or clause[0].lower == "bitte"
    if analyses[0].lemma == "haben" and any(word.form == "participle" for word in others):
        return NULL_WORD  # "Hab nichts gesehen."
    if verb.lower in _IMPERSONAL_FORMS and not any(word.lower == "euch" for word in others):
        return NULL_WORD  # "Tut mir leid!"
    if analyses[0].person == "3":
        person = {"Sie": "3", "wir": "1"}.get(following.text)
        analyses = [analysis for analysis in analyses if analysis.person == person]
        is_imperative = final_mark != "?" and (
            (is_sentence_initial and is_verb_first) or (person == "3" and (has_imperative_cue or follows_imperative))
        )
    elif any(word.form in FINITE_FORMS for word in others) or (
        verb.pos not in ("VERB", "AUX") and not is_sentence_initial
    ):
        is_imperative = False
    elif not verb.form:
        is_unambiguous = lexicon.get_forms(verb) == {"imperative"} or verb.lower in ("sei", "hab")
        is_plausible = following.lower in _POST_IMPERATIVE_WORDS or clause[-1].lower in PARTICLES
        is_plausible = is_plausible or (
            is_unambiguous and final_mark == "!" and following.lower != "!" and verb.lower not in _NOUN_HOMOGRAPHS
        )
        is_imperative = is_plausible and final_mark != "?" and verb.lower not in _HOMOGRAPHS
    elif lexicon.get_forms(verb) == {"imperative"} or (
        verb.lower == "sei" and is_sentence_initial and following.lower != "es"
    ):
        continues_ich = (
            clause[0].lower == "und" and not follows_imperative and any(word.lower == "ich" for word in tree.words)
        )
        is_imperative = following.lower != "ich" and not continues_ich
    else:
        has_subject = any(
            word.lower in _AGREEMENT_BY_SUBJECT or (word.lower == "ihr" and word.case == "Nom") for word in others
        )
        if not (is_sentence_initial and is_verb_first):
            has_subject = has_subject or any(map(_is_subject, others))
        has_imperative_context = (
            (is_sentence_initial and (is_verb_first or has_imperative_cue))
            or follows_imperative
            or (
                verb is clause[0]
                and verb.number == "Sing" == analyses[0].number
                and not any(other.form for other in tree.words[: verb.index])
            )
            or verb.form == "imperative"
            or (has_imperative_cue and verb.person != "3" and not any(word.lower == "ich" for word in tree.words))
        )
        is_imperative = has_imperative_context and not has_subject and final_mark != "?" and verb.form != "participle"
    if not (is_imperative and analyses):
        return NULL_WORD
    relabel_as_verb(verb, max(analyses, key=lambda analysis: lexicon.frequencies[analysis.lemma]))
    return verb


def _correct_mistagged_verbs(tree: DependencyTree, clause: list[Word], lexicon: VerbLexicon) -> None:
    """Tag the conjugated verb of a `clause` that has none, and a participle that was tagged as an adjective."""
    verbs, last = [word for word in clause if word.form], clause[-1]
    if any(word.form in CONJUGATED_FORMS for word in verbs):
        follows_haben = len(verbs) == 1 and any(
            analysis.lemma == "haben" for analysis in lexicon.analyses.get(verbs[0].lower, ())
        )
        if follows_haben and last.pos == "ADJ" and "participle" in lexicon.get_forms(last):
            last.pos, last.form = "VERB", "participle"
        return
    has_subject = any(_is_subject(word) or (word.text == "Sie" and word.case != "Acc") for word in clause)
    for word in reversed(clause) if clause[0].pos == "SCONJ" or clause[0].kind == "Rel" else clause:
        forms = lexicon.get_forms(word)
        if not forms & FINITE_FORMS or tree.get_previous(word).lower == "zu" or not _can_be_verb(tree, word):
            continue
        if word.form:
            is_finite = has_subject and not has_zu(tree, word)
        elif word.text != word.lower:
            is_finite = word.index == 0 and tree.is_question() and tree.get_next(word).pos in ("PRON", "PROPN", "DET")
        else:
            is_finite = "participle" not in forms or (
                has_subject and len(clause) == sum(other.pos != "PUNCT" for other in tree.words)
            )
        if is_finite:
            word.pos, word.form = "VERB", "present"
            return


def _can_be_verb(tree: DependencyTree, word: Word) -> bool:
    if word.lower in _HOMOGRAPHS:
        return any(other.lower in ("ich", "wir") for other in (tree.get_previous(word), tree.get_next(word)))
    return bool(word.form) or not (word.pos in ("ADJ", "DET") and tree.get_next(word).pos in ("NOUN", "ADJ"))


def _select_analysis(
    tree: DependencyTree, verb: Word, clause: list[Word], agreement: tuple[str, str], lexicon: VerbLexicon
) -> MorphologicalAnalysis | None:
    analyses = lexicon.analyses.get(verb.lower) or infer_analyses(verb.lower, lexicon)
    analyses = [analysis for analysis in analyses if analysis.form != "imperative"]
    if not analyses and any(word.lower == "ich" for word in tree.words):  # "dann geh ich"
        analyses = [analysis for analysis in lexicon.analyses.get(verb.lower + "e", ()) if analysis.person == "1"]
    analyses = analyses or lexicon.analyses.get(verb.lower, [])
    if not analyses:
        return None
    others = [word for word in clause if word.form and word is not verb]
    other_lemmas = {analysis.lemma for word in others for analysis in lexicon.analyses.get(word.lower, ())}
    form = verb.form
    has_infinitive_cue = tree.get_previous(verb).lower == "zu" or (
        form == "participle" and tree.get_next(verb).lemma in MODALS
    )
    if has_infinitive_cue and any(analysis.form == "infinitive" for analysis in analyses):
        form = "infinitive"
    elif form in CONJUGATED_FORMS and (
        governed_form := _infer_governed_form(verb, clause, others, {analysis.form for analysis in analyses})
    ):
        form = governed_form
    elif form in ("infinitive", "participle") and len(others) == 1:
        form = "infinitive" if other_lemmas & MODALS else "participle" if other_lemmas & {"haben", "sein"} else form
    elif not others and verb is clause[-1] and _is_coordinated_participle(tree, clause):
        form = "participle" if any(analysis.form == "participle" for analysis in analyses) else form
    elif not others and agreement[0] and (verb is not clause[-1] or len(clause) == 2):
        form = form if form in FINITE_FORMS else "present"
    if verb.lower.startswith("sollte"):
        has_past_context = any(word.form == "past" and not word.lower.startswith("sollte") for word in tree.words)
        preferred = "past" if has_past_context else "past-subjunctive"
    else:
        preferred = "past" if form in ("past", "past-subjunctive") else "present"
    is_finite = form in CONJUGATED_FORMS

    def rank_analysis(analysis: MorphologicalAnalysis) -> tuple[float, ...]:
        return (
            analysis.form in FINITE_FORMS if is_finite else analysis.form == form,
            analysis[2:4] == agreement,
            analysis.form in ("present", "past") or analysis.form == preferred or verb.person == "3" == analysis.person,
            analysis.person == (verb.person if verb.person == "3" or analysis.number == "Sing" else "3"),
            analysis.form == preferred,
            analysis.form in ("present", "past"),
            analysis.lemma == _select_participle_lemma(verb, other_lemmas) and analysis.form == "participle",
            lexicon.frequencies.get(analysis.lemma, 0),
        )

    return max(analyses, key=rank_analysis)


def _infer_governed_form(verb: Word, clause: list[Word], others: list[Word], forms: set[str]) -> str:
    """Return the non-finite form of `verb` if it ends a `clause` that has an auxiliary or modal, else ""."""
    governor = next((word for word in others if word.form in CONJUGATED_FORMS), NULL_WORD)
    if any(not word.form for word in clause if word.index > verb.index):
        return ""
    if any(word.lower in ("als", "wie") and governor.index < word.index for word in clause):
        return ""
    if governor.lemma in ("haben", "sein", "werden") and "participle" in forms:
        return "participle"
    takes_infinitive = governor.lemma in (*MODALS, "werden", "lassen") or (governor.lemma == "haben" and others[1:])
    return "infinitive" if takes_infinitive and "infinitive" in forms else ""


def _is_coordinated_participle(tree: DependencyTree, clause: list[Word]) -> bool:
    """Return whether `clause` is a conjunct that follows a participle, as in "hat es gebaut und renoviert"."""
    is_conjunct = clause[0].lower in ("und", "oder") and tree.get_previous(clause[0]).form == "participle"
    return is_conjunct and not any(map(_is_subject, clause))


def _select_participle_lemma(verb: Word, other_lemmas: set[str]) -> str:
    """Return the more probable lemma if two lemmas share the participle `verb`, else ""."""
    if verb.lower in ("gefallen", "geraten"):
        with_haben, with_sein = ("gefallen", "fallen") if verb.lower == "gefallen" else ("raten", "geraten")
        return with_haben if "haben" in other_lemmas else with_sein
    return _PARTICIPLE_LEMMAS.get(verb.lower, "")


def _mark_particle(clause: list[Word]) -> None:
    verbs, last = [word for word in clause if word.form], clause[-1]
    if len(verbs) == 1 and verbs[0].form in CONJUGATED_FORMS and last.lower in PARTICLES and last.text == last.lower:
        is_listed = last.lower + verbs[0].lemma in SEPARABLE_VERBS and last.lower != "wieder"
        is_probable = last.lower in _PREPOSITIONAL_PARTICLES or last.lower in _DIRECTIONAL_PARTICLES
        if is_listed or (is_probable and verbs[0].lemma != "sein" and last.relation != "case"):
            last.relation, last.head, last.case, last.kind = "compound:prt", verbs[0].index, "", ""
            last.pos, last.lemma = "ADP" if last.lower in _PREPOSITIONAL_PARTICLES else last.pos, last.lower
