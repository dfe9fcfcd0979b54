"""Masked models, on tiny random networks with each of the three kinds of vocabulary."""

import math
import shutil
import string

import pytest
import torch
import transformers
from bundles.toy import BASE
from commands import run
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

from gaptools.bundles.language_models import loader
from gaptools.bundles.language_models.base import GapContext
from gaptools.bundles.language_models.loader import load_masked

SPECIAL = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
WORDS = ["eat", "Eat", "make", "we", "We", "it", "de", "a"]
ENDINGS = ["vour"]
CHARACTERS = [*string.ascii_letters, *"'.,?!("]


def build_wordpiece_tokenizer():
    tokens = [*SPECIAL, *WORDS, *CHARACTERS, *(f"##{ending}" for ending in [*ENDINGS, *string.ascii_letters])]
    vocabulary = {token: number for number, token in enumerate(dict.fromkeys(tokens))}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="<unk>"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.BertPreTokenizer(), decoders.WordPiece()
    return tokenizer


def build_unigram_tokenizer(marker, pre_tokenizer, decoder):
    tokens = [*SPECIAL, marker, *(marker + word for word in WORDS), *WORDS, *ENDINGS, *CHARACTERS]
    tokenizer = Tokenizer(models.Unigram([(token, -1.0) for token in dict.fromkeys(tokens)], unk_id=3))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizer, decoder
    return tokenizer


VOCABULARIES = {
    "word piece": build_wordpiece_tokenizer,
    "sentence piece": lambda: build_unigram_tokenizer("▁", pre_tokenizers.Metaspace(), decoders.Metaspace()),
    "byte level": lambda: build_unigram_tokenizer(
        "Ġ", pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    ),
}


@pytest.fixture(scope="module", params=VOCABULARIES)
def directory(request, tmp_path_factory):
    """A model that is fond of the pieces of "devour", a word that it does not have whole."""
    tokenizer = VOCABULARIES[request.param]()
    tokenizer.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 0))
    names = dict(zip(("bos_token", "pad_token", "eos_token", "unk_token", "mask_token"), SPECIAL, strict=True))
    path = tmp_path_factory.mktemp("masked")
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names).save_pretrained(path)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=tokenizer.get_vocab_size(), max_position_embeddings=128, initializer_range=0.1, **sizes
    )
    model = transformers.BertForMaskedLM(config)
    model.get_output_embeddings().bias.data[tokenizer.encode("we devour").ids[2:-1]] = 8.0
    model.save_pretrained(path)
    return path


@pytest.fixture(scope="module")
def model(directory):
    return load_masked(directory, "cpu")


@pytest.fixture(scope="module")
def reference(directory):
    """The probability of some pieces in a word's place, by transformers alone, filling masks from the right."""
    tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
    plain_model = transformers.AutoModelForMaskedLM.from_pretrained(directory)

    def compute_probability(before, word, after):
        encoding = tokenizer.encode(before + word + after)
        ids, result = list(encoding.ids), 1.0
        start, end = len(before.rstrip()), len(before + word)
        positions = [index for index, (_, stop) in enumerate(encoding.offsets) if start < stop <= end]
        for count in range(len(positions), 0, -1):
            masked = [4 if index in positions[:count] else piece for index, piece in enumerate(ids)]
            logits = plain_model(torch.tensor([masked])).logits[0, positions[count - 1]]
            result *= logits.softmax(-1)[ids[positions[count - 1]]].item()
        return result

    return compute_probability


@pytest.mark.parametrize(("before", "after"), [("We ", " it."), ("", " it."), ("We (", ".")])
def test_words_of_any_length_get_the_models_own_probabilities(model, reference, before, after):
    short, long, longer = model.predict_fillers(
        [GapContext(before, word, after) for word in ("eat", "devour", "devours")]
    )
    both_cases = reference(before, "eat", after) + reference(before, "Eat", after)
    assert short.words["eat"] == pytest.approx(math.log(both_cases), abs=0.05)
    assert long.words["devour"] == pytest.approx(math.log(reference(before, "devour", after)), abs=0.05)
    assert longer.words["devours"] == pytest.approx(math.log(reference(before, "devours", after)), abs=0.1)


def test_fillers_are_whole_words(model):
    (gap,) = model.predict_fillers([GapContext("We ", "eat", " it.")])
    assert "vour" not in gap.words
    assert all(word.isalpha() and word.islower() for word in gap.words)


def test_search_finds_multi_subword_rivals(model, reference):
    (found,) = model.search_compound_fillers([GapContext("We ", "eat", " it.")])
    for word in ("devour", "de" + "vour" * 4):
        assert found[word] == pytest.approx(math.log(reference("We ", word, " it.")), abs=0.1)


def test_one_piece_skips_compound_rivals(bundle, directory):
    def get_rivals(*arguments):
        (record,) = bundle("eat", "--keep-ambiguous", "--size", 2, *arguments, lm=directory).records
        return [rival["word"] for rival in record["rivals"]]

    assert "devour" in get_rivals()
    assert "devour" not in get_rivals("--one-piece")


def test_a_gaps_fillers_do_not_depend_on_its_batch(model):
    contexts = [GapContext("We " + "make it " * number, "eat", ".") for number in range(8)]
    for together, context in zip(model.predict_fillers(contexts), contexts, strict=True):
        assert model.predict_fillers([context])[0].words == pytest.approx(together.words, abs=0.0011)


def test_long_sentence_is_truncated(model):
    assert "eat" in model.predict_fillers([GapContext("we " * 500, "eat", " it" * 500)])[0].words


only_once = pytest.mark.parametrize("directory", ["word piece"], indirect=True)


@only_once
def test_a_cached_run_gives_the_same_bytes_without_importing_torch(bundle, directory):
    arguments = ("eat", "--keep-ambiguous", "--size", 2)
    fresh = bundle(*arguments, lm=directory)
    base = [{"text": sentence, "lang": "en"} for sentence in BASE]
    cached = run("gf-bundle", *arguments, "--lm", directory, stdin=base, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert cached.data == fresh.data
    imported = {line.rpartition("|")[2].strip() for line in cached.stderr.splitlines()}
    assert "click" in imported
    assert "torch" not in imported


@only_once
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: (path / "model.safetensors").rename(path / "pytorch_model.bin"), "pickle"),
        (lambda path: (path / "model.safetensors").write_bytes(b"half"), "cannot load"),
        (lambda path: (path / "config.json").write_text("{"), "cannot load"),
        (lambda path: (path / "tokenizer.json").write_text(""), "cannot load"),
        (lambda path: (path / "tokenizer.json").unlink(), "not a complete model"),
        (lambda path: transformers.AutoModel.from_pretrained(path).save_pretrained(path), "required weights"),
        (lambda path: shutil.rmtree(path), "no file or directory"),
    ],
)
def test_an_unusable_model_is_refused(bundle, directory, tmp_path, damage, cause):
    damage(shutil.copytree(directory, tmp_path / "copy"))
    assert cause in bundle("eat", lm=tmp_path / "copy", status=1).stderr


@only_once
def test_a_models_own_code_is_never_run(bundle, directory, tmp_path):
    copy = shutil.copytree(directory, tmp_path / "copy")
    (copy / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = '{"AutoConfig": "own.Config", "AutoModelForMaskedLM": "own.Model"}'
    (copy / "config.json").write_text(f'{{"model_type": "own", "auto_map": {classes}}}')
    assert "cannot load" in bundle("eat", lm=copy, status=1).stderr
    assert not (tmp_path / "ran").exists()


def test_missing_torch_is_reported_before_any_download(bundle, monkeypatch):
    monkeypatch.setattr(loader, "find_spec", lambda name: None)
    stderr = bundle("eat", lm="some/model", status=1).stderr
    assert "torch extra" in stderr and "download" not in stderr


@only_once
def test_unknown_device_is_usage_error(bundle, directory):
    assert "choose from: cpu" in bundle("eat", "--device", "cuda:99", lm=directory, status=2).stderr
