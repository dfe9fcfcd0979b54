"""Export of the student as a model directory of ONNX graphs, with the encoder quantized to int8."""

import logging
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
import ujson
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static
from torch import Tensor, nn

from gaptools.models.model_directory import ENCODER_FILE, Manifest
from gaptools.models.tagger import LABELS_FILE, TAGGER_GRAPH
from gaptools.models.word_features import FEATURE_GROUPS
from gaptools.training.matcher_files import save_matcher
from gaptools.training.networks.encoder import HIDDEN_SIZE, Encoder
from gaptools.training.onnx_export import export_graph
from recipe.corpora.schema import TAGS
from recipe.dataset.arrays import split_label
from recipe.dataset.batches import BatchBuilder
from recipe.dataset.vocabularies import ModelVocabularies
from recipe.student.network import TAG_SIZES, Student, TaggerHeads

TOP_RULE_COUNT = 6
CALIBRATION_SENTENCE_COUNT = 400
EXPORTED_LABEL_KEYS = ("tense", "topic")


class _Int8Embedding(nn.Module):
    """An embedding that stores `weights` as int8 with a scale for each row, and dequantizes only the requested rows."""

    def __init__(self, weights: Tensor) -> None:
        super().__init__()
        self.scales = nn.Buffer(weights.abs().amax(1, keepdim=True).clamp(min=1e-8) / 63)
        self.codes = nn.Buffer((weights / self.scales).round().to(torch.int8))

    def forward(self, features: Tensor) -> Tensor:
        return nn.functional.embedding(features, self.codes).float() * nn.functional.embedding(features, self.scales)


class _TaggerGraph(nn.Module):
    def __init__(self, tagger: TaggerHeads, label_ids: list[int]) -> None:
        super().__init__()
        self.tagger = tagger
        self.label_ids = nn.Buffer(torch.tensor(label_ids, dtype=torch.int64))

    def forward(self, states: Tensor, words: Tensor, spans: Tensor) -> tuple[Tensor, ...]:
        tagger, selected = self.tagger, states[words]
        tags = torch.stack([logits.argmax(-1) for logits in tagger.tags(selected).split(TAG_SIZES, -1)], -1)
        probabilities, rules = tagger.rules(selected).softmax(-1).topk(TOP_RULE_COUNT)
        labels = tagger.labels(tagger.reader(states[None], spans[None])[0][0])
        return tags, rules, probabilities, labels[:, self.label_ids].sigmoid()


class _CalibrationReader(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, builder: BatchBuilder) -> None:
        selected = np.random.default_rng(0).choice(builder.tagged_sentences, CALIBRATION_SENTENCE_COUNT)
        self._inputs: Iterator[dict[str, np.ndarray]] = (
            {"features": builder.build_word_features(np.array([sentence])).features[None]} for sentence in selected
        )

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._inputs, None)


def export_model(
    student: Student, vocabularies: ModelVocabularies, builder: BatchBuilder, manifest: Manifest, directory: Path
) -> None:
    """Write `student`, its `vocabularies` and `manifest` to `directory`, calibrating on the sentences of `builder`.

    The encoder's embedding is quantized in place, so `student` cannot be trained afterwards.
    """
    student.cpu().eval()
    directory.mkdir(parents=True, exist_ok=True)
    _save_encoder(student.encoder, builder, directory / ENCODER_FILE)
    _save_tagger(student.tagger, vocabularies, directory)
    save_matcher(student.matcher, directory)
    vocabularies.features.save(directory)
    manifest.save(directory)


def _save_encoder(encoder: Encoder, builder: BatchBuilder, path: Path) -> None:
    encoder.embedding = _Int8Embedding(encoder.embedding.get_parameter("weight").detach())
    sample = torch.ones(3, 9, sum(FEATURE_GROUPS), dtype=torch.int64)
    with TemporaryDirectory() as temporary_directory:
        export_graph(
            encoder, Path(temporary_directory, "float.onnx"), {"features": sample}, ["states"], {"features": (0, 1)}
        )
        logging.disable(logging.WARNING)
        # Static scales: dynamic scales are computed per batch, so a sentence's output would depend on its batch.
        # Seven-bit weights cannot overflow on processors without VNNI.
        quantize_static(
            Path(temporary_directory, "float.onnx"),
            path,
            _CalibrationReader(builder),
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=_list_attention_matmuls(Path(temporary_directory, "float.onnx")),
            per_channel=True,
            reduce_range=True,
            activation_type=QuantType.QUInt8,
            extra_options={"OpTypesToExcludeOutputQuantization": ["MatMul"]},
        )
        logging.disable(logging.NOTSET)


def _list_attention_matmuls(path: Path) -> list[str]:
    graph = onnx.load(path).graph
    weights = {tensor.name for tensor in graph.initializer}
    return [node.name for node in graph.node if node.op_type == "MatMul" and node.input[1] not in weights]


def _save_tagger(tagger: TaggerHeads, vocabularies: ModelVocabularies, directory: Path) -> None:
    label_ids = [
        label_id for label_id, label in enumerate(vocabularies.labels) if split_label(label)[1] in EXPORTED_LABEL_KEYS
    ]
    export_graph(
        _TaggerGraph(tagger, label_ids),
        directory / TAGGER_GRAPH,
        {"states": torch.zeros(20, HIDDEN_SIZE), "words": torch.arange(5), "spans": torch.arange(3)},
        ["tags", "rules", "chances", "labels"],
        dict.fromkeys(("states", "words", "spans"), (0,)),
    )
    labels = {
        "tags": TAGS,
        "rules": [rule.split("\t") for rule in vocabularies.rules],
        "verbs": vocabularies.verbs,
        "labels": [vocabularies.labels[label_id] for label_id in label_ids],
    }
    (directory / LABELS_FILE).write_text(ujson.dumps(labels, ensure_ascii=False) + "\n", encoding="utf-8")
