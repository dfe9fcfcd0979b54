"""German rules and settings."""

from recipe.grammar.config import CorpusSettings, LanguageConfig
from recipe.grammar.de.clauses import SEIN_VERBS
from recipe.grammar.de.conjugation import MODALS, SEPARABLE_VERBS, build_lexicon
from recipe.grammar.de.connectors import label_connectors
from recipe.grammar.de.corrections import correct_labels
from recipe.grammar.de.topics import TOPICS
from recipe.grammar.de.verbs import label_verbs
from recipe.grammar.de.words import label_words
from recipe.grammar.lemmatization import LemmaRules
from recipe.grammar.tree import to_word_set

_RARE_CONSTRUCTION_PATTERNS = r"""
    \bihr\ \w+t\b ^(?!Tom)\w+\ .*!$ \b(würde|hätte|wäre)\w* \bworden\b \b(wird|wurde)n?\ .*ge\w+[tn]\.
    \b(hatte|war)n?\ .*ge\w+[tn]\. ,\ (\w+\ )?(der|die|das|dem|den|denen|dessen|deren)\b \w+er\ als\b \w+sten?\b
    \b(eu[e]?r|unser|welch|dies)e\w?\b \b(des|eines)\b
"""

CONFIG = LanguageConfig(
    build_lexicon=build_lexicon,
    correct_labels=correct_labels,
    labelers=(label_verbs, label_words, label_connectors),
    topics=TOPICS,
    held_out_labels=("topic=adverbs_of_frequency", "topic=prepositions_with_the_genitive"),
    # Substituting a separable verb would require splitting it or inserting "zu".
    non_substitutable_verbs=SEPARABLE_VERBS | SEIN_VERBS | MODALS | to_word_set("haben sein werden lassen"),
    locative_prepositions=to_word_set("in"),
    directional_prepositions=to_word_set("nach"),
    lemma_rules=LemmaRules(
        plural="innen>in nisse>nis n> en> e> er> s> ern> een>eum >",
        degree="besser>gut best>gut höher>hoch höchst>hoch er> est> st> t>",
        attributive="e> en> em> er> es>",
        stem_vowels=str.maketrans("äöü", "aou"),
        infixes=("ge", "zu"),
        separate_feminine_nouns=True,  # "Politiker" is not the plural of "Politik"
    ),
    corpus=CorpusSettings(
        teacher_tree_count=2000,
        teacher_repeat_count=2,  # the German sample is the smallest
        pseudo_labeled_tree_count=1200,
        pseudo_labeled_sentence_count=40_000,
        episode_weight=0.17,
        rare_construction_patterns=_RARE_CONSTRUCTION_PATTERNS,
    ),
)
