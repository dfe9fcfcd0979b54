"""`python -m recipe` from corpora to a model directory, at toy size, and its failure modes."""

import gzip
import os
import shutil
from functools import partial

import pytest
import torch
from click.testing import CliRunner
from safetensors.torch import load_model, save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from gaptools import api
from gaptools.errors import GapToolsError
from gaptools.models.matcher import MATCHER_FILE, PROPOSER_FILE, MatcherModel
from gaptools.models.model_directory import SHIPPED_MODEL_DIRECTORY
from gaptools.models.tagger import Tagger
from gaptools.models.windows import get_windows
from gaptools.training.matcher_files import WEIGHTS_FILE, load_matcher
from recipe import pipeline, preview
from recipe.__main__ import main
from recipe.corpora import synthetic_exercises
from recipe.corpora.schema import TAGS, load_sentences
from recipe.dataset import build
from recipe.dataset.arrays import Dataset
from recipe.dataset.vocabularies import ModelVocabularies
from recipe.student import fine_tuning, onnx_export, stages
from recipe.student.fine_tuning_examples import EncodedSentence, FineTuningExample
from recipe.student.network import Student
from recipe.teacher import pseudo_labeling, training
from recipe.trainer import TrainingRun

EXERCISES = """\
# past
We [[walked]] home. She [[cooked]] rice. They [[sang]] loudly. He [[slept]] late.

# contaminated
The doctor [[took]] apples. A zebra [[ran]] away. You [[smiled]] twice.
"""


def save_random_encoder(directory, texts):
    words = sorted({word for text in texts for word in text.replace(".", " .").split()})
    vocabulary = {word: index for index, word in enumerate(["[CLS]", "[PAD]", "[UNK]", *words])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(single="[CLS] $A", special_tokens=[("[CLS]", 0)])
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]", unk_token="[UNK]").save_pretrained(directory)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=8,
        num_attention_heads=1,
        intermediate_size=16,
        pad_token_id=1,
    )
    BertModel(config).save_pretrained(directory)


def save_matcher_without_export(matcher, directory):
    """Save the weights beside the shipped matcher graphs. Exporting those is slow, and the gf-train tests cover it."""
    for name in (PROPOSER_FILE, MATCHER_FILE):
        shutil.copy(SHIPPED_MODEL_DIRECTORY / name, directory)
    save_file({name: weight.half() for name, weight in matcher.state_dict().items()}, directory / WEIGHTS_FILE)


@pytest.fixture(scope="module")
def toy_build(data_directory, tmp_path_factory):
    """Run the command once, with each student stage limited to two small steps. Return its directory and arguments."""
    directory = tmp_path_factory.mktemp("build")
    texts = gzip.decompress((data_directory / "sentences/en_toy.txt.gz").read_bytes()).decode().splitlines()
    save_random_encoder(directory / "encoder", texts)
    (directory / "en.txt").write_text(EXERCISES)
    teacher_texts = []

    def train_teacher(trees_by_language, *arguments):
        teacher_texts.extend(tree.text for tree in trees_by_language["en"])
        return training.train_teacher(trees_by_language, *arguments)

    arguments = [
        data_directory,
        directory / "work",
        directory / "model",
        "--lang",
        "en",
        "--encoder",
        directory / "encoder",
    ]
    arguments, thread_count = list(map(str, arguments)), torch.get_num_threads()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(synthetic_exercises, "EXERCISE_DIRECTORY", directory)
        patch.setattr(pseudo_labeling, "train_teacher", train_teacher)
        patch.setattr(pipeline, "TrainingRun", partial(TrainingRun, max_steps=2))
        patch.setattr(pipeline, "save_matcher", save_matcher_without_export)
        patch.setattr(onnx_export, "save_matcher", save_matcher_without_export)
        patch.setattr(pipeline, "count_usable_cores", lambda: 1)
        patch.setattr(training, "BATCH_WORDS", 100)
        patch.setattr(stages, "BATCH_WORDS", 200)
        patch.setattr(stages, "BATCH_EPISODES", 2)
        patch.setattr(fine_tuning, "BATCH_PAIRS", 2)
        patch.setattr(fine_tuning, "LEARNING_RATE", 0.05)
        patch.setattr(onnx_export, "CALIBRATION_SENTENCE_COUNT", 4)
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    torch.set_num_threads(thread_count)
    assert result.exit_code == 0, result.output
    return directory, arguments, teacher_texts


def test_built_model_loads_and_predicts(toy_build):
    directory, _, _ = toy_build
    record = {"text": "The bird found stones.", "lang": "en"}
    [prediction] = api.predict(
        [record], api.exercise("The cat [[took]] apples."), model=directory / "model", notify=print
    )
    assert prediction["text"] == record["text"]


def test_exported_graphs_agree_with_the_trained_student(toy_build):
    directory, _, _ = toy_build
    vocabularies = ModelVocabularies.from_datasets(
        *(Dataset.load(directory / f"work/{name}.npz") for name in ("dataset", "paradigms"))
    )
    student, model = Student(vocabularies).eval(), MatcherModel(directory / "model")
    load_model(student, directory / "work/lemma-rules.10")
    sentences = [window.sentence for window in get_windows({"text": "The bird found stones.", "lang": "en"})]
    encoded = model.encode(sentences)
    states = torch.from_numpy(encoded.states)
    expected_states = student.encoder(torch.tensor(encoded.words.features)[None])[0]
    assert torch.cosine_similarity(states, expected_states).min() > 0.95
    words = Tagger(directory / "model", model.vocabulary).tag_words(
        encoded, sentences, [(0, index) for index in range(5)]
    )
    pos_ids = student.tagger.tags(states)[:, : len(TAGS["pos"])].argmax(-1)
    assert [word.pos for word in words] == [TAGS["pos"][pos_id] for pos_id in pos_ids]


def test_replay_batches_distill_the_base_matcher(toy_build, tmp_path, monkeypatch, caplog):
    directory, _, _ = toy_build
    encoded, [gap] = MatcherModel(directory / "model").encode_gapped(api.exercise("The cat [[took]] apples."))
    sentence = EncodedSentence(encoded.states, encoded.words, {gap: 0.9})
    example = FineTuningExample([sentence] * 4, [sentence] * 8, [sentence._replace(probabilities={})])
    monkeypatch.setattr(fine_tuning, "BATCH_PAIRS", 2)
    with caplog.at_level("INFO", "recipe"):
        fine_tuning.fine_tune_matcher(
            load_matcher(directory / "model"), [example], TrainingRun(tmp_path / "run", 10, "cpu", 1, 3)
        )
    assert "{'replay': " in caplog.text


def test_teacher_learns_the_toy_treebank(toy_build):
    directory, _, _ = toy_build
    sentences = list(load_sentences(directory / "work/labeled-en.npz"))
    correct = [
        [word.pos for word in sentence.words] == ["DET", "NOUN", "VERB", "NOUN", "PUNCT"] for sentence in sentences
    ]
    assert len(sentences) == 240
    assert sum(correct) > 0.9 * len(sentences)


def test_every_training_stage_leaves_a_final_checkpoint(toy_build):
    directory, _, _ = toy_build
    stage_names = {path.stem for path in (directory / "work").glob("*.10")}
    assert stage_names == {"teacher", "encoder", "matcher", "lemma-rules", "fine-tuning"}


def test_fine_tuning_changes_the_matcher_but_not_its_reader(toy_build):
    directory, _, _ = toy_build
    base, tuned = (load_matcher(directory / name).state_dict() for name in ("work/base-model", "model"))
    changed = {name for name in base if not torch.equal(base[name], tuned[name])}
    assert changed
    assert not any(name.startswith("reader.") for name in changed)


def test_evaluation_sentences_reach_neither_teacher_nor_student(toy_build):
    directory, _, teacher_texts = toy_build
    assert any("farmer" in text for text in teacher_texts)
    assert not any("doctor" in text for text in teacher_texts)
    words = {word.lower() for word in Dataset.load(directory / "work/dataset.npz").words.names}
    assert {"farmer", "rice"} <= words
    assert not {"doctor", "zebra"} & words


def test_preview_marks_the_spans_of_a_pattern(toy_build, data_directory):
    directory, _, _ = toy_build
    arguments = [
        str(data_directory),
        str(directory / "work"),
        "en",
        "topic=articles",
        "topic=inversion",
        "--every",
        "2",
    ]
    output = CliRunner().invoke(preview.main, arguments, catch_exceptions=False).output
    assert output.count("  [[The]] ") == 4
    assert "topic=inversion: TOO FEW SPANS" in output


def test_work_directory_of_other_languages_is_rejected(toy_build):
    _, arguments, _ = toy_build
    result = CliRunner().invoke(main, [*arguments, "--lang", "fr"])
    assert result.exit_code == 1
    assert "has the languages en, not en, fr" in result.output


@pytest.mark.parametrize(
    ("missing", "message"),
    [("eval", "no evaluation data"), ("treebanks", "no treebank sentences"), ("sentences", "no sentences")],
)
def test_missing_data_stops_the_build(data_directory, tmp_path, missing, message):
    shutil.copytree(data_directory, tmp_path / "data", ignore=shutil.ignore_patterns(missing))
    arguments = [str(tmp_path / name) for name in ("data", "work", "model")]
    result = CliRunner().invoke(main, [*arguments, "--lang", "en", "--encoder", str(tmp_path)])
    assert result.exit_code == 1
    assert f"{message} in {tmp_path / 'data' / missing}" in result.output


class ExitOnUnpickle:
    """Terminates the worker process that receives it."""

    def __reduce__(self):
        return os._exit, (1,)


def test_dead_dataset_worker_fails_the_build(tmp_path):
    with pytest.raises(GapToolsError, match="dataset worker exited"):
        build.build_datasets(tmp_path, tmp_path, ["en"], ExitOnUnpickle(), 1)
