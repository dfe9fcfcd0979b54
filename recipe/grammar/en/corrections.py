"""Corrections to the teacher's English labels: contractions and homographic verb forms."""

from recipe.corpora.schema import Word
from recipe.grammar.en.syntax import CONTRACTIONS, QUESTION_WORDS, SUBJECT_PRONOUNS, skip_adverbs, skip_inverted_subject
from recipe.grammar.lexicon import VerbLexicon
from recipe.grammar.tree import NULL_WORD, DependencyTree, to_word_set

_MODALS = to_word_set("can could may might must shall should will would ought")
_IRREGULAR_NEGATIONS = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall", "ain't": "is"}
_CLITIC_EXPANSIONS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}
_UNAMBIGUOUS_AUXILIARIES = to_word_set("don't doesn't didn't won't can't couldn't wouldn't shouldn't 'll been")
_NON_PASSIVE_PARTICIPLES = to_word_set(
    "gone come become happened arrived fallen died disappeared stopped started begun changed"
)
_NON_POSSESSORS = SUBJECT_PRONOUNS | QUESTION_WORDS | {"that", "here", "this"}


def correct_labels(tree: DependencyTree, lexicon: VerbLexicon) -> None:
    """Correct the labels of the words of `tree` in place, restricting verbs to the analyses in `lexicon`."""
    for word in tree.words:
        if word.lower in CONTRACTIONS and word.index:
            _split_clitic_labels(tree, word)
    tree = DependencyTree(tree.words)
    for word in tree.words:
        if word.pos in ("VERB", "AUX") or word.lower.endswith("n't"):
            _correct_verb(tree, word, lexicon)
        else:
            word.form = ""
    for word in tree.words:
        if word.form or word.lower == "to":
            _correct_governed_verb(tree, word, lexicon)


def _split_clitic_labels(tree: DependencyTree, clitic: Word) -> None:
    """Give `clitic` and its host their own labels. Treebanks have "it's" as one token, so both halves share labels."""
    host = tree.get_previous(clitic)
    if host.lower == "let":
        _reset_labels(host, "VERB", "let", "root" if host.head == host.index else host.relation)
        _reset_labels(clitic, "PRON", "we", "obj")
        host.form, clitic.head = "imperative", host.index
    elif clitic.lower == "'s" and _is_possessive_clitic(tree, clitic):
        _reset_labels(clitic, "PART", "'s", "case")
        clitic.head = host.index
    elif host.lower in SUBJECT_PRONOUNS and host.pos in ("VERB", "AUX"):
        _reset_labels(clitic, "VERB", clitic.lemma, host.relation)
        for word in tree.words:
            word.head = clitic.index if word.head == host.index else word.head
        _reset_labels(host, "PRON", host.lower, "expl" if host.lower == "there" else "nsubj")
        host.head = clitic.index
    elif clitic.pos not in ("AUX", "VERB"):
        is_subject = host.relation.startswith(("nsubj", "expl"))
        clitic.head = host.head if is_subject or host.relation in ("obj", "advmod") else host.index
        has_auxiliary_role = tree.get_head(clitic).pos in ("VERB", "AUX") or clitic.lower in ("'ve", "'ll", "'d")
        _reset_labels(
            clitic,
            "AUX",
            clitic.lemma,
            "aux:pass" if host.relation == "nsubj:pass" else "aux" if has_auxiliary_role else "cop",
        )
    if host.lower in QUESTION_WORDS:
        _attach_question_auxiliary(tree, clitic)
    if host.lower in _NON_POSSESSORS or host.lower == "let":
        host.fused = ""


def _attach_question_auxiliary(tree: DependencyTree, clitic: Word) -> None:
    """Attach `clitic` as the auxiliary of the verb after the subject, as in "what's Tom doing"."""
    verb = next((word for word in tree.words[clitic.index + 1 :] if word.pos in ("VERB", "AUX")), NULL_WORD)
    subjects = tree.get_children(verb, "nsubj")
    if verb.form in ("gerund", "participle") and any(clitic.index < word.index < verb.index for word in subjects):
        clitic.pos, clitic.head = "AUX", tree.get_predicate(verb).index
        clitic.relation = "aux:pass" if subjects[0].relation == "nsubj:pass" else "aux"


def _reset_labels(word: Word, pos: str, lemma: str, relation: str) -> None:
    word.pos, word.lemma, word.relation = pos, lemma, relation
    word.form = word.person = word.number = word.gender = word.case = word.kind = word.degree = word.fused = ""


def _is_possessive_clitic(tree: DependencyTree, clitic: Word) -> bool:
    host = tree.get_previous(clitic)
    if host.lower in _NON_POSSESSORS or clitic.pos in ("AUX", "VERB"):
        return False
    if clitic.pos == "PART" or "nmod:poss" in (clitic.relation, host.relation):
        return True
    clause = tree.get_head(host)
    has_finite_verb = any(
        other.form in ("present", "past", "modal") for other in (clause, *tree.get_children(clause, "aux", "cop"))
    )
    return (
        not host.relation.startswith("nsubj") or (has_finite_verb and clause.pos != "VERB") or clause.form == "present"
    )


def _correct_verb(tree: DependencyTree, verb: Word, lexicon: VerbLexicon) -> None:
    spelling = verb.lower
    expansion = _expand_contraction(tree, verb, lexicon)
    if spelling.endswith("n't") or spelling == "cannot":
        verb.pos, verb.fused = "VERB" if verb.pos == "VERB" else "AUX", "negation"
    elif spelling in CONTRACTIONS:
        verb.fused = ""
    if (expansion in _MODALS and spelling not in ("willed", "canned")) or spelling in ("needn't", "daren't"):
        verb.lemma, verb.form, verb.person, verb.number = expansion, "modal", "", ""
    elif spelling in ("gonna", "wanna", "gotta"):
        verb.fused = ""
    else:
        verb.lower = expansion
        lexicon.constrain_labels(verb, _infer_verb_form(tree, verb, lexicon.get_forms(verb)))
        verb.lower = spelling


def _expand_contraction(tree: DependencyTree, verb: Word, lexicon: VerbLexicon) -> str:
    if verb.lower not in ("'s", "'d"):
        return (
            _CLITIC_EXPANSIONS.get(verb.lower) or _IRREGULAR_NEGATIONS.get(verb.lower) or verb.lower.removesuffix("n't")
        )
    following = skip_inverted_subject(tree, verb)
    forms = lexicon.get_forms(following) if following.pos in ("VERB", "AUX") else set()
    if verb.lower == "'d":
        is_perfect = "participle" in forms and ("infinitive" not in forms or following.form in ("participle", "past"))
        return "had" if is_perfect or tree.get_next(verb).lower == "better" else "would"
    if following.lower in ("been", "got", "had"):
        return "has"
    has_patient_subject = verb.relation == "aux:pass" or (
        tree.get_previous(verb).lower in ("it", "that") and following is tree.get_next(verb)
    )
    is_passive = (
        has_patient_subject
        and following.lower not in _NON_PASSIVE_PARTICIPLES
        and not tree.get_children(following, "obj")
    )
    return "has" if "participle" in forms and not is_passive and verb.relation != "cop" else "is"


def _infer_verb_form(tree: DependencyTree, verb: Word, forms: set[str]) -> str:
    subjects = tree.get_children(tree.get_predicate(verb), "nsubj", "expl", "csubj")
    has_auxiliary_or_marker = any(
        dependent.index < verb.index for dependent in tree.get_children(tree.get_predicate(verb), "aux", "cop", "mark")
    )
    if verb.lower == "have" and tree.get_previous(verb).form == "modal":
        return "infinitive"
    if verb.lower == "thank" and verb.form == "imperative":
        return "present"
    if not verb.form:  # a contraction that received its host's labels
        return "present" if "present" in forms else "past"
    if verb.form in ("past-subjunctive", "imperfect", "conditional"):
        return "past"
    if verb.form == "subjunctive" and not any(other.lower == "that" for other in tree.words[: verb.index]):
        return "present" if subjects else "imperative"
    if verb.form == "imperative" and any(other.lower in ("i", "we", "they") for other in subjects):
        return "present"
    if verb.form == "present" and "past" in forms and any(other.lower in ("he", "she", "it") for other in subjects):
        return "past"
    is_clause_initial = (verb.index == 0 and verb.lower != "thank") or tree.get_previous(verb).lower == "please"
    lacks_overt_subject = all(word.index > verb.index and word.lower not in SUBJECT_PRONOUNS for word in subjects)
    if (
        "imperative" in forms
        and is_clause_initial
        and lacks_overt_subject
        and not has_auxiliary_or_marker
        and not tree.is_question()
    ):
        return "imperative"
    return verb.form


def _correct_governed_verb(tree: DependencyTree, word: Word, lexicon: VerbLexicon) -> None:
    """Set the form of the verb after `word`, if `word` is an auxiliary or "to"."""
    if word.lower == "to":
        verb, form = skip_adverbs(tree, word), "infinitive" if word.pos == "PART" else ""
    elif word.form == "modal" or (word.lemma == "do" and (word.pos == "AUX" or word.fused)):
        verb, form = skip_inverted_subject(tree, word), "infinitive"
    elif word.lower == "been" and tree.get_next(word).pos == "NOUN":
        verb, form = tree.get_next(word), "gerund"
    elif word.lemma in ("have", "be") and word.relation in ("aux", "aux:pass"):
        verb, form = skip_inverted_subject(tree, word), "participle"
    else:
        return
    is_governed = (
        word.lower == "to" or tree.get_predicate(word) is tree.get_predicate(verb) or tree.get_next(word) is verb
    )
    is_mistagged = (
        tree.get_next(word) is verb and word.lower in _UNAMBIGUOUS_AUXILIARIES and verb.pos in ("NOUN", "ADJ")
    )
    is_mistagged = is_mistagged and (form == "gerund" or not tree.is_question())
    if (
        is_governed
        and (is_mistagged or verb.pos in ("VERB", "AUX"))
        and verb.form != "modal"
        and form in lexicon.get_forms(verb)
    ):
        lexicon.constrain_labels(verb, form)
