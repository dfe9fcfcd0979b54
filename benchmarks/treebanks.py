"""The treebank sentences that the recipe does not train the shipped model on."""

from pathlib import Path

from gaptools.models.base import MAX_SENTENCE_WORDS
from recipe.corpora.schema import LabeledSentence
from recipe.corpora.treebanks import read_shuffled_treebanks
from recipe.grammar.config import load_language_config

MAX_SENTENCE_COUNT = 5000


def load_held_out_sentences(data_directory: Path, lang: str) -> list[LabeledSentence]:
    """Return up to `MAX_SENTENCE_COUNT` short held-out sentences of `lang`, with the labels of their treebanks."""
    training_count = load_language_config(lang).corpus.pseudo_labeled_tree_count
    sentences = read_shuffled_treebanks(data_directory / "treebanks", lang)[training_count:]
    return [sentence for sentence in sentences if len(sentence.words) <= MAX_SENTENCE_WORDS // 2][:MAX_SENTENCE_COUNT]
