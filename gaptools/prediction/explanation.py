"""Describes what an exemplar's gaps have in common, and finds a gap that is an outlier."""

from collections import Counter
from collections.abc import Iterator, Sequence

from gaptools.models.tagger import AnalyzedGap
from gaptools.prediction.annotation.verb_groups import is_particle
from gaptools.records import Gap

_WORD_CLASSES = {
    "ADJ": "adjectives",
    "ADP": "prepositions",
    "ADV": "adverbs",
    "CCONJ": "conjunctions",
    "DET": "determiners",
    "NOUN": "nouns",
    "NUM": "numbers",
    "PRON": "pronouns",
    "PROPN": "names",
    "SCONJ": "conjunctions",
}
MIN_GAPS_FOR_OUTLIER = 5
MAX_TOPICS = 6
MAX_HOMOPHONES = 6
MAX_UNCOVERED_SHARE = 0.2  # the share of the gaps that a description may leave out


def _get_word_class(gap: AnalyzedGap) -> str:
    if any(word.form or is_particle(word) for word in gap.words):
        return "verbs"
    return _WORD_CLASSES.get(gap.words[-1].pos, "other words")


def _get_wording(gap: AnalyzedGap) -> str:
    return " ".join(gap.gap["answer"].lower().split()) if len(gap.words) > 1 else gap.words[0].lower


def get_exemplar_warnings(gaps: Sequence[AnalyzedGap], ignored: Gap | None) -> Iterator[str]:
    """Yield the warnings about an exemplar's `gaps`. `ignored` is the outlier that prediction drops, if any."""
    for gap, _, words, _ in gaps:
        if not all(word.written in gap["answer"] for word in words):
            whole = " ".join(word.written for word in words)
            yield f'gaps on parts of words are widened to whole words, as "{gap["answer"]}" to "{whole}"'
            break
    if outlier := _find_outlier_gap(gaps):
        advice = (
            "it is ignored as a mistake, unless you add another like it" if outlier is ignored else "is it a mistake?"
        )
        yield f'the gap "{outlier["answer"]}" is unlike the others ({describe(gaps)}); {advice}'


def find_pos_outlier(gaps: Sequence[AnalyzedGap]) -> Gap | None:
    """Return the outlier among `gaps` if it differs in word class. One that differs in topic is often intended."""
    outlier = _find_outlier_gap(gaps)
    classes = {_get_word_class(gap) for gap in gaps if gap.gap is not outlier}
    return outlier if len(classes) == 1 and any(_get_word_class(gap) not in classes for gap in gaps) else None


def _find_outlier_gap(gaps: Sequence[AnalyzedGap]) -> Gap | None:
    """Return the one gap that lacks a topic or word class which all other `gaps` share, and resembles none."""
    wordings = Counter(map(_get_wording, gaps))
    if len(gaps) < MIN_GAPS_FOR_OUTLIER or len(wordings) <= 2:  # one "à" among four "a" is the intended contrast
        return None
    topics = Counter(topic for gap in gaps for topic in gap.topics)
    classes = Counter(map(_get_word_class, gaps))
    for gap in gaps:
        own_topics = gap.topics
        other_counts = {topic: count - (topic in own_topics) for topic, count in topics.items()}
        if wordings[_get_wording(gap)] > 1 or any(other_counts.get(topic) for topic in gap.topic_probabilities):
            continue
        other_class = len(classes) == 2 and classes[_get_word_class(gap)] == 1
        if other_class or (own_topics and len(gaps) - 1 in other_counts.values()):
            return gap.gap
    return None


def describe(gaps: Sequence[AnalyzedGap]) -> str:
    """Return a description of `gaps`, such as "verbs, imparfait", "forms of faire" or "the words a, à"."""
    outlier = _find_outlier_gap(gaps)
    gaps = [gap for gap in gaps if gap.gap is not outlier]
    wordings = list(dict.fromkeys(map(_get_wording, gaps)))
    classes = _find_covering_labels([{_get_word_class(gap)} for gap in gaps])
    are_homophones = "verbs" in classes and len(classes) > 1 and len(wordings) <= MAX_HOMOPHONES  # son, sont, on, ont
    if are_homophones or len(wordings) <= min(3, len(gaps) / 2):
        return f"the word{'s' * (len(wordings) > 1)} {', '.join(wordings)}"
    topics = _find_covering_labels([gap.topics for gap in gaps])
    if classes != ["verbs"]:
        return _format_list(topics or classes or ["words of many kinds"])
    kind = _describe_verbs(gaps)
    topics = [topic for topic in topics if topic not in kind]
    if kind == "verbs" and topics and all("verb" in topic for topic in topics):  # not "verbs, modal verbs"
        return _format_list(topics)
    return ", ".join(filter(None, [kind, _format_list(topics)]))


def _describe_verbs(gaps: Sequence[AnalyzedGap]) -> str:
    lemmas = list(dict.fromkeys(gap.words[-1].lemma or "" for gap in gaps))
    if len(lemmas) <= min(2, len(gaps) / 3) and all(lemmas):
        return f"forms of {_format_list(lemmas)}"
    if sum(any(word.relation == "aux:pass" for word in gap.words) for gap in gaps) > len(gaps) * 2 / 3:
        return "passive verbs"
    if all(len(gap.words) > 1 and gap.words[0].pos == "PRON" for gap in gaps):
        return "verbs with their pronoun"
    if sum(is_particle(gap.words[0]) for gap in gaps) >= len(gaps) / 3:
        return "verbs and their particles"
    return "verbs"


def _find_covering_labels(label_sets: list[set[str]]) -> list[str]:
    """Return a few labels that together cover nearly all of `label_sets`, or none if there are no such labels."""
    uncovered, chosen = label_sets, list[str]()
    while len(chosen) < MAX_TOPICS and (counts := Counter(label for labels in uncovered for label in sorted(labels))):
        [(label, count)] = counts.most_common(1)
        if count == 1 and len(uncovered) <= MAX_UNCOVERED_SHARE * len(label_sets):
            break
        chosen.append(label)
        uncovered = [labels for labels in uncovered if label not in labels]
    return chosen if len(uncovered) <= MAX_UNCOVERED_SHARE * len(label_sets) else []


def _format_list(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
