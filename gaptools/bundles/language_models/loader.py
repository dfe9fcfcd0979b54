"""Loads a language model: a shipped one, one on the Hugging Face Hub or in a directory, or an ARPA file."""

from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import platformdirs

from gaptools.bundles.language_models.base import LanguageModel
from gaptools.bundles.language_models.builtin import BuiltinModel
from gaptools.bundles.language_models.cache import CachedModel, Store
from gaptools.errors import GapToolsError, Notify
from gaptools.fillers.model import has_filler_model

ModelFamily = Literal["builtin", "ngram", "masked"]

MULTILINGUAL_MODEL = "FacebookAI/xlm-roberta-base"
BUILTIN_PREFIX = "gaptools-fillers-"
# Neither pickles nor code are ever downloaded.
_MODEL_FILES = ["config.json", "*token*.json", "vocab.*", "merges.txt", "*.model", "model*.safetensors*"]


def get_default_model(lang: str | None) -> str:
    """Return the name of the shipped filler model for `lang`, or else that of a multilingual masked language model."""
    return f"{BUILTIN_PREFIX}{lang}" if has_filler_model(lang) else MULTILINGUAL_MODEL


def get_default_cache() -> Path:
    try:
        return platformdirs.user_cache_path("gaptools")
    except RuntimeError:  # no home directory
        return platformdirs.site_cache_path("gaptools")


def get_model_family(name: str) -> ModelFamily:
    """Return the family of the model called `name`."""
    if name.startswith(BUILTIN_PREFIX):
        return "builtin"
    return "ngram" if name.lower().endswith((".arpa", ".arpa.gz")) or Path(name).is_file() else "masked"


class LanguageModelLoader:
    """Opens each model once. `cache` is a directory, True for the user's cache directory, or False for none."""

    def __init__(self, device: str | None, cache: Path | bool, notify: Notify) -> None:
        self._device = device
        self._store = Store(get_default_cache() if cache is True else cache or None, notify)
        self._notify = notify
        self._opened: dict[str, LanguageModel] = {}

    def open(self, name: str) -> LanguageModel:
        """Return the model called `name`. Only the slow families go through the cache."""
        if name not in self._opened:
            self._opened[name] = self._load(name)
        return self._opened[name]

    def _load(self, name: str) -> LanguageModel:
        match get_model_family(name):
            case "builtin":
                return BuiltinModel(name.removeprefix(BUILTIN_PREFIX))
            case "ngram":
                return CachedModel(_compute_fingerprint([Path(name)]), partial(_load_arpa, Path(name)), self._store)
            case "masked":
                torch_version = _get_torch_version()  # which fails without torch, before any download
                directory = resolve_model_directory(name, self._notify)
                identity = f"{_compute_fingerprint(sorted(directory.glob('*.*')))} {self._device} {torch_version}"
                return CachedModel(identity, partial(load_masked, directory, self._device), self._store)


def resolve_model_directory(name: str, notify: Notify) -> Path:
    """Return the directory of the model `name`. It is downloaded, with a message to `notify`, if it is not stored."""
    directory = Path(name) if Path(name).is_dir() else _fetch(name, notify)
    if not _is_complete(directory):
        raise GapToolsError(
            f"{name} is not a complete model: it needs config.json, model.safetensors and a tokenizer "
            "(weights in pickle format, such as pytorch_model.bin, are never loaded)"
        )
    return directory


def _fetch(name: str, notify: Notify) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        with suppress(FileNotFoundError):
            stored = snapshot_download(name, allow_patterns=_MODEL_FILES, local_files_only=True)
            if _is_complete(Path(stored)):
                return Path(stored)
        notify(f"downloading {name} from the Hugging Face Hub; this happens once")
        with disable_progress_bars():
            return Path(snapshot_download(name, allow_patterns=_MODEL_FILES))
    except Exception as error:  # the Hub's errors and its HTTP client's share no other base class
        reason = " ".join(str(error).split()).partition(". ")[0]
        raise GapToolsError(
            f"{name} is no file or directory, and cannot be downloaded ({reason}); "
            "check the name and the network, or give --lm a model's directory or an ARPA file"
        ) from error


def _is_complete(directory: Path) -> bool:
    needed = (["config.json"], ["model*.safetensors"], ["tokenizer.json", "vocab.*", "*.model"])
    return all(any(any(directory.glob(pattern)) for pattern in choices) for choices in needed)


def _compute_fingerprint(files: list[Path]) -> str:
    return repr([(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def _get_torch_version() -> str:
    from importlib.metadata import version

    for module_name in ("torch", "transformers"):
        if find_spec(module_name) is None:
            raise ModuleNotFoundError(f"No module named {module_name!r}", name=module_name)
    return version("torch")


def _load_arpa(path: Path) -> LanguageModel:
    from gaptools.bundles.language_models.arpa import ArpaModel

    return ArpaModel(path)


def load_masked(directory: Path, device: str | None) -> LanguageModel:
    from gaptools.bundles.language_models.masked_lm import MaskedModel
    from gaptools.bundles.language_models.torch_backend import MaskedNetwork

    return MaskedModel(MaskedNetwork(directory, device))
