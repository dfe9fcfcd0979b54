"""gf-train --encoder loads only complete safetensors checkpoints."""

import json
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from train.toy import build_toy_pairs, run_gf_train


def train_with_encoder(encoder_path, tmp_path):
    options = ["--arch", "paper", "--encoder", encoder_path, "--out", tmp_path / "model"]
    return run_gf_train(*options, stdin=build_toy_pairs(4, "train"), status=1)


@pytest.mark.parametrize("reference", ["default_filename", "config", "shard_index"])
def test_pickled_weights_are_rejected(encoder, tmp_path, reference):
    directory = shutil.copytree(encoder, tmp_path / "encoder")
    weights = load_file(encoder / "model.safetensors")
    (directory / "model.safetensors").unlink()
    filename = "pytorch_model.bin" if reference == "default_filename" else "adapter_model.bin"
    torch.save(weights, directory / filename)
    if reference == "config":
        config = json.loads((directory / "config.json").read_text())
        (directory / "config.json").write_text(json.dumps(config | {"transformers_weights": filename}))
    elif reference == "shard_index":
        index = {"metadata": {}, "weight_map": dict.fromkeys(weights, filename)}
        (directory / "model.safetensors.index.json").write_text(json.dumps(index))
    assert "only weights in the safetensors format" in train_with_encoder(directory, tmp_path).stderr
    assert not (tmp_path / "model").exists()


def test_checkpoint_with_missing_weights_is_rejected(encoder, tmp_path):
    directory = shutil.copytree(encoder, tmp_path / "encoder")
    weights = load_file(encoder / "model.safetensors")
    del weights["embeddings.word_embeddings.weight"]
    save_file(weights, directory / "model.safetensors")
    assert "embeddings.word_embeddings.weight" in train_with_encoder(directory, tmp_path).stderr
