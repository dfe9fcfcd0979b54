"""Training encodes padded batches, and inference encodes one sequence at a time. Their states must be equal."""

import random

import pytest


@pytest.mark.parametrize("model_type", ["bert", "xlm-roberta", "distilbert", "electra", "deberta-v2", "modernbert"])
def test_batched_states_equal_unbatched_states(model_type):
    import torch
    from transformers import AutoConfig, AutoModel

    from gaptools.training.networks.transformer_encoder import TransformerEncoder

    sizes = {"vocab_size": 50, "hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = AutoConfig.for_model(model_type, **sizes, pad_token_id=1)
    encoder, rng = (
        TransformerEncoder(AutoModel.from_config(config, attn_implementation="eager")).eval(),
        random.Random(0),
    )
    sequences = [rng.choices(range(2, 50), k=rng.randint(1, 60)) for _ in range(12)]
    with torch.no_grad():
        states, starts = encoder.encode_sequences(sequences)
        for sequence, start in zip(sequences, starts, strict=True):
            assert torch.allclose(
                states[start : start + len(sequence)], encoder(torch.tensor([sequence]))[0], atol=1e-4
            )
