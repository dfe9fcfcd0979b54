"""The model-written exercises in `recipe/exercises`. Every fourth is development data."""

import re
from pathlib import Path

from gaptools.records import Record
from gaptools.text.markup import parse_markup
from recipe.corpora.decontamination import is_contaminated

EXERCISE_DIRECTORY = Path(__file__).parents[1] / "exercises"
DEVELOPMENT_INTERVAL = 4
_EXERCISE_PATTERN = re.compile(r"^# (.+)\n((?:[^#\n].*\n?)+)", re.MULTILINE)


def load_synthetic_exercises(lang: str, development: bool) -> list[Record]:
    """Return the development exercises of `lang` if `development` is true, else its training exercises."""
    blocks = _EXERCISE_PATTERN.findall((EXERCISE_DIRECTORY / f"{lang}.txt").read_text("utf-8"))
    records: list[Record] = []
    for ordinal, (topic, markup) in enumerate(blocks, 1):
        if (ordinal % DEVELOPMENT_INTERVAL == 0) == development:
            text, gaps = parse_markup(markup.strip())
            records.append({"id": f"{lang}/{ordinal}-{topic}", "lang": lang, "text": text, "gaps": gaps})
    return records


def load_training_exercises(lang: str, evaluation_keys: frozenset[str]) -> list[Record]:
    """Return the training exercises of `lang` that contain no sentence of `evaluation_keys`."""
    exercises = load_synthetic_exercises(lang, development=False)
    return [exercise for exercise in exercises if not is_contaminated(exercise["text"], lang, evaluation_keys)]


def load_homograph_sentences(lang: str) -> list[str]:
    """Return the sentences of `lang` that show rare senses of frequent verb spellings. The file is optional."""
    path = EXERCISE_DIRECTORY / f"{lang}-homographs.txt"
    return path.read_text("utf-8").splitlines() if path.exists() else []
