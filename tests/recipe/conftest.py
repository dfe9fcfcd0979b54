"""A toy data directory: a model-written English treebank from templates, its sentences, and evaluation data."""

import gzip
import json
from itertools import product

import pytest

SUBJECTS = ["cat", "teacher", "child", "doctor", "farmer", "bird"]
OBJECTS = ["apples", "books", "doors", "stones", "letters", "boxes"]
VERBS = {
    "take": ("takes", "took"),
    "open": ("opens", "opened"),
    "carry": ("carries", "carried"),
    "find": ("finds", "found"),
}


def iter_trees():
    """Yield the text and CoNLL-U rows of sentences such as "The cat took apples."."""
    for subject, lemma, tense_index, noun in product(SUBJECTS, VERBS, (0, 1), OBJECTS):
        verb, tense = VERBS[lemma][tense_index], ("Pres", "Past")[tense_index]
        rows = [
            "1 The the DET _ Definite=Def|PronType=Art 2 det _ _",
            f"2 {subject} {subject} NOUN _ Number=Sing 3 nsubj _ _",
            f"3 {verb} {lemma} VERB _ Mood=Ind|Number=Sing|Person=3|Tense={tense}|VerbForm=Fin 0 root _ _",
            f"4 {noun} {noun[:-1]} NOUN _ Number=Plur 3 obj _ SpaceAfter=No",
            "5 . . PUNCT _ _ 3 punct _ _",
        ]
        yield f"The {subject} {verb} {noun}.", "\n".join(rows).replace(" ", "\t")


@pytest.fixture(scope="module")
def data_directory(tmp_path_factory):
    """Every sentence about the doctor is evaluation data: half as a record's text, and half as its exemplar."""
    directory = tmp_path_factory.mktemp("data")
    texts, trees = zip(*iter_trees(), strict=True)
    evaluation_texts = [text for text in texts if "doctor" in text]
    record = {"text": " ".join(evaluation_texts[::2]), "exemplar": {"text": " ".join(evaluation_texts[1::2])}}
    files = {
        "treebanks/en_toy.conllu.gz": gzip.compress("\n\n".join([*trees, ""]).encode()),
        "sentences/en_toy.txt.gz": gzip.compress("\n".join(texts).encode()),
        "eval/toy.jsonl": json.dumps(record).encode(),
    }
    for name, content in files.items():
        (directory / name).parent.mkdir()
        (directory / name).write_bytes(content)
    return directory
