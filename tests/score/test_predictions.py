import pytest
from commands import exercise, jsonl, run


def make_prediction(number, correct=0, spurious=0, missed=0, gap_type=None, score=0.9):
    """Return a prediction on one-letter words with the given numbers of correct, spurious and missed gaps."""
    words = [{"start": 2 * n, "end": 2 * n + 1} for n in range(8)]
    record = {"id": str(number), "text": "a b c d e f g h " + str(number), "model": "m"}
    record["gold"] = words[: correct + missed]
    record["gaps"] = [{**word, "score": score} for word in words[:correct] + words[8 - spurious :]]
    return record | ({"exemplar": exercise("[[a]]", type=gap_type)} if gap_type else {})


def get_report(records, *arguments):
    return run("gf-score", *arguments, stdin=records).records[0]


TYPED = [
    *(make_prediction(n, correct=3, spurious=1, gap_type="IM") for n in range(4)),
    *(make_prediction(n, correct=1, missed=4, gap_type="PC") for n in range(4, 6)),
    make_prediction(6, spurious=2, gap_type="PC"),
    make_prediction(7, missed=2, gap_type="rare"),
]


def test_scores_by_type_and_overall():
    scores = get_report(TYPED)
    assert (scores["correct"], scores["predicted"], scores["support"]) == (14, 20, 24)
    assert (scores["precision"], scores["recall"], scores["f1"]) == (70, 58.33, 63.64)
    assert {
        gap_type: (each["f1"], each["support"], each["in_macro"]) for gap_type, each in scores["types"].items()
    } == {
        "IM": (85.71, 12, True),
        "PC": (28.57, 10, True),
        "rare": (0, 2, False),
    }
    assert scores["macro_f1"] == 57.14
    assert get_report(TYPED, "--min-support", 1, "--field", "macro_f1") == 38.1
    assert "|model:m|" in scores["signature"] and "|min-support:10|bootstrap:1000|seed:0" in scores["signature"]


def test_prediction_equal_to_overlapping_gold_scores_100():
    gold = [{"start": 0, "end": 7, "type": "PC"}, {"start": 2, "end": 7, "type": "PCP"}]
    scores = get_report([{"text": "a dormi", "gaps": gold, "gold": gold}, {"text": "rien", "gaps": [], "gold": []}])
    assert (scores["precision"], scores["recall"], scores["f1"], scores["macro_f1"]) == (100, 100, 100, None)
    assert scores["recall_by_gold_type"]["PCP"] == {"recall": 100, "support": 1}


def test_partial_overlap_is_both_missed_and_spurious():
    record = {**exercise("Il a [[dormi]].", id="x"), "gold": exercise("Il [[a dormi]].")["gaps"]}
    scores = get_report([record], "--misses")
    assert scores["f1"] == 0
    assert [(miss["id"], miss["error"], miss["context"]) for miss in scores["misses"]] == [
        ("x", "missed", "Il [[a dormi]]."),
        ("x", "spurious", "Il a [[dormi]]."),
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {"model": "m"},
        {"exemplar": exercise("Tu [[ris]].")},
        {"gaps": [{"start": 3, "end": 7, "score": 0.9}]},
        {"gold": None},
    ],
)
def test_prediction_without_gold_is_rejected(fields):
    result = run("gf-score", stdin=[exercise("Il [[dort]].") | fields], status=1)
    assert '"gold"' in result.stderr and not result.data


def test_calibration_reports_precision_per_band():
    records = [make_prediction(0, correct=1, spurious=3, score=0.55), make_prediction(1, correct=2, score=1)]
    assert get_report(records)["calibration"] == [
        {"from": 0.5, "to": 0.6, "gaps": 4, "mean_score": 0.55, "share_right": 0.25},
        {"from": 0.9, "to": 1.0, "gaps": 2, "mean_score": 1, "share_right": 1},
    ]


def test_the_interval_is_seeded_and_agrees_with_the_binomial():
    records = [make_prediction(n, correct=n % 2, missed=1 - n % 2) for n in range(400)]
    intervals = get_report(records)["intervals"]
    assert intervals["recall"] == pytest.approx([50 - 1.96 * 2.5, 50 + 1.96 * 2.5], abs=0.7)
    assert get_report(records[::-1])["intervals"] == intervals != get_report(records, "--seed", 1)["intervals"]


def test_records_of_one_document_are_resampled_together():
    records = [
        {**make_prediction(n, correct=n % 2, missed=1 - n % 2), "source": {"id": str(n % 20)}} for n in range(400)
    ]
    scores = get_report(records)
    assert (scores["bootstrap"]["unit"], scores["bootstrap"]["units"]) == ("document", 20)
    assert scores["intervals"]["recall"] == pytest.approx([30, 70], abs=5)


@pytest.fixture
def score_files(tmp_path):
    for correct in (1, 2, 3):
        records = [make_prediction(n, correct=correct, missed=4 - correct) for n in range(12)]
        (tmp_path / f"run{correct}").write_bytes(jsonl(records))
    (tmp_path / "other").write_bytes(jsonl([make_prediction(99, correct=2)]))
    return lambda *arguments, status=0: run("gf-score", *arguments, cwd=tmp_path, status=status)


def test_same_test_set_is_averaged_and_other_files_are_pooled(score_files):
    [runs] = score_files("--average", "run1", "run2", "run3").records
    assert (runs["recall"], runs["deviation"]["recall"], runs["support"]) == (50, 25, 48)
    assert [each["recall"] for each in runs["runs"]] == [25, 50, 75]
    [pooled] = score_files("run1", "other").records
    assert (pooled["recall"], pooled["support"], "runs" in pooled) == (28, 50, False)


def test_a_baseline_is_compared_on_the_same_resamples(score_files):
    gain = score_files("run3", "--baseline", "run1").records[0]["baseline"]["gains"]["recall"]
    assert gain == {"gain": 50, "interval": [50, 50], "p": 0.002}
    assert score_files("run3", "--baseline", "run3").records[0]["baseline"]["gains"]["f1"]["p"] == 1
    assert "cannot be the baseline" in score_files("run3", "--baseline", "other", status=1).stderr


def test_minimums_set_the_status_and_still_give_the_report():
    run("gf-score", "--min-f1", 63, "--min-macro-f1", 57, stdin=TYPED)
    assert run("gf-score", "--min-f1", 64, stdin=TYPED, status=1).records[0]["f1"] == 63.64
    assert "macro_f1 is 57.14" in run("gf-score", "--min-macro-f1", 60, stdin=TYPED, status=1).stderr
    assert "percent" in run("gf-score", "--min-f1", 0.8, stdin=TYPED, status=2).stderr


def test_minimum_fails_without_predictions():
    run("gf-score", "--min-f1", 50, status=1)
    run("gf-score", "--min-f1", 50, stdin=[exercise("Il [[dort]].")], status=2)


def test_table_shows_scores_and_does_not_interpret_markup():
    record = {**exercise("[bold]Il :cat: \x1b [[dort]].", id="x"), "gold": []}
    table = run("gf-score", "--table", "--misses", stdin=[*TYPED, record]).stdout
    assert ["IM", "75.0", "100.0", "85.7", "12"] in [line.split() for line in table.splitlines()]
    assert "[bold]Il :cat:" in table and "\x1b" not in table


def test_plain_exercises_are_counted_for_each_file(tmp_path):
    typed = {"id": "b", "text": "Tu ris.", "gaps": [{"start": 3, "end": 6, "type": "IP"}]}
    (tmp_path / "train").write_bytes(jsonl([exercise("M. Roux [[dort]]. Il [[rêve]].\nFin", id="a")]))
    (tmp_path / "test").write_bytes(jsonl([typed]))
    [counts] = run("gf-score", "train", "test", cwd=tmp_path).records
    assert (counts["documents"], counts["sentences"], counts["gaps"], counts["types"]) == (2, 4, 3, {"IP": 1})
    assert [file["sentences"] for file in counts["files"]] == [3, 1]
    assert "Sentences 3 1 4" in " ".join(run("gf-score", "--table", "train", "test", cwd=tmp_path).stdout.split())


def test_mixed_input_kinds_are_rejected():
    result = run("gf-score", stdin=[TYPED[0], exercise("Il [[dort]]."), {"learner": "1", "answer": "a"}], status=1)
    assert "line 2" in result.stderr and "gf-grade" in result.stderr
    assert result.records[0]["records"] == 1


def write_model_runs(directory, model_by_file_name):
    for correct, (file_name, model) in enumerate(model_by_file_name.items(), 1):
        records = [make_prediction(n, correct=correct, missed=4 - correct) | {"model": model} for n in range(12)]
        (directory / file_name).write_bytes(jsonl(records))


@pytest.mark.parametrize("models", [("gaptools-1", "matcher-5e1f"), ("gaptools-1", "gaptools-1"), (None, None)])
def test_files_not_named_by_seed_are_averaged_only_on_request(tmp_path, models):
    write_model_runs(tmp_path, dict(zip(["old", "new"], models, strict=True)))
    result = run("gf-score", "old", "new", cwd=tmp_path, status=1)
    assert "different models" in result.stderr and "--baseline" in result.stderr and not result.data
    assert run("gf-score", "--average", "--field", "recall", "old", "new", cwd=tmp_path).records == [37.5]


def test_files_named_by_seed_are_averaged(tmp_path):
    write_model_runs(tmp_path, {"a-seed1": "matcher-01", "a-seed2": "matcher-02", "b-seed3": "paper-03"})
    assert run("gf-score", "--field", "recall", "a-seed1", "a-seed2", cwd=tmp_path).records == [37.5]
    assert "different models" in run("gf-score", "a-seed1", "b-seed3", cwd=tmp_path, status=1).stderr


def test_concatenated_models_are_pooled_only_if_their_records_differ():
    first, second = make_prediction(0, correct=1), make_prediction(1, missed=1)
    assert "different models" in run("gf-score", stdin=[first, first | {"model": "other"}], status=1).stderr
    assert get_report([first, second | {"model": "other"}])["recall"] == 50


def test_average_rejects_different_test_sets(score_files):
    assert "same texts and gold" in score_files("--average", "run1", "other", status=1).stderr


def test_bootstrap_finds_documents_in_ids_without_source():
    records = [make_prediction(n, correct=n % 2, missed=1 - n % 2) | {"id": f"{n % 20}.txt#{n}"} for n in range(400)]
    result = run("gf-score", stdin=records)
    assert (result.records[0]["bootstrap"]["units"], result.stderr) == (20, "")
    assert result.records[0]["signature"].endswith("|unit:document")


@pytest.mark.parametrize(("record_id", "cause"), [(None, 'neither "source" nor "id"'), ("a.txt", "the input has 1,")])
def test_bootstrap_over_records_is_reported(record_id, cause):
    result = run("gf-score", stdin=[make_prediction(n, correct=1) | {"id": record_id} for n in range(12)])
    assert cause in result.stderr and result.records[0]["bootstrap"]["unit"] == "record"
    assert result.records[0]["signature"].endswith("|unit:record")


@pytest.mark.parametrize("value", ["nan", "inf", "-1"])
@pytest.mark.parametrize("option", ["--min-f1", "--min-macro-f1"])
def test_threshold_outside_percent_range_is_rejected(option, value):
    assert option in run("gf-score", option, value, stdin=TYPED, status=2).stderr
