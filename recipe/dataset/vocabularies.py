"""The student's input and output vocabularies, selected by frequency in the dataset."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from gaptools.models.word_features import FeatureVocabulary, get_word_features
from gaptools.text.normalization import strip_accents
from recipe.corpora.schema import TAGS
from recipe.dataset.arrays import CategoricalColumn, Dataset, split_label
from recipe.dataset.episodes import get_held_out_labels

MAX_FEATURES = 190_000
MAX_RULES = 6000
OPEN_CLASS_KEYS = ("word", "lemma", "verb", "exercise", "gap")
MIN_LABEL_COUNT = 60


@dataclass(frozen=True)
class ModelVocabularies:
    """The input features, and the lemma rules, verb lemmas and span labels that the student can predict."""

    features: FeatureVocabulary
    rules: list[str]
    verbs: list[str]  # the infinitives that are allowed as hints
    labels: list[str]

    @classmethod
    def from_datasets(cls, dataset: Dataset, paradigms: Dataset) -> ModelVocabularies:
        """Select the vocabularies from `dataset`. `paradigms` contributes only lemma rules."""
        rules = CategoricalColumn.concatenate([dataset.rules, paradigms.rules])
        rule_counts = Counter(dict(zip(rules.names, rules.count_codes().tolist(), strict=True)))
        held_out = get_held_out_labels(dataset.list_languages())
        return cls(
            FeatureVocabulary(_select_features(dataset)),
            [rule for rule, count in rule_counts.most_common(MAX_RULES) if rule and count > 1],
            _collect_verb_lemmas(dataset),
            sorted(
                name
                for name, count in zip(dataset.labels.names, dataset.labels.count_codes(), strict=True)
                if count >= MIN_LABEL_COUNT and name not in held_out and split_label(name)[1] not in OPEN_CLASS_KEYS
            ),
        )


def _collect_verb_lemmas(dataset: Dataset) -> list[str]:
    """Return the verb lemmas with several spellings. A spurious lemma from the teacher has only one."""
    forms = dataset.tags[:, list(TAGS).index("form")]
    is_verb = (forms > 0) & (forms < len(TAGS["form"]))
    spellings: dict[int, set[str]] = defaultdict(set)
    for lemma, word in set(
        zip(dataset.lemmas.codes[is_verb].tolist(), dataset.words.codes[is_verb].tolist(), strict=True)
    ):
        spellings[lemma].add(strip_accents(dataset.words.names[word]).lower())
    return sorted(
        filter(None, (dataset.lemmas.names[lemma] for lemma, word_forms in spellings.items() if len(word_forms) > 1))
    )


def _select_features(dataset: Dataset) -> list[str]:
    """Return the most frequent features. An affix of only one spelling is redundant, and is excluded."""
    token_counts, spelling_counts = Counter[str](), Counter[str]()
    lower_counts = Counter[str]()
    for word, count in zip(dataset.words.names, dataset.words.count_codes().tolist(), strict=True):
        lower_counts[word.lower()] += count
    for word, count in lower_counts.items():
        for feature in set(get_word_features(word)):
            token_counts[feature] += count
            spelling_counts[feature] += 1
    shapes = sorted({get_word_features(word)[-1] for word in dataset.words.names})
    eligible_counts = {
        feature: count
        for feature, count in token_counts.items()
        if feature.isprintable()
        and count > 2
        and (feature[:1] == "=" or (feature[:1] in ("<", ">") and spelling_counts[feature] > 1))
    }
    return [
        *shapes,
        *sorted(sorted(eligible_counts, key=lambda feature: (-eligible_counts[feature], feature))[:MAX_FEATURES]),
    ]


def map_to_indices(names: list[str], vocabulary: list[str]) -> np.ndarray:
    """Return the index in `vocabulary` of each of `names`, or -1 if it is absent."""
    index_by_name = {name: index for index, name in enumerate(vocabulary)}
    return np.array([index_by_name.get(name, -1) for name in names], dtype=np.int64)
