"""Sentences with word-level labels, and their columnar file format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gaptools.atomic_write import atomic_write
from gaptools.text.tokenizer import find_token_spans, normalize_typography

UNKNOWN = "?"  # a label that the treebank omits, and that is excluded from the loss

# The values of each tag, based on Universal Dependencies. The empty value means that the tag does not apply.
TAGS: dict[str, list[str]] = {
    name: ["", *values.split()]
    for name, values in {
        "pos": "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X",
        "form": "infinitive participle gerund present imperfect past future conditional subjunctive "
        "past-subjunctive imperative modal",
        "person": "1 2 3",
        "number": "Sing Plur",
        "gender": "Masc Fem Neut",
        "case": "Nom Acc Dat Gen",
        "kind": "definite indefinite possessive reflexive Prs Rel Int Dem Ind Neg Tot",
        "degree": "Cmp Sup",
        "fused": "article negation pronoun",
        "relation": "acl acl:relcl advcl advmod amod appos aux aux:pass case cc ccomp compound compound:prt conj "
        "cop csubj dep det discourse dislocated expl expl:pv fixed flat iobj mark nmod nmod:poss nsubj "
        "nsubj:pass nummod obj obl obl:agent obl:arg parataxis punct root vocative xcomp",
    }.items()
}
TAG_IDS = {name: {value: tag_id for tag_id, value in enumerate(values)} for name, values in TAGS.items()}


@dataclass(slots=True, eq=False)
class Word:
    """A token, with its lemma, its head and a value for each of `TAGS`."""

    index: int
    text: str  # the token after `normalize_typography`
    lower: str
    lemma: str = ""
    head: int = -1  # its own index for the root; -1 when unknown
    pos: str = ""
    form: str = ""
    person: str = ""
    number: str = ""
    gender: str = ""
    case: str = ""
    kind: str = ""
    degree: str = ""
    fused: str = ""  # the morpheme fused into the token: an article in "du", a negation in "don't"
    relation: str = ""


@dataclass(slots=True)
class LabeledSentence:
    """The text of a sentence and its tokens."""

    text: str
    words: list[Word] = field(default_factory=list)

    @classmethod
    def from_text(cls, text: str) -> LabeledSentence:
        """Tokenize `text` into words with empty labels."""
        spellings = [normalize_typography(text[start:end]) for start, end in find_token_spans(text)]
        return cls(text, [Word(index, spelling, spelling.lower()) for index, spelling in enumerate(spellings)])


def pack_lines(lines: Sequence[str]) -> np.ndarray:
    """Return `lines`, which must not contain newlines, as an array of UTF-8 bytes."""
    return np.frombuffer("\n".join(lines).encode(), dtype=np.uint8)


def unpack_lines(packed: np.ndarray) -> list[str]:
    """Return the lines that `pack_lines` stored in `packed`."""
    return packed.tobytes().decode().split("\n")


def get_pseudo_label_path(work_directory: Path, lang: str) -> Path:
    """Return the file in `work_directory` that holds the pseudo-labeled sentences of `lang`."""
    return work_directory / f"labeled-{lang}.npz"


def save_sentences(path: Path, sentences: Sequence[LabeledSentence]) -> None:
    """Atomically write `sentences`, which must have no `UNKNOWN` tags, to the .npz file `path`."""
    words = [word for sentence in sentences for word in sentence.words]
    columns = {
        name: np.array([ids[getattr(word, name)] for word in words], dtype=np.uint8) for name, ids in TAG_IDS.items()
    }
    arrays = {
        "texts": pack_lines([sentence.text for sentence in sentences]),
        "words": pack_lines([word.text for word in words]),
        "lemmas": pack_lines(["" if word.lemma == word.lower else word.lemma for word in words]),
        "lengths": np.array([len(sentence.words) for sentence in sentences], dtype=np.int16),
        "heads": np.array([word.head for word in words], dtype=np.int16),
        **columns,
    }
    with atomic_write(path) as stream:
        np.savez_compressed(stream, allow_pickle=False, **arrays)


def load_sentences(path: Path, offset: int = 0, stride: int = 1) -> Iterator[LabeledSentence]:
    """Yield every `stride`-th sentence that `save_sentences` wrote to `path`, starting from index `offset`."""
    with np.load(path) as file:
        texts, spellings, lemmas = (unpack_lines(file[name]) for name in ("texts", "words", "lemmas"))
        ends, heads = np.cumsum(file["lengths"]).tolist(), file["heads"].tolist()
        tags = np.stack([np.array(values, dtype=object)[file[name]] for name, values in TAGS.items()], axis=1)
    for text, start, end in list(zip(texts, [0, *ends], ends, strict=False))[offset::stride]:
        words = [
            Word(
                index - start,
                spellings[index],
                lower := spellings[index].lower(),
                lemmas[index] or lower,
                heads[index],
                *values,
            )
            for index, values in enumerate(tags[start:end].tolist(), start)
        ]
        yield LabeledSentence(text, words)
