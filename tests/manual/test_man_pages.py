import subprocess

import pytest
from commands import ROOT, run

from scripts.man_pages import render_pages


def test_man_pages_match_command_definitions():
    for path, page in render_pages().items():
        assert path.read_text() == page, "run `make man`"


@pytest.mark.slow
def test_man_pages_pass_mandoc_lint():
    paths = sorted(ROOT.glob("man/man?/*"))
    completed = subprocess.run(["mandoc", "-T", "lint", *paths], capture_output=True, text=True, check=False)
    assert (len(paths), completed.stdout, completed.returncode) == (11, "", 0)


@pytest.mark.parametrize(("prefix", "expected"), [("--exp", "--explain"), ("-e fr/impar", "fr/imparfait")])
def test_shell_completion(prefix, expected):
    words = f"gf-predict {prefix}"
    environment = {"_GF_PREDICT_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    assert run("gf-predict", env=environment).stdout.split() == [f"plain,{expected}"]
