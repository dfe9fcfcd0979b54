"""Measure F1 on held-out topics, and for exemplars of 1 to 10 sentences, on the treebanks in DATA_DIRECTORY.

The gold gaps come from the recipe's rules, applied to the treebanks' own labels instead of the teacher's.
"""

import random
from pathlib import Path

import click

from benchmarks.treebanks import load_held_out_sentences
from gaptools import api
from gaptools.records import Record
from recipe.dataset.annotator import RuleAnnotator
from recipe.dataset.arrays import Dataset
from recipe.dataset.episodes import EpisodeSampler, GappedSentence, format_gapped_sentence
from recipe.dataset.topics import Topic
from recipe.grammar.config import LANGUAGES, load_language_config

EXEMPLAR_SIZES = (1, 2, 3, 5, 10)
DEFAULT_EXEMPLAR_SIZE = 5
EPISODE_COUNT = 150
EPISODES_PER_HELD_OUT_TOPIC = 30
RANDOM_SENTENCE_COUNT = 30
# Some model-written exercises overlap the held-out topics of a language, but none overlaps these.
UNSEEN_PATTERNS = ("pos=PROPN", "pos=INTJ", "pos=NOUN relation=obj number=Plur")


def compute_f1(
    sampler: EpisodeSampler,
    lang: str,
    topics: list[Topic],
    model_directory: str | None,
    exemplar_size: int = DEFAULT_EXEMPLAR_SIZE,
    random_sentence_count: int = 0,
) -> float:
    """Return the F1 over one pair for each of `topics`, whose exemplars have `exemplar_size` sentences.

    An input has sentences on the topic, hard negatives, and `random_sentence_count` uniformly sampled sentences.
    """

    def build_record(sentences: list[GappedSentence]) -> Record:
        return api.exercise("\n".join(format_gapped_sentence(sampler.dataset, sentence) for sentence in sentences))

    rng, pairs = random.Random(0), list[Record]()
    for topic in topics:
        exemplar_spans = [rng.choice(topic.spans) for _ in range(exemplar_size)]
        exemplar_indices = dict.fromkeys(sampler.dataset.sentence_by_span[exemplar_spans].tolist())
        exemplar = [gapped for index in exemplar_indices for gapped in sampler.mark_gaps([index], topic)]
        inputs = sampler.sample_episode(lang, topic, topic, rng).inputs
        for index in rng.sample(range(len(sampler.dataset.lengths)), random_sentence_count):
            inputs += sampler.mark_gaps([index], topic)
        inputs = [gapped for gapped in inputs if gapped.sentence not in exemplar_indices]
        pairs.append({**build_record(inputs), "exemplar": build_record(exemplar)})
    return api.score_spans(api.predict(pairs, model=model_directory, hints=False)).micro.f1


@click.command(help=__doc__)
@click.argument("data_directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", help="A model directory to use instead of the shipped model.")
@click.option("--lang", "langs", type=click.Choice(LANGUAGES), multiple=True, default=LANGUAGES)
def main(data_directory: Path, model: str | None, langs: tuple[str, ...]) -> None:
    for lang in langs:
        rng, config = random.Random(0), load_language_config(lang)
        sentences = load_held_out_sentences(data_directory, lang)
        annotator = RuleAnnotator(lang, data_directory, sentences)
        dataset = Dataset.from_sentences(lang, map(annotator.annotate_sentence, sentences))
        sampler = EpisodeSampler(dataset, hold_out=False)
        patterns = rng.choices(list(config.topics), list(config.topics.values()), k=EPISODE_COUNT)
        topics = [topic for pattern in patterns if (topic := sampler.topic_index.sample_topic(lang, pattern, rng))]
        scores = (f"{size}: {compute_f1(sampler, lang, topics, model, size):.0f}" for size in EXEMPLAR_SIZES)
        click.echo(f"{lang}: {', '.join(scores)}")
        long_text_f1 = compute_f1(sampler, lang, topics, model, random_sentence_count=RANDOM_SENTENCE_COUNT)
        click.echo(f"  in long texts: {long_text_f1:.0f}")
        for label in (*config.held_out_labels, *UNSEEN_PATTERNS):
            if topic := sampler.topic_index.sample_topic(lang, "style=core " * label.startswith("tense") + label, rng):
                click.echo(f"  {label}: {compute_f1(sampler, lang, [topic] * EPISODES_PER_HELD_OUT_TOPIC, model):.0f}")
            else:
                click.echo(f"  {label}: too rare")


if __name__ == "__main__":
    main()
