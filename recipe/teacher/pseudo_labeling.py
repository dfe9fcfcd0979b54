"""Pseudo-labeling: the teacher labels a sample of each language's corpora."""

import logging
from collections.abc import Sequence
from pathlib import Path

from gaptools.models.base import MAX_SENTENCE_WORDS
from recipe.corpora.decontamination import is_contaminated
from recipe.corpora.sampling import sample_sentences
from recipe.corpora.schema import TAGS, UNKNOWN, LabeledSentence, get_pseudo_label_path, load_sentences, save_sentences
from recipe.corpora.treebanks import read_shuffled_treebanks
from recipe.grammar.config import load_language_config
from recipe.teacher.network import FrozenEncoder, Teacher, label_sentences
from recipe.teacher.training import train_teacher

VALIDATION_TREE_COUNT = 100
SAVE_INTERVAL = 20_000  # sentences
logger = logging.getLogger(__name__)


def label_corpora(
    data_directory: Path,
    work_directory: Path,
    langs: Sequence[str],
    evaluation_keys: frozenset[str],
    encoder_name: str,
    device: str,
) -> None:
    """Train the teacher over `encoder_name` on `device`, and save its labels for each of `langs` in `work_directory`.

    Sentences in `evaluation_keys` are neither trained on nor labeled. Sentences that are already saved are skipped.
    """
    training_trees, validation_trees, texts = {}, {}, {}
    for lang in langs:
        settings, trees = load_language_config(lang).corpus, read_shuffled_treebanks(data_directory / "treebanks", lang)
        validation_trees[lang] = trees[:VALIDATION_TREE_COUNT]
        clean_trees = [
            tree for tree in trees[VALIDATION_TREE_COUNT:] if not is_contaminated(tree.text, lang, evaluation_keys)
        ]
        training_trees[lang] = clean_trees[: settings.teacher_tree_count] * settings.teacher_repeat_count
        candidates = [tree.text for tree in trees[: settings.pseudo_labeled_tree_count]]
        candidates += sample_sentences(data_directory / "sentences", lang, settings.pseudo_labeled_sentence_count)
        texts[lang] = [text for text in candidates if not is_contaminated(text, lang, evaluation_keys)]
    encoder = FrozenEncoder(encoder_name, device)
    teacher = train_teacher(training_trees, encoder, work_directory)
    for lang in langs:
        logger.info("teacher accuracy, %s: %s", lang, _compute_accuracy(teacher, encoder, validation_trees[lang]))
        _label_missing_texts(teacher, encoder, texts[lang], get_pseudo_label_path(work_directory, lang))


def _label_missing_texts(teacher: Teacher, encoder: FrozenEncoder, texts: list[str], path: Path) -> None:
    labeled = list(load_sentences(path)) if path.exists() else []
    labeled_texts = {sentence.text for sentence in labeled}
    unlabeled = (LabeledSentence.from_text(text) for text in dict.fromkeys(texts) if text not in labeled_texts)
    pending = [sentence for sentence in unlabeled if 1 < len(sentence.words) <= MAX_SENTENCE_WORDS]
    for start in range(0, len(pending), SAVE_INTERVAL):
        label_sentences(teacher, encoder, chunk := pending[start : start + SAVE_INTERVAL])
        labeled += chunk
        save_sentences(path, labeled)
        logger.info("%s: %d sentences", path.name, len(labeled))


def _compute_accuracy(teacher: Teacher, encoder: FrozenEncoder, gold: list[LabeledSentence]) -> dict[str, float]:
    predicted = [LabeledSentence.from_text(sentence.text) for sentence in gold]
    label_sentences(teacher, encoder, predicted)
    pairs = [
        pair for left, right in zip(gold, predicted, strict=True) for pair in zip(left.words, right.words, strict=True)
    ]
    accuracy = {}
    for name in (*TAGS, "lemma", "head"):
        values = ((getattr(gold_word, name), getattr(predicted_word, name)) for gold_word, predicted_word in pairs)
        if matches := [expected == actual for expected, actual in values if expected != UNKNOWN]:
            accuracy[name] = round(100 * sum(matches) / len(matches), 1)
    return accuracy
