"""A model directory: its manifest and its ONNX graphs. It contains no pickles and no code."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import ujson

from gaptools.errors import GapToolsError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

FORMAT_VERSION = 1
MANIFEST_FILE = "gaptools.json"
ENCODER_FILE = "encoder.onnx"
SHIPPED_MODEL_DIRECTORY = Path(__file__).parent.parent / "data" / "model"
TRANSFORMER_MATCHER = "transformer-matcher"  # the matcher over a Hugging Face encoder


class ModelError(GapToolsError):
    """The model in `directory` cannot be loaded because of `cause`."""

    def __init__(self, directory: Path, cause: object) -> None:
        reason = str(cause).strip().partition("\n")[0]
        super().__init__(
            f"cannot load the model in {directory}: {reason}; name a complete directory that gf-train wrote"
        )


@dataclass(frozen=True)
class Manifest:
    name: str
    arch: str  # a key of `registry.ARCHITECTURES`
    languages: list[str]  # empty if the training data had no language codes; then every language is accepted
    threshold: float = 0.5

    def save(self, directory: Path) -> None:
        fields = {"format": FORMAT_VERSION, **asdict(self)}
        (directory / MANIFEST_FILE).write_text(ujson.dumps(fields, indent=2) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, directory: Path) -> Manifest:
        """Read and validate the manifest in the model directory `directory`."""
        try:
            fields = ujson.loads((directory / MANIFEST_FILE).read_bytes().decode("utf-8-sig"))
            if fields["format"] != FORMAT_VERSION:
                raise GapToolsError(
                    f"the model in {directory} has format {fields['format']}, and this version of gaptools reads "
                    f"format {FORMAT_VERSION}; upgrade gaptools"
                )
            manifest = cls(fields["name"], fields["arch"], fields["languages"], float(fields["threshold"]))
            strings = (manifest.name, manifest.arch, *manifest.languages)
            if not isinstance(manifest.languages, list) or not all(isinstance(value, str) for value in strings):
                raise TypeError
        except OSError as error:
            raise ModelError(directory, f"{MANIFEST_FILE}: {error.strerror}") from None
        except ValueError, KeyError, TypeError:
            raise ModelError(directory, f"{MANIFEST_FILE} is damaged") from None
        if not 0 <= manifest.threshold <= 1:
            raise ModelError(directory, f"threshold in {MANIFEST_FILE} must be from 0 to 1, got {manifest.threshold}")
        return manifest


def open_graph(path: Path, optimize: bool = True) -> InferenceSession:
    """Open the ONNX file `path`, with graph optimizations if `optimize` is true.

    The session uses one thread per call: callers distribute whole batches over the cores, which scales better.
    """
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # input shapes rarely repeat, and each pattern retains memory
    if not optimize:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no other base class
        raise ModelError(path.parent, f"{path.name} is missing or damaged") from error
