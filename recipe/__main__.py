"""Build the shipped model from the corpora in DATA, and write it to OUT.

Intermediate results and checkpoints go to WORK. An interrupted run resumes from them when the command is repeated.
"""

import logging
from pathlib import Path

import click

from gaptools.errors import GapToolsError
from recipe.grammar.config import LANGUAGES
from recipe.pipeline import BuildSettings, build_model

_MINUTES = click.FloatRange(min=0, min_open=True)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--lang", "langs", type=click.Choice(LANGUAGES), multiple=True, default=LANGUAGES, help="Repeatable.")
@click.option("--encoder", default=BuildSettings.encoder, help="The teacher's encoder: a Hugging Face name or a path.")
@click.option("--grammar-minutes", type=_MINUTES, default=BuildSettings.grammar_minutes, help="Time for the encoder.")
@click.option("--matching-minutes", type=_MINUTES, default=BuildSettings.matching_minutes, help="Time for the matcher.")
def main(
    data: Path,
    work: Path,
    out: Path,
    langs: tuple[str, ...],
    encoder: str,
    grammar_minutes: float,
    matching_minutes: float,
) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("recipe").setLevel(logging.INFO)
    settings = BuildSettings(tuple(dict.fromkeys(langs)), encoder, grammar_minutes, matching_minutes)
    try:
        build_model(data, work, out, settings)
    except GapToolsError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
