from commands import run


def build_paragraph(sentence_count):
    return " ".join(["Le chat dort bien ici."] * sentence_count)


def get_passage_sizes(text, max_words):
    passages = run("gf-split", "--words", max_words, stdin=[{"text": text}]).records
    assert " ".join(passage["text"] for passage in passages).split() == text.split()
    return [len(passage["text"].split()) for passage in passages]


def test_passage_ends_at_last_paragraph_break_within_limit():
    assert get_passage_sizes("\n\n".join(map(build_paragraph, [3, 3, 3, 7])), 40) == [30, 15, 35]


def test_long_paragraph_is_split_at_sentences_without_short_remainder():
    assert get_passage_sizes(build_paragraph(17), 40) == [40, 20, 25]


def test_heading_stays_with_following_text():
    assert get_passage_sizes(f"Un titre\n{build_paragraph(8)}\n{build_paragraph(4)}", 40) == [37, 25]


def test_sentence_longer_than_limit_is_not_split():
    assert get_passage_sizes(build_paragraph(2), 3) == [5, 5]


def test_sentences_of_passages_have_document_offsets():
    text = "\n".join(f"Phrase {number}. Et une autre." for number in range(20))
    passages = run("gf-split", "--words", 12, stdin=[{"id": "doc", "text": text}])
    sentences = run("gf-split", stdin=passages.data).records
    assert len({sentence["id"] for sentence in sentences}) == 40
    for sentence in sentences:
        assert sentence["source"]["id"] == "doc"
        assert text[sentence["source"]["offset"] :].startswith(sentence["text"])
