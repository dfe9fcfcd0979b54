"""Gives choices to the gaps for which the word bank would be unfair."""

import random
from collections.abc import Iterable
from itertools import islice

from gaptools.records import Record, create_rng
from gaptools.text.answer_matching import normalize_answer
from gaptools.writers.layout import Blank, Exercise
from gaptools.writers.word_bank import has_sentence_capital

_DISTRACTOR_COUNT = 2
_POSITION_CYCLE = 6  # a multiple of each possible number of choices


def assign_choices(exercise: Exercise) -> Record:
    """Return the record of `exercise`, with `choices` on each bank gap that has a rival in the bank.

    A bank of one word is not shown, so the gaps of such a word get choices too.
    """
    record = exercise.record
    if not any(gap.get("rivals") or gap.get("distractors") for gap in record["gaps"]):
        return record
    bank = {_casefold_answer(word): word for word in exercise.bank}
    ambiguous = [blank for blank in exercise.bank_blanks if any(rival in bank for rival in _list_rivals(blank))]
    distractors = {blank.number: words for blank in ambiguous if (words := _select_distractors(blank, bank.values()))}
    remaining = [blank for blank in exercise.bank_blanks if blank.number not in distractors]
    if len({_casefold_answer(blank.answer) for blank in remaining}) == 1 and not exercise.allows_single_word_bank:
        distractors |= {blank.number: _select_distractors(blank, bank.values()) for blank in remaining}

    blanks = [blank for blank in exercise.bank_blanks if distractors.get(blank.number)]
    rng = create_rng(exercise.options.seed, exercise.id, "choices")
    choices: dict[int, list[str]] = {}
    for blank, position in zip(blanks, _draw_positions(len(blanks), rng), strict=True):
        words = distractors[blank.number]
        if has_sentence_capital(record, blank.gap):
            words = [word[0].upper() + word[1:] for word in words]
        rng.shuffle(words)
        words.insert(position % (len(words) + 1), blank.answer)
        choices[id(blank.gap)] = words
    gaps = record["gaps"]
    return {**record, "gaps": [{**gap, "choices": choices[id(gap)]} if id(gap) in choices else gap for gap in gaps]}


def _casefold_answer(word: str) -> str:
    return normalize_answer(word).lower()


def _list_rivals(blank: Blank) -> set[str]:
    """Return the folded rivals of `blank` that its key does not accept."""
    return set(map(_casefold_answer, blank.gap.get("rivals", ()))) - set(map(_casefold_answer, blank.solutions))


def _select_distractors(blank: Blank, bank: Iterable[str]) -> list[str]:
    """Return the first distractors of `blank` or, if it has none, words of `bank` that are not its rivals."""
    excluded = {"", *_list_rivals(blank), *map(_casefold_answer, blank.solutions)}
    distractors = {_casefold_answer(word): word.strip() for word in blank.gap.get("distractors", ())}
    words = [word for folded, word in distractors.items() if folded not in excluded]
    return list(islice(words or (word for word in bank if _casefold_answer(word) not in excluded), _DISTRACTOR_COUNT))


def _draw_positions(count: int, rng: random.Random) -> list[int]:
    """Return `count` answer positions in random order, with each remainder equally frequent."""
    offset = rng.randrange(_POSITION_CYCLE)
    return rng.sample(range(offset, offset + count), count)
