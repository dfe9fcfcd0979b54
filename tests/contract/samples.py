"""A valid input for every command."""

import signal
import subprocess

import pytest
from commands import SCRIPTS, exercise

SENTENCES = "Il [[dormait]] près du feu. Elle [[lisait]] un été à Noël. Nous [[chantions]] souvent."
GOOD = exercise(SENTENCES, id="good", lang="fr")
ANSWER = {"learner": "17", "exercise": "good", "gap": 1, "answer": "dormait"}
PAIR = {**GOOD, "exemplar": exercise("Tu [[parlais]] vite.")}
ARPA = "\\data\\\nngram 1=5\n\n\\1-grams:\n-1 <s>\n-1 </s>\n-1 <unk>\n-0.5 dormait\n-1 lisait\n\n\\end\\\n"
COMMANDS = ["clean", "split", "pairs", "predict", "bundle", "score", "export", "grade", "train"]
QUICK = COMMANDS[
    :-1
]  # gf-train has to import torch once its input is valid  # gf-train has to import torch once its input is good
ALL = [*QUICK, pytest.param("train", marks=pytest.mark.slow)]


def reset_sigint():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def start_command(arguments, **streams):
    """SIGINT is reset, since a shell starts a background job, such as a test run, with that signal ignored."""
    return subprocess.Popen(
        [SCRIPTS / arguments[0], *arguments[1:]], stderr=subprocess.PIPE, preexec_fn=reset_sigint, **streams
    )
