"""German clauses and verb groups, found from commas and word order, which are more reliable than predicted heads."""

from dataclasses import dataclass, field

from recipe.corpora.schema import Word
from recipe.grammar.de.conjugation import MODALS, MORPHEMES_BY_LEMMA
from recipe.grammar.tree import CONJUGATED_FORMS, NULL_WORD, DependencyTree, to_word_set

COORDINATORS = to_word_set("und oder aber sondern denn doch")
_CLAUSE_DELIMITERS = to_word_set(", ; : . ! ? ... -- ( )")
_MOTION_VERBS = to_word_set(
    "gehen kommen fahren fliegen laufen rennen reisen fallen steigen springen schwimmen bleiben wachsen sterben "
    "fliehen fließen kriechen klettern reiten sinken wandern rutschen stürzen schleichen gleiten schreiten dringen "
    "kehren eilen tauchen weichen rasen segeln marschieren"
)
SEIN_VERBS = to_word_set(
    "sein werden passieren geschehen gelingen misslingen begegnen folgen erfolgen landen starten scheitern platzen "
    "explodieren stolpern joggen flüchten gelangen geraten gedeihen genesen schmelzen schrumpfen reifen spazieren "
    "aufstehen entstehen auferstehen einschlafen aufwachen erwachen umziehen einziehen ausziehen wegziehen ziehen "
    "verschwinden erscheinen ertrinken erfrieren ersticken erschrecken erlöschen erröten erblinden erkranken verreisen "
    "vergehen entgehen entkommen entfliehen entlaufen entfallen entwischen verfallen zerfallen versterben versinken "
    "verhungern verdursten verwelken verstummen verfliegen widerfahren unterlaufen abbiegen einbiegen ausbrechen "
    "aufbrechen einbrechen zusammenbrechen eintreffen eintreten auftreten austreten beitreten zurücktreten treten "
    "zusammenstoßen zustoßen stoßen abhauen umkippen einnicken ausrasten durchdrehen abbrennen anschwellen ausscheiden "
    "altern entspringen entweichen ergehen erklingen erliegen erstarren gefrieren zufrieren hüpfen kollidieren radeln "
    "schlendern schlüpfen verfaulen verrosten verkommen zerspringen erblassen loswerden einmarschieren austrocknen"
) | {lemma for lemma, (_, prefix, root) in MORPHEMES_BY_LEMMA.items() if root in _MOTION_VERBS and not prefix}
_INFINITIVE_GOVERNORS = MODALS | to_word_set(
    "werden lassen gehen bleiben sehen hören lernen brauchen kommen fahren helfen"
)


@dataclass(slots=True)
class VerbGroup:
    """A chain of verbs in which each governs the next: hat, wollen, kommen."""

    verbs: list[Word]
    clause: list[Word]
    particle: Word = field(default_factory=lambda: NULL_WORD)
    shared_count: int = 0  # the number of verbs shared with a coordinated group: "hat gegessen und getrunken"


def split_clauses(tree: DependencyTree) -> list[list[Word]]:
    """Split `tree` into clauses at punctuation, and at a conjunction that follows a verb."""
    clauses: list[list[Word]] = [[]]
    has_verb = False
    for word in tree.words:
        is_conjunction = (word.pos == "CCONJ" and word.lower in COORDINATORS) or word.lower in ("wenn", "weil", "dass")
        if _is_clause_delimiter(tree, word) or (has_verb and is_conjunction):
            clauses.append([])
            has_verb = False
        if word.pos != "PUNCT":
            clauses[-1].append(word)
            has_verb = has_verb or bool(word.form)
    return [clause for clause in clauses if clause]


def _is_clause_delimiter(tree: DependencyTree, word: Word) -> bool:
    return word.lower in _CLAUSE_DELIMITERS and not (
        word.lower == "." and tree.get_previous(word).lower.isdigit()
    )  # "am 3. Mai"


def has_zu(tree: DependencyTree, verb: Word) -> bool:
    """Return whether `verb` is an infinitive with "zu" before it or as an infix."""
    has_infix = verb.lower != verb.lemma and verb.lower.replace("zu", "") == verb.lemma.replace("zu", "")
    return verb.form == "infinitive" and (has_infix or tree.get_previous(verb).lower == "zu")


def _can_govern(verb: Word, other: Word) -> bool:
    if other.form == "participle":
        return verb.lemma in ("haben", "sein", "werden")
    is_ersatzinfinitiv = verb.lemma == "haben" and (
        other.lemma in MODALS or other.lemma in ("lassen", "brauchen", "hören", "sehen")
    )
    return other.form == "infinitive" and (verb.lemma in _INFINITIVE_GOVERNORS or is_ersatzinfinitiv)


def _find_verb_chains(tree: DependencyTree, clause: list[Word]) -> list[list[Word]]:
    """Return the infinitives and participles of `clause` as government chains, read from right to left."""
    chains: list[list[Word]] = []
    for word in reversed(clause):
        if word.form in ("infinitive", "participle"):
            last = chains[-1][-1] if chains else NULL_WORD
            distance = 2 if tree.get_previous(last).lower == "zu" else 1
            if last.index - word.index == distance and _can_govern(last, word) and not has_zu(tree, word):
                chains[-1].append(word)
            else:
                chains.append([word])
    return chains


def find_verb_groups(tree: DependencyTree) -> list[VerbGroup]:
    """Return the verb groups of `tree`: those with a conjugated verb, then the others."""
    groups: list[VerbGroup] = []
    nonfinite_groups: list[VerbGroup] = []
    for clause in split_clauses(tree):
        clause_groups = [VerbGroup([word], clause) for word in clause if word.form in CONJUGATED_FORMS]
        groups += clause_groups
        for chain in _find_verb_chains(tree, clause):
            # A clause with no conjugated verb continues an earlier one that a comma or conjunction interrupted.
            candidates = [
                candidate
                for candidate in clause_groups or groups
                if len(candidate.verbs) == 1 and _can_govern(candidate.verbs[0], chain[0])
            ]
            candidates = [
                candidate for candidate in candidates if clause_groups or _is_interrupted(tree, candidate, chain[0])
            ]
            candidates = [candidate for candidate in candidates if candidate.verbs[0].index <= chain[0].index + 1]
            if candidates and not has_zu(tree, chain[0]):
                next(
                    (candidate for candidate in candidates if candidate.verbs[0] is tree.get_next(chain[0])),
                    candidates[-1],
                ).verbs += chain
            else:
                nonfinite_groups.append(VerbGroup(chain, clause))
        for word in clause:
            if word.relation == "compound:prt":
                earlier = [
                    candidate
                    for candidate in groups
                    if candidate.verbs[0].index < word.index and len(candidate.verbs) == 1
                ]
                if earlier:
                    head_groups = (candidate for candidate in earlier if candidate.verbs[0].index == word.head)
                    next(head_groups, earlier[-1]).particle = word
    return groups + [_add_shared_auxiliaries(tree, group, groups) for group in nonfinite_groups]


def _is_interrupted(tree: DependencyTree, group: VerbGroup, verb: Word) -> bool:
    """Return whether the first verb of `group` can govern `verb`, which is in a later clause."""
    first = group.verbs[0]
    is_subordinate = first is group.clause[-1] and group.clause[0].pos != "NOUN" and len(group.clause) > 2
    crosses_boundary = any(word.lower in (";", ":", ".", "!", "?") for word in tree.get_words_between(first, verb))
    return not is_subordinate and (not crosses_boundary or tree.get_predicate(first) is verb)


def _add_shared_auxiliaries(tree: DependencyTree, group: VerbGroup, others: list[VerbGroup]) -> VerbGroup:
    """Return `group` with the auxiliaries that it shares with a coordinated group among `others`, if any."""
    first = group.verbs[0]
    if has_zu(tree, first) or any(word.form in CONJUGATED_FORMS for word in group.clause):
        return group
    complex_groups = [other for other in others if len(other.verbs) > 1]
    earlier = [other for other in complex_groups if other.verbs[0].index < first.index]
    if earlier and (group.clause[0].lower in COORDINATORS or first.relation == "conj"):
        neighbor = earlier[-1]
    else:
        later = (other for other in complex_groups if other.clause[0] is tree.get_next(first))
        neighbor = next(later, group)
    shared = neighbor.verbs[: -len(group.verbs)]
    if shared and _can_govern(shared[-1], first):
        return VerbGroup(shared + group.verbs, group.clause, shared_count=len(shared))
    return group
