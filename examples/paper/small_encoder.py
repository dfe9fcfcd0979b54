"""Prunes a multilingual encoder to its first layers and the subwords of one language, so that a CPU can train it."""

import gzip
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import torch
from tokenizers import Tokenizer
from transformers import AutoModel, PreTrainedTokenizerFast

from gaptools.text.tokenizer import find_token_spans, normalize_typography
from gaptools.training.networks.pretrained import load_pretrained

ENCODER_NAME = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYER_COUNT = 4
VOCABULARY_SIZE = 10_000
SPECIAL_TOKENS = {"cls_token": "<s>", "pad_token": "<pad>", "sep_token": "</s>", "unk_token": "<unk>"}  # ids 0 to 3


def iter_words(corpora: Sequence[Path]) -> Iterator[str]:
    for corpus in corpora:
        with gzip.open(corpus, "rt", encoding="utf-8") as lines:
            for line in lines:
                yield from (line[start:end] for start, end in find_token_spans(line))


def select_subword_ids(tokenizer: Tokenizer, corpora: Sequence[Path]) -> list[int]:
    """Return the ids of the special tokens, of every character in `corpora`, and of the most frequent subwords."""
    subword_counts, characters = Counter[int](), set[str]()
    for word, count in Counter(iter_words(corpora)).items():
        encoding = tokenizer.encode(normalize_typography(word), add_special_tokens=False)
        subword_counts.update(dict.fromkeys(encoding.ids, count))
        characters.update(*encoding.tokens)
    ids = tokenizer.get_vocab()
    required_ids = [ids[subword] for subword in [*SPECIAL_TOKENS.values(), *sorted(characters)] if subword in ids]
    return sorted(
        list(dict.fromkeys(required_ids + [subword for subword, _ in subword_counts.most_common()]))[:VOCABULARY_SIZE]
    )


@click.command()
@click.argument("output_directory", type=click.Path(file_okay=False, path_type=Path))
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(output_directory: Path, corpora: tuple[Path, ...]) -> None:
    """Write the encoder to OUTPUT_DIRECTORY, with the subwords of CORPORA, which are gzipped text files."""
    encoder, pretrained_tokenizer = load_pretrained(AutoModel, ENCODER_NAME, num_hidden_layers=LAYER_COUNT)
    tokenizer = pretrained_tokenizer.backend_tokenizer
    tokenizer.no_padding()
    subword_ids = select_subword_ids(tokenizer, corpora)

    tokenizer_json = json.loads(tokenizer.to_str())
    tokenizer_json["model"]["vocab"] = [tokenizer_json["model"]["vocab"][subword] for subword in subword_ids]
    tokenizer_json["added_tokens"] = tokenizer_json["added_tokens"][: len(SPECIAL_TOKENS)]
    pruned_tokenizer = Tokenizer.from_str(json.dumps(tokenizer_json))
    fast_tokenizer = PreTrainedTokenizerFast(tokenizer_object=pruned_tokenizer, **SPECIAL_TOKENS)  # type: ignore[no-untyped-call]
    fast_tokenizer.save_pretrained(output_directory)

    embeddings = encoder.get_input_embeddings()
    embeddings.weight = torch.nn.Parameter(embeddings.weight[subword_ids])
    encoder.config.vocab_size = len(subword_ids)
    encoder.half().save_pretrained(output_directory)


if __name__ == "__main__":
    main()
