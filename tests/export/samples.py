"""Exercises for the export tests."""

import random

from commands import exercise


def with_fields(record, *fields):
    """Update each gap of `record` with the dictionary at its index in `fields`."""
    for gap, added in zip(record["gaps"], fields, strict=False):
        gap.update(added)
    return record


def make_story():
    record = exercise(
        "Nous [[sommes partis]] tôt. Ma sœur [[s’est levée]] la première.\nJ’[[ai déjà mangé]].",
        id="textes/lyon.txt",
        lang="fr",
        title="À Lyon",
        instruction="Conjuguez au passé composé.",
    )
    return with_fields(
        record, {"hint": "partir", "alternatives": ["sommes parties"]}, {"hint": "se lever"}, {"hint": "déjà / manger"}
    )


def make_pronouns():
    text = "[[Qui]] est là ? Voici le livre [[dont]] je parle, et la ville [[où]] je vis."
    return exercise(text, id="textes/pronoms.txt", lang="fr")


def make_c_test():
    return exercise("The day starts early. Most peo[[ple]] walk t[[o]] work.", id="c-test.txt", lang="en")


def make_bundle():
    text = "[[Add]] the flour.\nCould you [[add]] my name?\nThese costs [[add]] up."
    return exercise(text, id="add", lang="en", kind="bundle", target="add", strategy="maximize")


def make_markup_exercise():
    markup = '</script><img src=x onerror="document.title=1"><!-- &amp; ]]'.replace("]]", "] ]")
    record = exercise(f"{markup} [[a&b]] {markup} [[c]]", id=f"x{markup}", title=markup, instruction=markup)
    return with_fields(record, {"hint": markup, "alternatives": ['"><1']}), markup


def make_choice_exercise():
    record = exercise("Er wartet vor [[dem]] Haus und geht in [[die]] Stadt.", id="haus.txt", lang="de")
    return with_fields(record, {"hint": "das", "choices": ["den", "dem", "das"]}, {"choices": ["die", "der"]})


def generate_reserved_character_exercises(count, seed, excluded_from_answers=""):
    """Yield `count` exercises whose texts, answers and hints consist of characters that a quiz syntax reserves."""
    rng = random.Random(seed)
    atoms = [*"{}[]*/:#=%|\\&\"'é", "::", "}}", "{{c1::", "&amp;", "&#42;", "< ", ">", "[gap1]", "{1:SA:=", "\\(", "😀"]

    def generate_word():
        return "".join(rng.choices(atoms, k=rng.randint(1, 4))) + "x"

    for number in range(count):
        text, gaps = generate_word(), []
        for _ in range(rng.randint(1, 3)):
            answer = generate_word().translate(dict.fromkeys(map(ord, excluded_from_answers)))
            gaps.append(
                {"start": len(text) + 1, "end": len(text) + 1 + len(answer), "answer": answer, "hint": generate_word()}
            )
            text += f" {answer} {generate_word()}"
        yield {"id": f"item-{number}", "lang": "en", "text": text, "gaps": gaps}
