"""Exports a torch module to ONNX, so that training and inference share one definition of each network."""

import logging
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from torch import Tensor, nn

OPSET = 18
_MAX_SINGLE_FILE_BYTES = 2**31 - 2**26  # protobuf's limit, minus a margin for the graph


def export_graph(
    module: nn.Module,
    path: Path,
    inputs: Mapping[str, Tensor],
    outputs: Sequence[str],
    dynamic_axes: Mapping[str, Sequence[int]],
) -> None:
    """Write `module`, in evaluation mode, to `path` as a graph with the output names `outputs`.

    `inputs` are sample arguments of `forward`, in its order, and `dynamic_axes` names the axes of each whose size
    may vary. Give those a sample size above 1: torch treats the sizes 0 and 1 as constants.
    Shapes may depend on the data (`nonzero`, masks); for `topk` on a short axis, bound k with `torch.sym_min`.
    Weights above the 2 GB limit of an ONNX file are written to `path` + ".data".
    """
    shapes = tuple(dict.fromkeys(dynamic_axes.get(name, ()), torch.export.Dim.DYNAMIC) for name in inputs)
    with _suppress_warnings():
        program = torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=shapes,
            opset_version=OPSET,
            dynamo=True,
            verbose=False,
        )
        assert program is not None
        # Each node stores the stack trace that created it, which contains local file paths.
        ClearMetadataAndDocStringPass()(program.model)
        byte_count = sum(weights.nbytes for weights in module.state_dict().values())
        program.save(path, external_data=byte_count > _MAX_SINGLE_FILE_BYTES)


@contextmanager
def _suppress_warnings() -> Iterator[None]:
    """The exporter warns about its own internals and about optional packages that gaptools does not use."""
    disabled = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(disabled)
