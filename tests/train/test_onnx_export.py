import numpy as np
import torch

from gaptools.models.model_directory import open_graph
from gaptools.training.onnx_export import export_graph


class MaskedTopK(torch.nn.Module):
    def forward(self, rows, mask):
        sums = rows[torch.nonzero(mask)[:, 0]].sum(dim=1)
        return torch.topk(sums, torch.sym_min(2, sums.shape[0])).values


def test_export_supports_data_dependent_shapes(tmp_path, capfd):
    samples = {"rows": torch.ones(5, 3), "mask": torch.ones(5)}
    export_graph(MaskedTopK(), tmp_path / "graph.onnx", samples, ["top_sums"], {"rows": [0], "mask": [0]})
    assert capfd.readouterr() == ("", "")
    graph = open_graph(tmp_path / "graph.onnx")
    for mask, top_sums in [([1], [3]), ([0, 0], []), ([1, 1, 0, 1, 0, 0], [30, 12])]:
        rows = np.arange(3 * len(mask), dtype=np.float32).reshape(-1, 3)
        assert graph.run(None, {"rows": rows, "mask": np.float32(mask)})[0].tolist() == top_sums
