"""English rules and settings."""

from collections.abc import Iterator

from recipe.grammar.config import CorpusSettings, LanguageConfig
from recipe.grammar.en.clauses import label_clause_constructions
from recipe.grammar.en.conjugation import build_lexicon
from recipe.grammar.en.corrections import correct_labels
from recipe.grammar.en.groups import find_verb_groups
from recipe.grammar.en.modifiers import label_modifiers
from recipe.grammar.en.nonfinite import GOVERNING_VERBS, label_nonfinite_group
from recipe.grammar.en.nouns import label_noun_phrases
from recipe.grammar.en.phrases import PHRASES
from recipe.grammar.en.prepositions import PREPOSITIONAL_VERBS, label_prepositions
from recipe.grammar.en.topics import TOPICS
from recipe.grammar.en.verbs import MATRIX_VERBS, label_finite_group
from recipe.grammar.lemmatization import LemmaRules
from recipe.grammar.spans import LabeledSpan
from recipe.grammar.tree import DependencyTree, to_word_set


def _label_verbs(tree: DependencyTree) -> Iterator[LabeledSpan]:
    for group in find_verb_groups(tree):
        if group.is_finite:
            yield from label_finite_group(tree, group)
            yield from label_clause_constructions(tree, group)
        else:
            yield from label_nonfinite_group(tree, group)


_RARE_CONSTRUCTION_PATTERNS = r"""
    \bbeen\ \w+ing\b \b(had|hadn't)\ (\w+\ )?\w+e[dn]\b \b(was|were|wasn't)\ \w+ing\b \bgoing\ to\b
    \b(would|should|could|must|might|may)(n't)?\ have\b (will|'ll|won't)\ (have|be)\ \w+(ed|en|ing)\b \bbeing\b
    \b(is|are|was|were|been|be)\ \w+e[dn]\b ,\ \w+(n't)?\ (I|you|he|she|it|we|they)\?$ \b(who[ms]?e?|which)\b
    \bthan\b \b(most|\w{3,}est)\b \b(used\ to|ought|shall|wish|unless|neither)\b ^if\b
"""

CONFIG = LanguageConfig(
    build_lexicon=build_lexicon,
    correct_labels=correct_labels,
    labelers=(_label_verbs, PHRASES.label_phrases, label_noun_phrases, label_modifiers, label_prepositions),
    topics=TOPICS,
    held_out_labels=("topic=reflexive_pronouns", "topic=connectors_of_result"),
    non_substitutable_verbs=to_word_set("be have do get go use") | MATRIX_VERBS | GOVERNING_VERBS | PREPOSITIONAL_VERBS,
    locative_prepositions=to_word_set("in"),
    always_capitalized_words=to_word_set("I"),
    lemma_rules=LemmaRules(
        plural="men>man children>child people>person mice>mouse feet>foot teeth>tooth geese>goose "
        "s> ies>y es> ves>f ves>fe >",
        degree="better>good best>good worse>bad worst>bad "
        "ier>y iest>y gger>g ggest>g tter>t ttest>t nner>n nnest>n r> st> er> est>",
    ),
    corpus=CorpusSettings(
        teacher_tree_count=5900,
        pseudo_labeled_tree_count=1500,
        pseudo_labeled_sentence_count=55_000,
        episode_weight=0.24,
        rare_construction_patterns=_RARE_CONSTRUCTION_PATTERNS,
    ),
)
