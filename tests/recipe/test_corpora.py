"""Treebank conversion, sentence sampling and decontamination."""

import gzip
import json

import pytest

from gaptools.errors import GapToolsError
from recipe.corpora.decontamination import is_contaminated, load_evaluation_keys
from recipe.corpora.sampling import sample_sentences
from recipe.corpora.schema import load_sentences, save_sentences
from recipe.corpora.treebanks import read_shuffled_treebanks


def test_multiword_token_becomes_one_fused_word(tmp_path):
    rows = [
        "1 Viens venir VERB _ Mood=Imp|Tense=Pres 0 root _ _",
        "2-3 au _ _ _ _ _ _ _ _",
        "2 à à ADP _ _ 4 case _ _",
        "3 le le DET _ Definite=Def|PronType=Art 4 det _ _",
        "4 parc parc NOUN _ _ 1 obl:mod _ _",
    ]
    (tmp_path / "fr_toy.conllu.gz").write_bytes(gzip.compress("\n".join(rows).replace(" ", "\t").encode()))
    [sentence] = read_shuffled_treebanks(tmp_path, "fr")
    assert [(word.text, word.form, word.fused, word.head, word.relation) for word in sentence.words] == [
        ("Viens", "imperative", "", 0, "root"),
        ("au", "", "article", 2, "case"),
        ("parc", "", "", 0, "obl"),
    ]


def test_labeled_sentences_round_trip(data_directory, tmp_path):
    sentences = read_shuffled_treebanks(data_directory / "treebanks", "en")[:5]
    for sentence in sentences:
        for word in sentence.words:
            word.kind = "Dem"  # pseudo-labels have no unknown tags
    save_sentences(tmp_path / "labels.npz", sentences)
    assert repr(list(load_sentences(tmp_path / "labels.npz"))) == repr(sentences)


def test_sampling_includes_rare_constructions(tmp_path):
    lines = ["We have been waiting.", *(f"I see {index} dogs." for index in range(5000))]
    (tmp_path / "en_toy.txt.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    sampled = sample_sentences(tmp_path, "en", 50)
    assert len(set(sampled)) == 50
    assert lines[0] in sampled


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("L’ELEVE ouvre la fenetre", True),
        ("Il pleut. Le facteur apporte un colis.", True),
        ("Nous partons demain matin.", True),
        ("Merci !", True),
        ("Merci ! Vous êtes très aimable.", False),
        ("L'élève ferme la fenêtre.", False),
    ],
)
def test_contamination_covers_texts_exemplars_and_sentence_lists(tmp_path, text, expected):
    record = {"text": "L'élève ouvre la fenêtre. Merci !", "exemplar": {"text": "Le facteur apporte un colis."}}
    (tmp_path / "pairs.jsonl").write_text(json.dumps(record) + "\n\n")
    (tmp_path / "lines.txt.gz").write_bytes(gzip.compress(b"Nous partons demain matin.\n"))
    assert is_contaminated(text, "fr", load_evaluation_keys(tmp_path)) is expected


@pytest.mark.parametrize("content", ["", '{"id": "a"}', '{"text": "..."}'])
def test_evaluation_files_without_sentences_are_an_error(tmp_path, content):
    (tmp_path / "empty.jsonl").write_text(content)
    with pytest.raises(GapToolsError, match="no evaluation data"):
        load_evaluation_keys(tmp_path)
