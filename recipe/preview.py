"""Print sentences with the spans that each topic pattern selects, to check the rules before training.

LANG's pseudo-labels are read from WORK. Without PATTERNS, every topic of LANG is shown. For example:

python -m recipe.preview DATA WORK fr "style=core tense=impératif"
"""

import random
from pathlib import Path

import click

from recipe.corpora.schema import get_pseudo_label_path, load_sentences
from recipe.dataset.annotator import RuleAnnotator
from recipe.dataset.arrays import Dataset
from recipe.dataset.episodes import EpisodeSampler, format_gapped_sentence
from recipe.grammar.config import LANGUAGES

MAX_SAMPLING_ATTEMPTS = 10


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("lang", type=click.Choice(LANGUAGES), metavar="LANG")
@click.argument("patterns", nargs=-1)
@click.option("--every", type=click.IntRange(min=1), default=10, help="Use every nth sentence.")
@click.option("--lines", type=click.IntRange(min=0), default=4, help="The number of sentences for each pattern.")
@click.option("--seed", default=0)
def main(data: Path, work: Path, lang: str, patterns: tuple[str, ...], every: int, lines: int, seed: int) -> None:
    path, rng = get_pseudo_label_path(work, lang), random.Random(seed)
    if not path.exists():
        raise click.ClickException(f"{path} does not exist; python -m recipe writes it in its first stage")
    sentences = list(load_sentences(path, seed % every, every))
    annotator = RuleAnnotator(lang, data, sentences)
    dataset = Dataset.from_sentences(lang, map(annotator.annotate_sentence, sentences))
    sampler = EpisodeSampler(dataset, hold_out=False)
    for pattern in patterns or annotator.config.topics:
        attempts = (sampler.topic_index.sample_topic(lang, pattern, rng) for _ in range(MAX_SAMPLING_ATTEMPTS))
        topic = next(filter(None, attempts), None)
        click.echo(f"\n{topic.name}: {len(topic.spans)} spans" if topic else f"\n{pattern}: TOO FEW SPANS")
        if topic:
            for sentence in rng.sample(dataset.sentence_by_span[topic.spans].tolist(), min(lines, len(topic.spans))):
                click.echo("  " + format_gapped_sentence(dataset, *sampler.mark_gaps([sentence], topic)))


if __name__ == "__main__":
    main()
