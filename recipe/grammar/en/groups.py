"""English verb groups, such as "hasn't been working" and "are you going to tell", and their tenses."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from recipe.corpora.schema import Word
from recipe.grammar.en.syntax import find_subject, is_auxiliary, skip_adverbs, skip_inverted_subject
from recipe.grammar.tree import CONJUGATED_FORMS, FINITE_FORMS, NULL_WORD, DependencyTree

_TIME_BY_MODAL = {"will": "future", "shall": "future", "would": "conditional"}
_TENSE_ALIASES = {
    "conditional_simple": "present_conditional",
    "conditional_perfect": "perfect_conditional",
    "conditional_perfect_continuous": "perfect_conditional",
    "modal_simple": "modal_verb",
    "modal_continuous": "modal_verb",
    "modal_perfect_continuous": "modal_perfect",
}
_SEMI_MODALS_WITH_BE = {
    "able": "be_able_to",
    "allowed": "be_allowed_to",
    "supposed": "be_supposed_to",
    "about": "be_about_to",
}


@dataclass(slots=True)
class VerbGroup:
    """A main verb with its auxiliaries, in sentence order, and its subject."""

    verbs: list[Word]
    subject: Word
    features: set[str] = field(default_factory=set)  # perfect, continuous, passive
    periphrasis: str = ""  # the name of a periphrastic tense, such as "used_to"

    @property
    def first(self) -> Word:
        return self.verbs[0]

    @property
    def main(self) -> Word:
        return self.verbs[-1]

    @property
    def is_finite(self) -> bool:
        return self.first.form in CONJUGATED_FORMS

    @property
    def is_inverted(self) -> bool:
        return self.subject.index > self.first.index and is_auxiliary(self.first)

    @property
    def tense(self) -> str:
        form = self.first.form
        if self.periphrasis or form in ("imperative", "subjunctive"):
            return self.periphrasis or form
        time = _TIME_BY_MODAL.get(self.first.lemma, "modal") if form == "modal" else form
        aspect = "_".join(feature for feature in ("perfect", "continuous") if feature in self.features)
        name = f"{time}_{aspect or 'simple'}"
        return _TENSE_ALIASES.get(name, name)


def find_verb_groups(tree: DependencyTree) -> Iterator[VerbGroup]:
    """Yield the verb groups of `tree`. Each verb is in one group."""
    grouped: set[Word] = set()
    for verb in tree.words:
        if verb.form and verb not in grouped:
            group = VerbGroup([verb], find_subject(tree, verb) if verb.form in FINITE_FORMS else NULL_WORD)
            while (following := _find_next_group_verb(tree, group)) is not NULL_WORD:
                group.verbs.append(following)
            grouped.update(group.verbs)
            yield group


def _find_to_infinitive(tree: DependencyTree, word: Word) -> Word:
    """Return the verb of the to-infinitive directly after `word`, or `NULL_WORD`."""
    to = tree.get_next(word)
    verb = skip_adverbs(tree, to)
    return verb if to.lower == "to" and verb.form == "infinitive" else NULL_WORD


def _find_next_group_verb(tree: DependencyTree, group: VerbGroup) -> Word:
    """Return the next verb of `group`, or `NULL_WORD`, and update the group's features and periphrasis."""
    last = group.main
    if last.lower in ("going", "gonna") and "continuous" in group.features and len(group.verbs) == 2:
        verb = _find_to_infinitive(tree, last) if last.lower == "going" else skip_adverbs(tree, last)
        if verb.form != "infinitive" or group.first.form not in ("present", "past"):
            return NULL_WORD
        group.periphrasis = "going_to_future" if group.first.form == "present" else "future_in_the_past"
        return verb
    if last.lemma == "use" and (last.form == "past" or group.first.lower in ("did", "didn't")):
        verb = _find_to_infinitive(tree, last)
        group.periphrasis = "used_to" if verb is not NULL_WORD else ""
        return verb
    if not is_auxiliary(last):
        return NULL_WORD
    following = (
        skip_inverted_subject(tree, last) if last is group.first and group.is_finite else skip_adverbs(tree, last)
    )
    if last.lemma == "ought":
        return _find_to_infinitive(tree, tree.get_previous(following))
    if tree.get_next(last).lower in ("better", "rather") and following.form == "infinitive" and last.lemma != "be":
        group.periphrasis = "would_rather" if last.form == "modal" else "had_better"
        return following
    if last.form == "modal" or (last.lemma == "do" and last is group.first and group.is_finite):
        return following if following.form == "infinitive" else NULL_WORD
    feature = _get_auxiliary_feature(tree, last, following)
    if (
        feature == "perfect"
        and last.form == "present"
        and following.lower == "got"
        and _is_possessive_got(tree, following)
    ):
        group.periphrasis = "have_got"
    if feature:
        group.features.add(feature)
    return following if feature else NULL_WORD


def _get_auxiliary_feature(tree: DependencyTree, auxiliary: Word, verb: Word) -> str:
    """Return the aspect or voice that `auxiliary` expresses with `verb`, or ""."""
    if auxiliary.lemma == "have":
        return "perfect" if verb.form == "participle" else ""
    # In "my hobby is reading" and "there was a man waiting", "be" is not an auxiliary.
    has_auxiliary_role = auxiliary.relation in ("aux", "aux:pass") or auxiliary.lower in ("'s", "'m", "'re")
    has_auxiliary_role = has_auxiliary_role or (auxiliary.lower == "been" and verb.form == "gerund")
    if auxiliary.lemma != "be" or not (has_auxiliary_role or tree.get_predicate(auxiliary) is tree.get_predicate(verb)):
        return ""
    if verb.form == "gerund":
        return "continuous" if has_auxiliary_role or verb.lemma == "be" else ""
    return "passive" if verb.form == "participle" else ""


def _is_possessive_got(tree: DependencyTree, got: Word) -> bool:
    return not tree.get_children(got, "xcomp", "compound:prt") or tree.get_next(got).lower == "to"


def find_semi_modal(tree: DependencyTree, group: VerbGroup) -> tuple[str, Word]:
    """Return the name of the semi-modal that ends `group`, such as "have_to", and its verb; or "" and `NULL_WORD`."""
    main = group.main
    last, name = main, ""
    if main.lemma == "have" or group.periphrasis == "have_got":
        name = "have_to"
    elif main.lemma == "need":
        name = "need_to"
    elif main.lower in ("like", "love", "prefer") and group.first.lemma == "would":
        name = "would_like_to"
    elif main.lower in _SEMI_MODALS_WITH_BE and "passive" in group.features:
        name = _SEMI_MODALS_WITH_BE[main.lower]
    elif main.lemma == "be":
        last = skip_inverted_subject(tree, main) if main is group.first else skip_adverbs(tree, main)
        last = tree.get_previous(last) if last.lower == "to" else last
        name = _SEMI_MODALS_WITH_BE.get(last.lower, "")
    verb = _find_to_infinitive(tree, last) if name else NULL_WORD
    if verb.relation == "aux:pass" and skip_adverbs(tree, verb).form == "participle":
        verb = skip_adverbs(tree, verb)
    return (name, verb) if verb is not NULL_WORD else ("", NULL_WORD)
