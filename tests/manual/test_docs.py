"""Runs the commands that the manual shows, in a directory that has the files they name."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from commands import ROOT, SCRIPTS, exercise, jsonl, run

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])
# These set up an environment, train for minutes or download a model. Of them, only the options are checked.
NOT_RUN = re.compile(r"^(make|pip|uv|python|git|\.) |gf-train|--model |--lm ", re.MULTILINE)
SHEET = "Il [[dormait]].\nElle [[lisait]] un livre.\nNous [[chantions]].\nTu [[riais]] souvent.\n"


def find_code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    directory = tmp_path_factory.mktemp("manual")
    shutil.copytree(ROOT / "examples", directory / "examples")
    shutil.copy(ROOT / "examples/texts/le-dernier-train.txt", directory / "story.txt")
    sheets = [exercise(SHEET * 3, id=f"sheet{number}", lang="fr") for number in range(10)]
    for name in ("exercises", "test"):
        (directory / f"{name}.jsonl").write_bytes(jsonl(sheets))
    (directory / "exercises").mkdir()
    for number in range(10):
        (directory / "exercises" / f"{number}.txt").write_text(SHEET * 3)
    shutil.copytree(ROOT / "examples/texts", directory / "texts", ignore=shutil.ignore_patterns("the-*"))
    typed = {**sheets[0], "gaps": [{**gap, "type": "IM"} for gap in sheets[0]["gaps"]]}
    (directory / "typed.jsonl").write_bytes(jsonl([typed]))
    (directory / "tenses.jsonl").write_bytes(jsonl([{**sheets[1], "type": "IM"}]))
    predictions = run("gf-predict", "-e", "fr/imparfait", stdin=sheets).data
    for name in ("seed1", "seed2", "seed3", "old", "new"):
        (directory / f"{name}.jsonl").write_bytes(predictions)
    (directory / "c-test-key.jsonl").write_bytes(jsonl(sheets))
    for name in ("answers", "c-test-answers"):
        (directory / f"{name}.csv").write_text("learner,exercise,gap,answer\n1,sheet0,1,dormait\n2,sheet0,1,dort\n")
    return directory


@pytest.mark.parametrize(
    "page", [pytest.param(page, marks=[pytest.mark.slow] * (page.stem == "scaling"), id=page.name) for page in PAGES]
)
def test_the_examples_run(files, page, tmp_path):
    directory = shutil.copytree(files, tmp_path / "work")
    environment = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
    scripts = [part for block in find_code_blocks(page, "sh") for part in re.split(r"(?<![|\\])\n", block) if part]
    calls = [["bash", "-o", "pipefail", "-c", script] for script in scripts]
    for call in [
        *calls,
        *([sys.executable, "-c", code] for code in find_code_blocks(page, "python") if "train(" not in code),
    ]:
        if not NOT_RUN.search(call[-1]):
            completed = subprocess.run(
                call, cwd=directory, env=environment, input=b"", capture_output=True, check=False
            )
            assert completed.returncode == 0, (call[-1], completed.stderr.decode())
        for command, arguments in re.findall(r"(gf-[a-z]+)((?: +[^|\s]+)*)", call[-1] * bool(NOT_RUN.search(call[-1]))):
            manual = run(command, "--help").stdout
            assert all(re.search(rf"{flag}\b", manual) for flag in re.findall(r" (--[\w-]+)", arguments)), call[-1]


@pytest.mark.parametrize(
    "page", [*PAGES, *ROOT.glob("C*.md"), ROOT / "recipe/README.md"], ids=lambda page: str(page.relative_to(ROOT))
)
def test_link_targets_exist(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", re.sub(r"`[^`]*`", "", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.slow
@pytest.mark.parametrize("command", ["gf-split", "gf-predict --jobs 1 -e fr/imparfait"])
def test_sharded_output_is_that_of_one_run(command):
    records = run("gf-clean", "--lines", *sorted(ROOT.glob("examples/texts/l*"))).data
    shards = ["parallel", "--will-cite", "--pipe", "--keep-order", "--block", "2k", f"{SCRIPTS}/{command}"]
    assert len(records) > 3 * 2000
    assert (
        subprocess.run(shards, input=records, capture_output=True, check=True).stdout
        == run(*command.split(), stdin=records).data
    )
