import pytest
from bundles.toy import BASE, CLEAR, VAGUE, compute_reference_d, get_lines
from commands import answers, exercise

from gaptools.bundles.build import build_bundles
from gaptools.bundles.settings import BundleSettings
from gaptools.records import validate

FIRST = "The kids have to [[eat]] their lunch."


def test_a_bundle_is_a_record_with_one_gap_a_line_and_its_sources(bundle):
    document = {"id": "menu.txt", "lang": "en", "text": " ".join(BASE)}
    (record,) = bundle("eat", base=[document]).records
    validate(record)
    assert (record["kind"], record["target"], record["strategy"], record["lang"]) == ("bundle", "eat", "maximize", "en")
    assert answers(record) == ["eat"] * 4
    assert [record["text"].count("\n", 0, gap["start"]) for gap in record["gaps"]] == [0, 1, 2, 3]
    for line, source in zip(get_lines(record), record["sources"], strict=True):
        assert source["id"] == "menu.txt"
        assert document["text"].startswith(line, source["offset"])


@pytest.mark.parametrize(("strategy", "select"), [("maximize", max), ("minimize", min)])
def test_each_step_is_the_papers_greedy_step(bundle, strategy, select):
    (record,) = bundle("--first", FIRST, "--strategy", strategy).records
    chosen = get_lines(record)
    assert chosen[0] == VAGUE[0]
    for size in (2, 3, 4):
        options = [[*chosen[: size - 1], other] for other in [*VAGUE, *CLEAR] if other not in chosen[: size - 1]]
        assert compute_reference_d(chosen[:size]) == pytest.approx(select(map(compute_reference_d, options)), abs=0.02)
    assert record["disambiguation"] == pytest.approx(
        [compute_reference_d(chosen[:size]) for size in (1, 2, 3, 4)], abs=0.02
    )
    assert record["rivals"][0] == {"word": "make", "d": record["disambiguation"][-1]}


def test_strategies_share_first_sentences_which_differ_and_follow_the_seed(bundle):
    def get_first_sentences(*arguments):
        return [get_lines(record)[0] for record in bundle("eat", "--count", 3, "--keep-ambiguous", *arguments).records]

    assert (
        get_first_sentences()
        == get_first_sentences("--strategy", "random")
        == get_first_sentences("--strategy", "minimize")
    )
    assert len(set(get_first_sentences())) == 3
    assert get_first_sentences("--seed", 1) != get_first_sentences()


def test_bundles_are_independent_of_base_order_and_other_words(bundle):
    alone = bundle("eat", "--strategy", "random").records
    assert bundle("sing", "eat", "--strategy", "random", base=BASE[::-1], status=1).records == alone


def test_a_words_bundles_share_no_sentence_while_there_are_enough(bundle):
    records = bundle("eat", "--count", 3, "--size", 2, "--strategy", "random").records
    assert sorted(line for record in records for line in get_lines(record)) == sorted([*VAGUE, *CLEAR])
    assert len({record["id"] for record in records}) == 3


def test_ambiguous_bundle_is_rejected_with_its_rival(bundle):
    result = bundle("eat", base=VAGUE, status=1)
    assert result.records == []
    assert all(part in result.stderr for part in ("'eat'", "'make'", "more text"))
    (kept,) = bundle("eat", "--keep-ambiguous", base=VAGUE).records
    assert kept["ambiguous"]
    assert bundle("eat", "--threshold", -5, base=VAGUE).records == [kept | {"ambiguous": False}]


def test_failed_word_is_reported_and_others_are_built(bundle):
    result = bundle("sing", "zebra", "eat up?", "eat", status=1)
    assert [record["target"] for record in result.records] == ["eat"]
    assert "too few sentences for 'sing': 1 of the 1" in result.stderr
    assert "no sentence holds 'zebra'" in result.stderr
    assert "'eat up?' is neither a word nor a phrase" in result.stderr


def test_a_count_that_the_base_cannot_reach_is_reported(bundle):
    result = bundle("eat", "--count", 7, "--keep-ambiguous", status=1)
    assert len(result.records) == 6
    assert "6 of 7 bundles" in result.stderr


def test_a_first_sentence_needs_no_brackets_when_its_word_is_named(bundle):
    (record,) = bundle("eat", "--first", "Eat your greens!").records
    assert (get_lines(record)[0], answers(record)[0], record["target"]) == ("Eat your greens!", "Eat", "eat")
    assert record["sources"][0] is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "name the words"),
        (("--first", "We eat here."), "mark the one word"),
        (("--first", "We [[eat]] what they eat."), "occurs twice"),
        (("--first", "A gr[[eat]] idea."), "one whole word"),
        ((__file__,), "--from"),
        (("eat", "--lang", "English"), "language's code"),
        (("eat", "--threshold", "nan"), "must be a number"),
        (("eat", "--max-words", "3"), "at least 4 words"),
    ],
)
def test_usage_error_names_cause(bundle, arguments, cause):
    assert cause in bundle(*arguments, status=2).stderr


@pytest.mark.parametrize("code", ["EN", "en-GB", "en_US"])
def test_a_language_is_the_same_in_any_case_or_region(bundle, code):
    """The code also picks the default model and the stop words."""
    assert bundle("eat", "--lang", code).data == bundle("eat", "--lang", "en").data


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffeat\r\n\r\n".encode(),
        "eat\r\n".encode("utf-16"),
        b"# unit 3\n1. Eat\n",
        b'"eat";;\n',
        b"**eat**.",
        b" - eat , EAT\teat",
    ],
)
def test_word_list_variants_are_parsed(bundle, tmp_path, saved):
    (tmp_path / "words.txt").write_bytes(saved)
    assert bundle("--words", tmp_path / "words.txt").records == bundle("eat").records


def test_word_list_ignores_separator_line_and_invisible_characters(bundle, tmp_path):
    (tmp_path / "words.csv").write_text("sep=;\ne\xadat\u200b;\n", encoding="utf-8")
    assert bundle("--words", tmp_path / "words.csv").records == bundle("eat").records


def test_suggestions_are_supported_content_words(bundle):
    base = [
        "The soup with Victor was far too salty.",
        "Nobody except Victor ordered soup with noodles.",
        "Would you bring Victor some soup with bread?",
        "A hedgehog crossed our garden.",
    ]
    result = bundle("--suggest", 2, "--size", 3, "--keep-ambiguous", base=base, status=1)
    assert [record["target"] for record in result.records] == ["soup"]
    assert "1 of the 2 words" in result.stderr


def test_a_bundle_in_the_base_is_refused_by_line(bundle):
    result = bundle("eat", base=[exercise(FIRST, kind="bundle"), *BASE], status=1)
    assert "line 1" in result.stderr
    assert len(result.records) == 1


def test_api_output_equals_command_output(bundle, arpa):
    base = ({"text": sentence, "lang": "en"} for sentence in BASE)
    record = build_bundles(base, ["eat"], BundleSettings(lm=str(arpa), cache=False))
    assert list(record) == bundle("eat").records
