"""Packages, uploaded to a real H5P server library."""

import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from commands import run
from export import hosts, samples

pytestmark = pytest.mark.slow
VALIDATOR = Path(__file__).with_name("h5p-validator")


@pytest.fixture(scope="module")
def upload(tmp_path_factory):
    directory = tmp_path_factory.mktemp("h5p")
    shutil.copy(VALIDATOR / "package.json", directory)
    subprocess.run(["npm", "install", "--no-audit", "--no-fund", "--ignore-scripts"], cwd=directory, check=True)
    env = os.environ | {"NODE_PATH": str(directory / "node_modules")}
    return lambda package: subprocess.run(
        ["node", VALIDATOR / "import.js", package, package.parent], env=env, capture_output=True, check=False
    )


@pytest.mark.parametrize("title", ["À Lyon", "two\nlines", "😀" * 300])
def test_server_accepts_package(upload, tmp_path, title):
    package = tmp_path / "quiz.h5p"
    run(
        "gf-export",
        "-o",
        package,
        "--title",
        title,
        stdin=[samples.make_story(), samples.make_pronouns(), samples.make_bundle()],
    )
    process = upload(package)
    assert process.returncode == 0, process.stderr
    assert json.loads(process.stdout)["parameters"] == hosts.read_h5p_content(package.read_bytes())


def test_server_rejects_invalid_package(upload, tmp_path):
    files = hosts.read_members(run("gf-export", "--to", "h5p", stdin=[samples.make_story()]).data)
    with zipfile.ZipFile(tmp_path / "faulty.h5p", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content.replace(b"iframe", b"window"))
    assert b"invalid-h5p-json-file" in upload(tmp_path / "faulty.h5p").stderr
