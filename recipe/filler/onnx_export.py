"""Exports a trained filler network as one int8 ONNX graph and a word list."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import quant_pre_process, quantize_dynamic
from torch import Tensor, nn
from torch.nn import functional

from gaptools.fillers.features import AFFIX_COUNT
from gaptools.fillers.model import GRAPH_FILE, WORDS_FILE
from gaptools.training.onnx_export import OPSET, export_graph
from recipe.filler.corpus import Corpus
from recipe.filler.objective import FillerObjective

# Without VNNI, processors sum pairs of products in 16 bits, which only 7-bit weights cannot overflow.
MAX_WEIGHT = 63
MAX_ACTIVATION = 127
ACTIVATION_ZERO_POINT = 128
OUTPUT_NAMES = ("word_scores", "token_scores", "similarities", "rarities")


def _quantize_rows(rows: Tensor, max_value: int) -> tuple[Tensor, Tensor]:
    """Return `rows` as whole numbers of at most `max_value`, and the scale of each row."""
    scales = rows.abs().amax(-1, keepdim=True).clamp(min=1e-8) / max_value
    return (rows / scales).round(), scales


class _InferenceGraph(nn.Module):
    """The network with composed word vectors, in one table that serves as both the input and the output layer."""

    def __init__(self, objective: FillerObjective) -> None:
        super().__init__()
        self.network = objective.network
        encoder = self.network.encoder
        self.size = encoder.vocabulary_size
        vectors, biases = objective.build_output_layer()
        codes, scales = _quantize_rows(vectors, MAX_WEIGHT)
        self.word_codes, self.word_scales = nn.Buffer(codes.T.contiguous().to(torch.int8)), nn.Buffer(scales[:, 0])
        codes, scales = _quantize_rows(encoder.affixes.weight.detach(), MAX_ACTIVATION)
        self.affix_codes, self.affix_scales = nn.Buffer(codes.to(torch.int8)), nn.Buffer(scales)
        self.unlisted_vector = nn.Buffer(encoder.words.weight[-1].detach().clone())
        self.biases = nn.Buffer(biases)
        # An unlisted word is taken to be half as frequent as the rarest listed ones.
        priors = objective.probabilities[: self.size].log()
        unlisted_prior = priors[-self.size // 20 :].mean()[None] - torch.tensor(2.0).log()
        self.priors = nn.Buffer(torch.cat([priors, unlisted_prior]).half())
        self.unlisted_bias = nn.Buffer(unlisted_prior + encoder.biases[-1].detach())

    def forward(
        self, tokens: Tensor, left_indices: Tensor, right_indices: Tensor, rows: Tensor, described_rows: Tensor
    ) -> tuple[Tensor, ...]:
        """Return the tensors that `OUTPUT_NAMES` lists.

        Args:
            tokens: (tokens, 2 + AFFIX_COUNT): the word, case and affix IDs of the text and then of the fillers.
            left_indices: The tokens that the left tower reads, in order.
            right_indices: The same for the right tower.
            rows: (rows, 8): for each predicted token, the indices of the left and the right state, of its three
                neighbors and of itself, its slot ID, and the length of the filler if it starts one, or else 0.
            described_rows: The rows whose token is compared with the whole vocabulary.
        """
        network, word_ids, is_listed = self.network, tokens[:, 0], tokens[:, :1] < self.size
        affixes = (self.affix_codes[tokens[:, 2:]].float() * self.affix_scales[tokens[:, 2:]]).sum(1)
        unlisted_vectors = functional.layer_norm(affixes + self.unlisted_vector, self.unlisted_vector.shape)
        listed_vectors = (self.word_codes.index_select(1, word_ids).float() * self.word_scales[word_ids]).T
        vectors = torch.where(is_listed, listed_vectors, unlisted_vectors)
        inputs = network.add_case(vectors, tokens[:, 1])
        left_states = network.left_tower(inputs[left_indices][:, None])[:, 0]
        right_states = network.right_tower(inputs[right_indices][:, None])[:, 0]
        contexts = network.join_states(left_states[rows[:, 0]], right_states[rows[:, 1]])
        queries = network.compute_queries(contexts, inputs[rows[:, 2:5]], rows[:, 6])
        logits = self._multiply_with_table(queries) + self.biases
        length_scores = functional.pad(network.length_head(contexts).log_softmax(-1), (1, 0)).gather(1, rows[:, 7:])
        shifts = length_scores - logits.logsumexp(-1, keepdim=True)
        targets = rows[:, 5]
        target_biases = torch.where(is_listed[:, 0], self.biases[word_ids], self.unlisted_bias)[targets]
        token_scores = (queries * vectors[targets]).sum(-1) + target_biases + shifts[:, 0]
        described = targets[described_rows]
        similarities = self._multiply_with_table(vectors[described])[:, : self.size] / vectors.shape[1]
        priors = self.priors.float()
        rarities = priors[word_ids[described]][:, None] - priors[: self.size]
        return logits[:, : self.size] + shifts, token_scores, similarities, rarities

    def _multiply_with_table(self, vectors: Tensor) -> Tensor:
        """Each row has a scale of its own, so that no row affects another's result."""
        codes, scales = _quantize_rows(vectors, MAX_ACTIVATION)
        zero_point = torch.tensor(ACTIVATION_ZERO_POINT, dtype=torch.uint8)
        operands = ((codes + ACTIVATION_ZERO_POINT).to(torch.uint8), self.word_codes, zero_point)
        shape = (vectors.shape[0], self.word_codes.shape[1])
        products = torch.onnx.ops.symbolic("MatMulInteger", operands, dtype=torch.int32, shape=shape, version=OPSET)
        return products.float() * scales * self.word_scales


def export_filler_model(objective: FillerObjective, corpus: Corpus, model_directory: Path) -> None:
    """Write the network of `objective`, which was trained on `corpus`, into `model_directory`."""
    objective.network.eval()
    graph = _InferenceGraph(objective).cpu()
    inputs = {
        "tokens": torch.ones(9, 2 + AFFIX_COUNT, dtype=torch.int64),
        "left_indices": torch.arange(4),
        "right_indices": torch.arange(5),
        "rows": torch.ones(3, 8, dtype=torch.int64),
        "described_rows": torch.arange(2),
    }
    model_directory.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as temporary_directory:
        float_path = Path(temporary_directory, GRAPH_FILE)
        export_graph(graph, float_path, inputs, OUTPUT_NAMES, dict.fromkeys(inputs, (0,)))
        logging.disable(logging.WARNING)
        # The exporter reorders the LSTM gates in the graph, and only constant weights can be quantized.
        quant_pre_process(float_path, float_path, skip_symbolic_shape=True)
        # Dynamic scales are safe here, since one call reads one text.
        quantize_dynamic(
            float_path, model_directory / GRAPH_FILE, ["LSTM", "MatMul"], per_channel=True, reduce_range=True
        )
        logging.disable(logging.NOTSET)
    words = corpus.words[1 : graph.size]  # without the line break
    (model_directory / WORDS_FILE).write_text("".join(f"{word}\n" for word in words), encoding="utf-8")
