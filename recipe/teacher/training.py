"""Training of the teacher on treebank sentences."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import torch
import ujson
from torch import Tensor
from torch.nn.functional import cross_entropy

from gaptools.atomic_write import atomic_write
from gaptools.errors import GapToolsError
from gaptools.models.edit_rules import LemmaRule
from recipe.corpora.schema import TAG_IDS, UNKNOWN, LabeledSentence, Word
from recipe.grammar.config import load_language_config
from recipe.teacher.network import FrozenEncoder, Teacher, batch_by_length, pad_rows
from recipe.trainer import CHECKPOINT_COUNT, TrainingRun, fit_network

EPOCH_COUNT = 5
LEARNING_RATE = 1e-3
BATCH_WORDS = 700
MAX_TREE_WORDS = 99
IGNORE_INDEX = -100  # the default of `cross_entropy`


def train_teacher(
    trees_by_language: Mapping[str, list[LabeledSentence]], encoder: FrozenEncoder, work_directory: Path
) -> Teacher:
    """Train a teacher over `encoder` on `trees_by_language`, or resume from the checkpoint in `work_directory`."""
    sentences = [tree for trees in trees_by_language.values() for tree in trees if len(tree.words) <= MAX_TREE_WORDS]
    if not sentences:
        raise GapToolsError(
            "no treebank sentences remain to train the teacher on, after validation and decontamination"
        )
    infixes = {lang: load_language_config(lang).lemma_rules.infixes for lang in trees_by_language}
    rule_by_word = {
        word: LemmaRule.from_lemma(word.lower, word.lemma, infixes[lang])
        for lang, trees in trees_by_language.items()
        for tree in trees
        for word in tree.words
        if word.lemma != UNKNOWN
    }
    rules = _load_or_create_rules(work_directory / "teacher-rules.json", rule_by_word)
    random.Random(0).shuffle(sentences)
    batches = list(batch_by_length(sentences, BATCH_WORDS))
    # One process, so that torch keeps its threads for the encoder.
    run = TrainingRun(work_directory / "teacher", math.inf, encoder.device, 1, max_steps=EPOCH_COUNT * len(batches))
    torch.manual_seed(0)
    teacher = Teacher(rules, encoder.feature_size).to(encoder.device)
    if run.find_last_checkpoint() == CHECKPOINT_COUNT:
        run.restore_checkpoint(teacher)
        return teacher.eval()

    rule_ids = {rule: rule_id for rule_id, rule in enumerate(rules)}
    rule_id_by_word = {word: rule_ids[rule] for word, rule in rule_by_word.items() if rule in rule_ids}
    examples = [(encoder.encode_words(batch), _build_targets(batch, rule_id_by_word, run.device)) for batch in batches]
    sample = torch.cat([features[~padding_mask] for (features, padding_mask), _ in examples[::50]]).float()
    teacher.mean[:], teacher.std[:] = sample.mean(0), sample.std(0) + 0.05

    def generate_losses(seed: int) -> Iterator[dict[str, Tensor]]:
        rng = random.Random(seed)
        while True:
            for inputs, targets in rng.sample(examples, len(examples)):
                logits = teacher(*inputs)
                yield {
                    name: cross_entropy(logits[name].flatten(0, 1), gold.flatten()) for name, gold in targets.items()
                }

    fit_network(teacher.train(), {LEARNING_RATE: list(teacher.parameters())}, generate_losses, run)
    return teacher.eval()


def _load_or_create_rules(path: Path, rule_by_word: Mapping[Word, LemmaRule]) -> list[LemmaRule]:
    """Return the lemma rules by descending frequency. They are saved because a checkpoint depends on their order."""
    if not path.exists():
        with atomic_write(path) as stream:
            stream.write(ujson.dumps([list(rule) for rule, _ in Counter(rule_by_word.values()).most_common()]).encode())
    return [LemmaRule(*rule) for rule in ujson.loads(path.read_bytes())]


def _build_targets(batch: list[LabeledSentence], rule_id_by_word: Mapping[Word, int], device: str) -> dict[str, Tensor]:
    rows = [sentence.words for sentence in batch]
    columns = {
        name: [[ids.get(getattr(word, name), IGNORE_INDEX) for word in row] for row in rows]
        for name, ids in TAG_IDS.items()
    }
    columns["lemma"] = [[rule_id_by_word.get(word, IGNORE_INDEX) for word in row] for row in rows]
    columns["head"] = [[word.head if word.head >= 0 else IGNORE_INDEX for word in row] for row in rows]
    return {name: pad_rows(column, IGNORE_INDEX).to(device) for name, column in columns.items()}
