"""A toy grammar, an encoder small enough to learn it in seconds, and an in-process runner for gf-train."""

import io
import random
import signal
import string

from click.testing import CliRunner
from commands import Result, exercise, jsonl

from gaptools.cli.train import main

SUBJECTS = ["il", "elle", "Paul", "l'élève"]
VERBS = ["mangeait", "lavait", "a mangé", "a lavé"]
ARTICLES = ["le", "la", "une", "des"]
NOUNS = ["pomme", "poire", "tarte", "fraise"]
TOPICS = ["verbs", "articles"]
MAX_SUBWORDS = 64


def sample_sentence(rng, topic):
    subject, verb, article, noun = map(rng.choice, (SUBJECTS, VERBS, ARTICLES, NOUNS))
    verb, article = (f"[[{verb}]]", article) if topic == "verbs" else (verb, f"[[{article}]]")
    return f"{subject} {verb} {article} {noun}."


def build_toy_pairs(count, name, negative_count=0):
    """Return `count` positive pairs, then `negative_count` negative ones. Their topics alternate."""
    rng = random.Random(name)
    pairs = []
    for index in range(count + negative_count):
        topic = TOPICS[index % 2]
        pair = exercise(sample_sentence(rng, topic), lang="fr", source={"id": f"{name}-{index}"}, negative=False)
        pair["exemplar"] = exercise(sample_sentence(rng, topic))
        pairs.append(pair if index < count else pair | {"gaps": [], "negative": True})
    return pairs


def build_encoder(directory):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = string.ascii_letters + "éè"
    subwords = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *letters]
    subwords += [f"##{letter}" for letter in letters]
    subwords += ["il", "elle", "Paul", "élève", "mang", "lav", "##eait", "##ait", *ARTICLES, *NOUNS]
    BertTokenizer({subword: index for index, subword in enumerate(subwords)}, do_lower_case=False).save_pretrained(
        directory
    )
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(subwords),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=MAX_SUBWORDS + 2,
        initializer_range=0.1,
        hidden_dropout_prob=0.0,  # attention dropout is kept, so that training still uses random numbers
    )
    BertModel(config).save_pretrained(directory)


def run_gf_train(*arguments, stdin=(), status=0):
    """Importing torch takes seconds, so most tests run the command inside the test process."""
    stream = io.BytesIO(jsonl(stdin))
    stream.name = "<stdin>"
    handler = signal.getsignal(signal.SIGTERM)
    try:
        result = CliRunner().invoke(
            main, list(map(str, arguments)), input=io.BufferedReader(stream), catch_exceptions=False
        )
    finally:
        signal.signal(signal.SIGTERM, handler)
    assert result.exit_code == status, result.stderr
    return Result(result.exit_code, result.stdout_bytes, result.stderr)
