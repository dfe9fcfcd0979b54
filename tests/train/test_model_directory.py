"""Loading model directories, including one that the first release wrote."""

import json
import shutil
from pathlib import Path

import pytest
from commands import answers, exercise, run

from gaptools.models.model_directory import ModelError
from gaptools.models.registry import load_model

# Written by commit 3e3e0c9 with `gf-train --arch paper`, from the encoder and the pairs of toy.py.
RELEASED_MODEL_DIRECTORY = Path(__file__).parent / "released_model"


def test_released_model_directory_predicts():
    exemplars = [exercise("elle [[lavait]] la poire."), exercise("elle lavait [[la]] poire.")]
    pairs = [{"text": "l'élève a mangé une tarte.", "lang": "fr", "exemplar": exemplar} for exemplar in exemplars]
    records = run("gf-predict", "--model", RELEASED_MODEL_DIRECTORY, stdin=pairs).records
    assert list(map(answers, records)) == [["a mangé"], ["une"]]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"threshold": float("nan")}, "threshold in gaptools.json must be from 0 to 1, got nan"),
        ({"threshold": "NaN"}, "must be from 0 to 1"),
        ({"threshold": 50}, "must be from 0 to 1"),
        ({"languages": "fr"}, "gaptools.json is damaged"),
        ({"arch": ["paper"]}, "gaptools.json is damaged"),
        ({"arch": "unknown"}, "not a known architecture"),
    ],
)
def test_invalid_manifest_is_rejected(tmp_path, fields, message):
    manifest_path = shutil.copytree(RELEASED_MODEL_DIRECTORY, tmp_path / "model") / "gaptools.json"
    manifest_path.write_text(json.dumps(json.loads(manifest_path.read_text()) | fields))
    with pytest.raises(ModelError, match=message):
        load_model(manifest_path.parent)
