"""Spanish rules and settings."""

from recipe.grammar.config import CorpusSettings, LanguageConfig
from recipe.grammar.es.conjugation import build_lexicon
from recipe.grammar.es.corrections import correct_labels
from recipe.grammar.es.pronouns import label_pronouns
from recipe.grammar.es.topics import TOPICS
from recipe.grammar.es.verbs import NON_SUBSTITUTABLE_VERBS, label_verbs
from recipe.grammar.es.words import label_words
from recipe.grammar.lemmatization import LemmaRules
from recipe.grammar.tree import to_word_set

_RARE_CONSTRUCTION_PATTERNS = r"""
    \w(áis|éis|asteis|isteis|abais|íais)\b ^¡ ^No\ (\w\w\ )?\w+[ae]s\b \w(ara|iera|ase|iese)[sn]?\b
    \wría(s|n|mos)?\b \wr(é|ás|á|emos|án)\b \b(había|habr|haya|hubie)\w*\ \w+o\b \w(aba[sn]?|ábamos|íamos)\b
    \b(para|espero|quiero|ojalá|antes\ de)\ que\b \w[aeií](me|te|se|nos)?l[aoe]s?\b
    \b(cuy|cual|quien|mí[oa]|tuy|suy)
"""

CONFIG = LanguageConfig(
    build_lexicon=build_lexicon,
    correct_labels=correct_labels,
    labelers=(label_verbs, label_pronouns, label_words),
    topics=TOPICS,
    held_out_labels=("tense=futuro_compuesto", "topic=adverbs_in_-mente"),
    non_substitutable_verbs=NON_SUBSTITUTABLE_VERBS,
    locative_prepositions=to_word_set("en"),
    lemma_rules=LemmaRules(
        plural="ones>ón eses>és ines>ín ces>z s> es> >",
        feminine="ora>or ona>ón esa>és ana>án a>o a>",
    ),
    corpus=CorpusSettings(
        teacher_tree_count=3200,
        pseudo_labeled_tree_count=1200,
        pseudo_labeled_sentence_count=40_000,
        episode_weight=0.17,
        rare_construction_patterns=_RARE_CONSTRUCTION_PATTERNS,
    ),
)
