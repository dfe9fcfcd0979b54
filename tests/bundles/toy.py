"""A small world: a sentence base, and a trigram model in which only "eat" goes with apples and soup."""

import math
from collections import Counter

CLEAR = ["Did you eat an apple today?", "Old sailors eat soup with big spoons."]
VAGUE = [
    "The kids have to eat their lunch.",
    "On Mondays we eat our dinner very late.",
    "My parents never eat breakfast before noon.",
    "Why would anybody eat that cake?",
]
OTHERS = ["This is a great place for a picnic.", "Some birds sing all night long."]
BASE = [*VAGUE, *CLEAR, *OTHERS]
CORPUS = [*(VAGUE * 3), *(CLEAR * 40), *OTHERS, *(sentence.replace("eat", "make") for sentence in VAGUE * 4)]


def tokenize_sentence(sentence):
    return ["<s>", *sentence[:-1].lower().split(), sentence[-1], "</s>"]


def build_ngram_table():
    """{n-gram: (log10 probability, log10 back-off)}: discounted counts, with back-offs that differ."""
    counts = Counter(
        tuple(words[start : start + order])
        for words in map(tokenize_sentence, CORPUS)
        for order in (1, 2, 3)
        for start in range(len(words) - order + 1)
    )
    counts[("<unk>",)] = 1
    counts[()] = sum(count for ngram, count in counts.items() if len(ngram) == 1)
    return {
        ngram: (round(math.log10((count - 0.5) / counts[ngram[:-1]]), 4), round(math.log10(0.5 / count), 4))
        for ngram, count in counts.items()
        if ngram
    }


def write_arpa(path):
    table = build_ngram_table()
    by_order = {order: [ngram for ngram in table if len(ngram) == order] for order in (1, 2, 3)}
    lines = ["\\data\\", *(f"ngram {order}={len(ngrams)}" for order, ngrams in by_order.items())]
    for order, ngrams in by_order.items():
        lines += ["", f"\\{order}-grams:"]
        lines += [f"{table[n][0]}\t{' '.join(n)}" + (f"\t{table[n][1]}" if order < 3 else "") for n in ngrams]
    path.write_text("\n".join([*lines, "", "\\end\\", ""]), encoding="utf-8")
    return path


def compute_distribution(sentence, target="eat"):
    """Each word's probability in the target's place, by scoring whole sentences as a textbook would."""
    table = build_ngram_table()

    def compute_log10(ngram):
        return table[ngram][0] if ngram in table else table.get(ngram[:-1], (0, 0))[1] + compute_log10(ngram[1:])

    def compute_probability(filler):
        words = [
            filler if word == target else word if (word,) in table else "<unk>" for word in tokenize_sentence(sentence)
        ]
        return 10 ** sum(compute_log10(tuple(words[max(0, end - 3) : end])) for end in range(2, len(words) + 1))

    weights = {ngram[0]: compute_probability(ngram[0]) for ngram in table if len(ngram) == 1 and ngram[0].isalpha()}
    return {word: weight / sum(weights.values()) for word, weight in weights.items()}


def compute_reference_d(sentences, target="eat"):
    gaps = [compute_distribution(sentence, target) for sentence in sentences]
    joint = {word: math.prod(gap[word] + min(gap.values()) for gap in gaps) for word in gaps[0]}
    return math.log(joint.pop(target) / max(joint.values()))


def get_lines(record):
    return record["text"].split("\n")
