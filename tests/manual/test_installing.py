"""Installs the package as users do, outside the checkout."""

import json
import subprocess
import sys

import pytest
from commands import ROOT

pytestmark = pytest.mark.slow
# Python loads this at start-up, so any use of the network in the new environment fails.
NO_NETWORK = "import sys; sys.addaudithook(lambda event, _: event == 'socket.connect' and sys.exit('network'))\n"


def call(*command, **options):
    return subprocess.run(command, capture_output=True, check=True, **options).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_fresh_install_runs_the_main_job_offline(tmp_path, source):
    call(sys.executable, "-m", "venv", tmp_path / "environment")
    scripts = tmp_path / "environment" / "bin"
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        call(scripts / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        [package] = tmp_path.glob("gaptools-*.whl")
    call(scripts / "pip", "install", "--no-compile", package)
    next(tmp_path.glob("environment/lib/*/site-packages")).joinpath("offline.pth").write_text(NO_NETWORK)

    text = "Quand il était petit, mon frère jouait du piano.".encode()
    records = call(scripts / "gf-clean", input=text, cwd=tmp_path)
    gapped = call(scripts / "gf-predict", "-e", "fr/imparfait", input=records, cwd=tmp_path)
    assert [gap["hint"] for gap in json.loads(gapped)["gaps"]] == ["être", "jouer"]
    assert b"(jouer)" in call(scripts / "gf-export", "--to", "html", input=gapped, cwd=tmp_path)
    installed = {page.name for page in tmp_path.glob("environment/share/man/man?/g*")}
    assert installed == {page.name for page in ROOT.glob("man/man?/*")}

    pair = {**json.loads(gapped), "exemplar": json.loads(gapped)}
    training = [scripts / "gf-train", "--out", tmp_path / "model"]
    completed = subprocess.run(training, input=json.dumps(pair), capture_output=True, text=True, check=False)
    assert (completed.returncode, 'pip install ".[torch]"' in completed.stderr) == (1, True)
