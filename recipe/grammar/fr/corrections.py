"""Corrections to the teacher's French labels, mainly for imperatives and subjunctives, which are rare in treebanks."""

import csv
import gzip
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from gaptools.text.tokenizer import normalize_typography
from recipe.corpora.schema import Word
from recipe.grammar.lexicon import MorphologicalAnalysis, VerbLexicon
from recipe.grammar.tree import CONJUGATED_FORMS, FINITE_FORMS, NULL_WORD, DependencyTree, to_word_set

_FORM_BY_VERBISTE_TENSE = {
    "infinitive-present": "infinitive",
    "present-participle": "gerund",
    "past-participle": "participle",
    "imperative-present": "imperative",
    "simple-past": "past",
    "conditional present": "conditional",
    "subjunctive present": "subjunctive",
    "subjunctive imperfect": "past-subjunctive",
}
_FEATURE_BY_SLOT_CODE = {"s": "Sing", "p": "Plur", "m": "Masc", "f": "Fem", "1": "1", "2": "2", "3": "3"}
_AGREEMENT_BY_SUBJECT = {
    **dict.fromkeys(("je", "j'"), ("1", "Sing")),
    **dict.fromkeys(("il", "elle", "on"), ("3", "Sing")),
    **dict.fromkeys(("ils", "elles"), ("3", "Plur")),
    **{"tu": ("2", "Sing"), "nous": ("1", "Plur"), "vous": ("2", "Plur")},
}
_SUBJUNCTIVE_GOVERNORS = to_word_set(
    "falloir vouloir souhaiter désirer aimer préférer exiger demander ordonner permettre interdire éviter empêcher "
    "craindre regretter douter attendre proposer suggérer recommander refuser accepter valoir suffire importer "
    "détester adorer apprécier tenir veiller insister étonner mériter tolérer supporter consentir "
    "important nécessaire essentiel possible impossible dommage temps content heureux ravi triste désolé surpris "
    "fier furieux déçu normal naturel rare étrange bizarre utile inutile indispensable préférable urgent souhaitable "
    "impératif improbable habitude peur besoin envie hâte honte question"
)
_SUBJUNCTIVE_TRIGGERS = to_word_set("pour afin bien avant sans pourvu condition peur crainte quoi attendant")
_INDICATIVE_TRIGGERS = to_word_set("ce parce pendant alors tandis dès depuis autant")
_SUBJUNCTIVE_BIGRAM_TRIGGERS = {
    ("se", "peut"),
    ("se", "pourrait"),
    ("aime", "mieux"),
    ("à", "ce"),
    ("à", "moins"),
    ("vaut", "mieux"),
    ("vaudrait", "mieux"),
}
_CLITICS = to_word_set("ne n' me m' te t' se s' nous vous le la l' les lui leur y en")
_NON_IMPERATIVE_HOMOGRAPHS = to_word_set("puis maintenant plus contre entre marie soit vive")
_OBJECTS_OF_SUIVRE = to_word_set(
    "cours conseil chemin route régime instruction formation règle traitement actualité piste trace guide recette "
    "exemple stage match programme sentier flèche panneau voiture instinct série"
)
_EPISTEMIC_PREDICATES = to_word_set("penser croire trouver sûr certain")
_QUE = ("que", "qu'")


class FrenchLexicon(VerbLexicon):
    """A verb lexicon with part-of-speech frequencies from Lexique."""

    verb_shares: dict[str, float]  # the fraction of each spelling's occurrences that are verbs


def _read_tsv(path: Path) -> Iterator[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)


def build_lexicon(data_directory: Path, _lemma_counts: dict[str, float]) -> VerbLexicon:
    """Return the French verb lexicon, from the Verbiste and Lexique tables in `data_directory`/lexicon."""
    entries = []
    for row in _read_tsv(data_directory / "lexicon" / "verbiste_fr_forms.tsv.gz"):
        form = _FORM_BY_VERBISTE_TENSE.get(f"{row['mood']} {row['tense']}") or _FORM_BY_VERBISTE_TENSE.get(
            row["tense"], row["tense"]
        )
        person_or_gender, number = (_FEATURE_BY_SLOT_CODE.get(letter, "") for letter in row["slot"].ljust(2))
        person, gender = ("", person_or_gender) if form == "participle" else (person_or_gender, "")
        entries.append(
            (
                normalize_typography(row["form"]),
                MorphologicalAnalysis(normalize_typography(row["lemma"]), form, person, number, gender),
            )
        )
    verb_counts, total_counts = Counter[str](), Counter[str]()
    for row in _read_tsv(data_directory / "lexicon" / "lexique383_form-pos-freq.tsv.gz"):
        scaled_frequency = round(100 * float(row["freq"])) + 1
        total_counts[row["ortho"]] += scaled_frequency
        verb_counts[row["ortho"]] += scaled_frequency * (row["cgram"] in ("VER", "AUX"))
    frequencies = Counter[str]()
    for spelling, analysis in entries:
        if analysis.form == "infinitive":
            frequencies[analysis.lemma] = verb_counts[spelling]
    lexicon = FrenchLexicon(entries, {lemma: count / 100 for lemma, count in frequencies.items()})
    lexicon.verb_shares = {spelling: verb_counts[spelling] / count for spelling, count in total_counts.items()}
    return lexicon


def correct_labels(tree: DependencyTree, lexicon: VerbLexicon) -> None:
    """Correct the labels of the words of `tree` in place, restricting verbs to the analyses in `lexicon`."""
    assert isinstance(lexicon, FrenchLexicon)
    for word in tree.words:
        forms, verb_share = lexicon.get_forms(word), lexicon.verb_shares.get(word.lower, 0.9)
        is_tagged_as_verb = word.pos in ("VERB", "AUX")
        if word.lower in ("voici", "voilà", "peut-être"):
            word.pos, word.form = "ADV", ""
        elif "imperative" in forms and _is_imperative(tree, word, is_tagged_as_verb or verb_share > 0.5):
            lexicon.constrain_labels(word, "imperative")
            if word.lower == "suis":
                word.lemma = "suivre"
        elif is_tagged_as_verb or (forms and verb_share == 1 and "participle" not in forms and word.text.islower()):
            agreement = _get_subject_agreement(tree, word)
            if agreement and word.form not in ("infinitive", "participle", "gerund"):
                word.person, word.number = agreement
            if word.lower == "suis":
                word.lemma = "suivre" if _is_form_of_suivre(tree, word) else "être"
            lexicon.constrain_labels(word, _infer_verb_form(tree, word, forms))
        else:
            word.form = ""


def _collect_proclitics(tree: DependencyTree, verb: Word) -> list[Word]:
    """Return the pronouns and "ne" before `verb`, nearest first, followed by the word that precedes them."""
    words = [tree.get_previous(verb)]
    while words[-1].lower in _CLITICS:
        words.append(tree.get_previous(words[-1]))
    return words


def find_hyphenated_pronoun(tree: DependencyTree, verb: Word) -> Word:
    """Return the word that a hyphen or "-t-" attaches after `verb`, or `NULL_WORD`."""
    return tree.get_next(tree.get_next(verb)) if tree.get_next(verb).lower in ("-", "-t-") else NULL_WORD


def _get_subject_agreement(tree: DependencyTree, verb: Word) -> tuple[str, str] | None:
    *clitics, preceding = _collect_proclitics(tree, verb)
    plural_pronouns = [
        other for other in clitics[-1:] if other.lower in ("nous", "vous") and verb.lower.endswith(("ons", "ez", "es"))
    ]
    candidates = [
        find_hyphenated_pronoun(tree, verb),
        preceding,
        *(other for other in plural_pronouns if other.relation.startswith("nsubj")),
    ]
    return next((_AGREEMENT_BY_SUBJECT[word.lower] for word in candidates if word.lower in _AGREEMENT_BY_SUBJECT), None)


def _is_form_of_suivre(tree: DependencyTree, suis: Word) -> bool:
    window = tree.words[suis.index + 1 : suis.index + 6]
    noun = next((word for word in window if word.pos in ("NOUN", "ADP", "VERB")), NULL_WORD)
    if noun.form == "participle":
        return False
    has_pronoun_cue = (tree.get_previous(suis).lower in ("te", "vous", "la", "les") or suis.person == "2") and not any(
        word.pos == "ADJ" for word in window
    )
    return has_pronoun_cue or noun.lemma in _OBJECTS_OF_SUIVRE


def _is_imperative(tree: DependencyTree, word: Word, could_be_verb: bool) -> bool:
    following = find_hyphenated_pronoun(tree, word)
    *clitics, preceding = _collect_proclitics(tree, word)
    if following.lower in ("moi", "toi", "le", "la", "les", "lui", "leur", "y", "en", "m'", "t'"):
        return word.pos != "NOUN" or preceding.pos in ("", "PUNCT")
    if following is not NULL_WORD and (following.lower not in ("nous", "vous") or tree.find_next_mark(word) == "?"):
        return False
    is_negated = bool(clitics) and clitics[-1].lower in ("ne", "n'")
    if (clitics and not is_negated) or not (could_be_verb or is_negated) or word.lower in _NON_IMPERATIVE_HOMOGRAPHS:
        return False
    first = clitics[-1] if clitics else word
    if (
        preceding is NULL_WORD
        or preceding.lower in (";", ":")
        or (preceding.pos == "PUNCT" and first.text.istitle() and preceding.lower != ",")
    ):
        return word.pos in ("VERB", "AUX") or tree.get_next(word).form not in FINITE_FORMS
    if preceding.lower not in (",", "!", "?", "et", "ou", "mais", "puis", "alors", "maintenant", "surtout", "donc"):
        return False
    earlier_verbs = [other for other in tree.words[: word.index] if other.form in CONJUGATED_FORMS]
    clause = tree.get_predicate(word)
    if word.lower.endswith(("ez", "ons", "ites")):
        return (
            clause.relation != "conj" or not earlier_verbs or any(other.form == "imperative" for other in earlier_verbs)
        )
    if any(other.index < word.index for other in tree.get_children(clause, "nsubj", "mark")) or word.pos not in (
        "VERB",
        "AUX",
    ):
        return False
    follows_imperative = bool(earlier_verbs) and earlier_verbs[-1].form == "imperative"
    return (
        follows_imperative
        or word.form == "imperative"
        or (clause.relation == "root" and not tree.get_children(clause, "nsubj"))
    )


def _infer_verb_form(tree: DependencyTree, verb: Word, forms: set[str]) -> str:
    indicative = next((form for form in ("present", "imperfect", "past") if form in forms), "")
    if verb.form in ("infinitive", "participle", "gerund") and verb.form in forms:
        return verb.form
    if "subjunctive" in forms:
        is_required = _requires_subjunctive(tree, verb)
        if is_required or not indicative or (is_required is None and verb.form == "subjunctive"):
            return "subjunctive"
    is_form_valid = verb.form in forms - {"imperative", "subjunctive"}
    return verb.form if is_form_valid or not indicative else indicative


def _requires_subjunctive(tree: DependencyTree, verb: Word) -> bool | None:
    """Return whether the words before the "que" of the clause of `verb` require a subjunctive, or None if undecided."""
    clause = tree.get_predicate(verb)
    for que in reversed(tree.words[: verb.index]):
        if que.lower in ("quoique", "quoiqu'"):
            return True
        if que.lower in _QUE:
            break
        if que.form in FINITE_FORMS and (
            clause.relation != "conj" or tree.get_predicate(que) is not tree.get_head(clause)
        ):
            return False
    else:
        return False
    earlier_words = tree.words[: que.index][::-1]
    preceding, second = tree.get_previous(que), tree.get_word(que.index - 2)
    if preceding.lower in _SUBJUNCTIVE_TRIGGERS or (second.lower, preceding.lower) in _SUBJUNCTIVE_BIGRAM_TRIGGERS:
        return preceding.lower != "bien" or second.pos in ("", "PUNCT", "CCONJ") or preceding.relation == "mark"
    if que.pos == "PRON" or preceding.lower in _INDICATIVE_TRIGGERS:
        return False
    if preceding.lower in ("plus", "moins") and not any(word.lower in ("ne", "n'") for word in earlier_words[:4]):
        return False
    governor = next((word for word in earlier_words if word.pos in ("VERB", "AUX", "ADJ", "NOUN")), NULL_WORD)
    if governor.lemma in _EPISTEMIC_PREDICATES:
        return any(word.lower == "pas" for word in earlier_words[:3]) and governor.form in ("present", "")
    return governor.lemma in _SUBJUNCTIVE_GOVERNORS or None
