"""The statistics against published worked examples, and against what must hold between the tests."""

import pytest
from scipy import stats

from gaptools.grading.significance import compare_conditions, compute_correlation

# NIST/SEMATECH e-Handbook of Statistical Methods, section 7.4.7.1, as quoted in SciPy's test suite.
NIST = {
    "1": [6.9, 5.4, 5.8, 4.6, 4.0],
    "2": [8.3, 6.8, 7.8, 9.2, 6.5],
    "3": [8.0, 10.5, 8.1, 6.9, 9.3],
    "4": [5.8, 3.8, 6.1, 5.6, 6.2],
}
# The strength of a fibre by its share of cotton, from the page on Scheffé's test in the Action Stat manual.
COTTON = {
    "15": [7, 7, 15, 11, 9],
    "20": [12, 17, 12, 18, 18],
    "25": [14, 18, 18, 19, 19],
    "30": [19, 25, 22, 19, 23],
    "35": [7, 10, 11, 15, 11],
}


def get_pair_values(samples, field):
    return {"-".join(pair["conditions"]): pair[field] for pair in compare_conditions(samples)["pairs"]}


def test_anova_matches_the_published_table():
    anova = compare_conditions(COTTON)["anova"]
    assert (anova["f"], anova["df"]) == (14.757, [4, 20]) and anova["p"] < 0.0005


def test_scheffe_matches_the_published_p_values():
    published = {"15-20": 0.081, "15-25": 0.008, "15-30": 0, "15-35": 0.988, "20-25": 0.823}
    published |= {"20-30": 0.044, "20-35": 0.203, "25-30": 0.326, "25-35": 0.023, "30-35": 0}
    assert get_pair_values(COTTON, "scheffe_p") == pytest.approx(published, abs=0.0005)


def test_tukey_finds_the_pairs_whose_published_intervals_exclude_zero():
    assert {pair for pair, p in get_pair_values(NIST, "tukey_p").items() if p < 0.05} == {"1-2", "1-3", "2-4", "3-4"}


@pytest.mark.parametrize(("field", "half_width"), [("tukey_p", 2.09), ("scheffe_p", 3.12 * 0.5158 * 2**0.5)])
def test_a_difference_at_the_edge_of_the_published_95_percent_interval_has_p_of_5_percent(field, half_width):
    # Section 7.4.7.2 gives Scheffé's 3.12 × 0.5158 for a contrast whose variance is half that of a pair's.
    shifted = {**NIST, "2": [value - 2.38 + half_width for value in NIST["2"]]}
    assert get_pair_values(shifted, "difference")["1-2"] == pytest.approx(-half_width, abs=1e-4)
    assert get_pair_values(shifted, field)["1-2"] == pytest.approx(0.05, abs=0.0005)


def test_with_two_unequal_conditions_all_three_tests_are_students_t():
    samples = {"a": [0.1, 0.4, 0.5], "b": [0.3, 0.6, 0.7, 0.9, 0.9]}
    result, expected = compare_conditions(samples), pytest.approx(stats.ttest_ind(*samples.values()).pvalue, rel=1e-3)
    assert (result["anova"]["p"], result["pairs"][0]["tukey_p"], result["pairs"][0]["scheffe_p"]) == (expected,) * 3


def test_pearson_matches_a_case_worked_from_the_definition():
    # Centred, the products sum to 8 and each side's squares to 10; t = r √3 / √(1 - r²) on 3 degrees of freedom.
    result = compute_correlation([1, 2, 3, 4, 5], [1, 3, 2, 5, 4])
    assert result == {"r": 0.8, "p": pytest.approx(2 * stats.t.sf(0.8 * 3**0.5 / 0.6, 3), rel=1e-4)}


def test_degenerate_samples_are_reported_as_untested():
    for samples in ({"a": [0, 1]}, {"a": [0, 1], "b": [1]}, {"a": [0, 0], "b": [1, 1]}):
        assert list(compare_conditions(samples)) == ["untested"]
    assert list(compute_correlation([1, 2, 3], [1, 1, 1])) == ["untested"]
