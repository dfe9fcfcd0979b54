"""The shipped model keeps its F1 on the model-written development exercises."""

import pytest
from commands import run

from benchmarks.accuracy import build_development_pairs, score_predictions

# One point below the figures in docs/accuracy.md.
MIN_F1_BY_LANGUAGE = {"fr": 87.8, "en": 83.7, "de": 91.5, "es": 87.7}


@pytest.mark.parametrize("lang", MIN_F1_BY_LANGUAGE)
def test_development_f1_reaches_floor(lang):
    predictions = run("gf-predict", "--quiet", stdin=build_development_pairs(lang)).data
    assert score_predictions(predictions)["f1"] >= MIN_F1_BY_LANGUAGE[lang]
