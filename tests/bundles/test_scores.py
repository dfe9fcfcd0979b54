import pytest
from bundles.toy import CLEAR, VAGUE, compute_reference_d
from commands import exercise

from gaptools.errors import InputError
from gaptools.scoring.bundles import score_bundles


def build_teacher_bundle(*sentences, **fields):
    return exercise("\n".join(sentences).replace("eat", "[[eat]]"), kind="bundle", **fields)


def test_a_teachers_bundle_is_scored_after_each_sentence(arpa):
    report = score_bundles([build_teacher_bundle(VAGUE[0], CLEAR[0], id="mine")], str(arpa), cache=False)
    (item,) = report["items"]
    assert (item["id"], item["target"], item["strategy"]) == ("mine", "eat", "unstated")
    assert [(size["solved"], size["rival"]) for size in item["sizes"]] == [(False, "make"), (True, "make")]
    expected = [compute_reference_d(VAGUE[:1]), compute_reference_d([VAGUE[0], CLEAR[0]])]
    assert [size["d"] for size in item["sizes"]] == pytest.approx(expected, abs=0.02)


def test_rates_are_by_strategy_and_size(arpa):
    bundles = [
        build_teacher_bundle(*VAGUE[:2], strategy="random"),
        build_teacher_bundle(CLEAR[0], strategy="random"),
        build_teacher_bundle(*CLEAR, strategy="maximize"),
    ]
    strategies = score_bundles(bundles, str(arpa), cache=False)["strategies"]
    rates = {name: [(size["bundles"], size["solved"]) for size in sizes] for name, sizes in strategies.items()}
    assert rates == {"random": [(2, 0.5), (1, 0.0)], "maximize": [(1, 1.0), (1, 1.0)]}


def test_builder_model_reproduces_d(bundle, arpa):
    (record,) = bundle("eat").records
    (item,) = score_bundles([record], str(arpa), cache=False)["items"]
    assert [size["d"] for size in item["sizes"]] == record["disambiguation"]


@pytest.mark.parametrize(
    ("marked", "cause"),
    [("We eat.", "no gaps"), ("We [[eat]].\nWe [[make]].", "both"), ("We [[eat]]. They [[eat]].", "two gaps")],
)
def test_a_malformed_bundle_is_refused(arpa, marked, cause):
    with pytest.raises(InputError, match=cause):
        score_bundles([exercise(marked, kind="bundle")], str(arpa), cache=False)
