"""Simulate learners' answers for run.sh. No person gave them, and this script creates the effects in them.

Each learner has a random ability. The probability of a right answer rises with it and with the bundle's D.
"""

import csv
import json
import math
import random
import sys
from pathlib import Path

LEARNERS_PER_CONDITION = 28
DROPOUTS_PER_CONDITION = 3


def sample_correctness(rng: random.Random, logit: float) -> bool:
    return rng.random() < 1 / (1 + math.exp(-logit))


def write_csv(path: Path, header: list[str], rows: list[list[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([["SIMULATED answers, made up by simulate.py"], header, *rows])


def main(directory: Path) -> None:
    bundles = json.loads((directory / "ambiguity.json").read_bytes())["items"]
    c_test = json.loads((directory / "c-test-key.jsonl").read_bytes())
    rng = random.Random(0)
    answers: list[list[object]] = []
    c_test_answers: list[list[object]] = []
    for strategy in dict.fromkeys(bundle["strategy"] for bundle in bundles):
        sheet = [bundle for bundle in bundles if bundle["strategy"] == strategy]
        for number in range(1, LEARNERS_PER_CONDITION + 1):
            learner, ability = f"simulated-{strategy}-{number}", rng.gauss(0, 1)
            for bundle in sheet[:1] if number <= DROPOUTS_PER_CONDITION else sheet:
                for size in bundle["sizes"]:
                    is_correct = sample_correctness(rng, ability + size["d"] / 5 - 2)
                    answers.append(
                        [learner, bundle["id"], size["size"], bundle["target"] if is_correct else size["rival"]]
                    )
            for gap_number, gap in enumerate(c_test["gaps"], 1):
                c_test_answers.append(
                    [learner, gap_number, gap["answer"] if sample_correctness(rng, ability + 0.5) else ""]
                )
    write_csv(directory / "simulated-answers.csv", ["learner", "exercise", "shown", "answer"], answers)
    write_csv(directory / "simulated-c-test.csv", ["learner", "gap", "answer"], c_test_answers)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
