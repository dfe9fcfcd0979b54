"""Loads a Hugging Face model and its tokenizer, without unpickling weights or executing remote code."""

import os
from pathlib import Path
from typing import Any

import transformers
import ujson
from transformers.utils import SAFE_WEIGHTS_INDEX_NAME
from transformers.utils.hub import cached_file

from gaptools.errors import GapToolsError

_SAFETENSORS_ONLY = "only weights in the safetensors format are loaded, because a pickle can execute code"


def load_pretrained(auto_class: Any, name_or_directory: str | Path, **options: Any) -> tuple[Any, Any]:
    """Return the model, in evaluation mode and by default in float32, and its fast tokenizer.

    `auto_class` is a class such as `transformers.AutoModel`, `name_or_directory` is a name on the Hugging Face Hub or
    a local directory, and `options` are passed to `auto_class.from_pretrained`. `local_files_only` also applies to the
    tokenizer. Raises `GapToolsError` if loading fails or the checkpoint lacks weights that `auto_class` requires.
    """
    logging: Any = transformers.logging
    logging.set_verbosity_error()  # it would list the unused weights of other heads
    logging.disable_progress_bar()
    # Otherwise transformers asks a service on the Hub to convert pickled weights, and loads the result.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    local_files_only = options.pop("local_files_only", False)
    shared_options = {"local_files_only": local_files_only, "trust_remote_code": False}
    try:
        _validate_weight_files(name_or_directory, local_files_only)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name_or_directory, **shared_options)
        # For a directory without tokenizer files, transformers returns a tokenizer of special tokens only.
        if not hasattr(tokenizer, "backend_tokenizer") or len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ValueError("it has no tokenizer.json")
        model, loading_info = auto_class.from_pretrained(
            name_or_directory,
            **{"dtype": "float32", **options, **shared_options},
            use_safetensors=True,
            output_loading_info=True,
        )
        # transformers initializes missing weights randomly. No caller uses the pooler.
        if missing_keys := sorted(key for key in loading_info["missing_keys"] if "pooler." not in key):
            raise ValueError(f"its checkpoint lacks {len(missing_keys)} required weights, such as {missing_keys[0]}")
    except Exception as error:  # the Hub client, transformers, tokenizers and safetensors share no other base class
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        if "file named model.safetensors" in cause:
            cause = f"it has no model.safetensors; {_SAFETENSORS_ONLY}"
        raise GapToolsError(f"cannot load the model {name_or_directory}: {cause}") from error
    return model.eval(), tokenizer


def _validate_weight_files(name_or_directory: str | Path, local_files_only: bool) -> None:
    """Reject the pickles that `use_safetensors=True` still loads: those named by the configuration or a shard index."""
    if Path(name_or_directory).is_file():
        raise ValueError("it is a file, not a model directory")
    config = transformers.AutoConfig.from_pretrained(
        name_or_directory, local_files_only=local_files_only, trust_remote_code=False
    )
    filenames = [getattr(config, "transformers_weights", None) or SAFE_WEIGHTS_INDEX_NAME]
    if filenames[0].endswith(".safetensors.index.json"):
        index_path = cached_file(
            name_or_directory,
            filenames[0],
            local_files_only=local_files_only,
            _raise_exceptions_for_missing_entries=False,
            _raise_exceptions_for_connection_errors=False,
        )
        filenames = ujson.loads(Path(index_path).read_bytes())["weight_map"].values() if index_path else []
    for filename in filenames:
        if not filename.endswith(".safetensors"):
            raise ValueError(f"its weights are in {filename}; {_SAFETENSORS_ONLY}")
