"""gf-bundle: hide one word in several sentences, chosen so that only it fits."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from gaptools.bundles.settings import STRATEGIES, BundleSettings
from gaptools.cli import options
from gaptools.cli.command import Messages, define_command
from gaptools.errors import GapToolsError, InputError, UsageError
from gaptools.records import validate_not_bundle


def _define_count_option[F: Callable[..., None]](
    flag: str, default: int | None, max_value: int, description: str
) -> Callable[[F], F]:
    kind = click.IntRange(1, max_value)
    return click.option(
        flag, metavar="N", type=kind, default=default, show_default=default is not None, help=description
    )


@define_command(
    "gf-bundle",
    "gf-clean texts/ | gf-bundle make take water | gf-export --to html -o bundles.html",
    "gf-bundle --from base.jsonl --suggest 10 --size 3",
    "gf-bundle --from base.jsonl --first 'The kids have to [[eat]] their lunch.'",
    "gf-bundle --from base.jsonl --words unit3.txt --strategy random --lm english.arpa",
)
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option("--from", "files", metavar="FILE", multiple=True, help="The sentence base, as records.  [default: stdin]")
@click.option(
    "--fill-from",
    "fallback_files",
    metavar="FILE",
    multiple=True,
    help="A second base, as records, for the bundles that the first leaves short or ambiguous.",
)
@click.option(
    "--words",
    "word_list",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file of words to hide, one a line or between commas.",
)
@click.option("--suggest", metavar="N", type=click.IntRange(1, 1000), help="Pick N words that the base can support.")
@click.option("--first", metavar="SENTENCE", multiple=True, help="Start a bundle with this, its word in [[ ]].")
@_define_count_option("--size", None, 20, "Sentences a bundle.  [default: 4, or at least 2 if the base has no more]")
@_define_count_option("--min-size", None, 20, "End a bundle as soon as it is clear and has N sentences.")
@_define_count_option("--count", BundleSettings.count, 100, "Bundles a word, each from a different first sentence.")
@click.option(
    "--strategy",
    type=click.Choice(STRATEGIES),
    default=BundleSettings.strategy,
    show_default=True,
    help="Add the sentence that leaves the bundle clearest, any sentence, or the one that leaves it least clear.",
)
@click.option("--keep-ambiguous", is_flag=True, help="Also write the bundles that maximize could not make clear.")
@click.option("--threshold", metavar="D", type=float, help="The minimum D of a clear bundle.  [default: calibrated]")
@_define_count_option(
    "--candidates", None, 1000, "Sentences a word that the model scores.  [default: 120; 40 with --lm]"
)
@_define_count_option("--max-words", BundleSettings.max_words, 100, "The longest sentence to use.")
@click.option("--lang", metavar="CODE", help="The base's language, in place of the records' own.")
@click.option(
    "--lm",
    metavar="NAME",
    help="A masked language model's Hugging Face name or directory, or an ARPA file.  [default: the shipped model]",
)
@options.one_piece
@options.device
@options.cache
@options.no_cache
@options.seed
@options.output
def main(
    messages: Messages,
    words: tuple[str, ...],
    files: tuple[str, ...],
    fallback_files: tuple[str, ...],
    word_list: Path | None,
    suggest: int | None,
    first: tuple[str, ...],
    cache: Path | None,
    no_cache: bool,
    output: Path | None,
    **settings: Any,
) -> None:
    """Make bundled gaps: several sentences hide one WORD, and are chosen so that only it fits them all.

    Each bundle reports D, the natural log of how much more probable its word is than any other, after each sentence.
    A WORD may be a phrase in quotes. One that has too few sentences, or whose bundle stays ambiguous, is reported, and
    the exit status is 1. French, English, German and Spanish need no download.
    """
    from gaptools.bundles.build import build_bundles
    from gaptools.bundles.targets import parse_word_list
    from gaptools.cli.streams import map_records, with_progress, write_lines

    if paths := [word for word in words if Path(word).suffix and Path(word).is_file()]:
        raise UsageError(f"{paths[0]} is a file; give a sentence base with --from, or a list of words with --words")
    targets = [*parse_word_list(_decode_argument("\n".join(words))), *(_read_words(word_list) if word_list else ())]
    bundles = build_bundles(
        with_progress(map_records(files, messages, validate_not_bundle), messages, "records"),
        targets,
        BundleSettings(cache=options.resolve_cache(cache, no_cache), **settings),
        first=list(map(_decode_argument, first)),
        suggest=suggest or 0,
        fill_from=map_records(fallback_files, messages, validate_not_bundle) if fallback_files else (),
        notify=messages.note,
        fail=messages.fail,
        progress=lambda targets: with_progress(targets, messages, "words", len(targets)),
    )
    write_lines(bundles, output)


def _decode_argument(argument: str) -> str:
    """In an ASCII locale, accented arguments arrive as escaped bytes."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _read_words(path: Path) -> list[str]:
    from gaptools.bundles.targets import parse_word_list
    from gaptools.text.encoding import decode

    try:
        words = parse_word_list(decode(path.read_bytes()))
    except InputError as error:
        raise GapToolsError(f"{path}: {error}") from None
    if not words:
        raise GapToolsError(f"{path} holds no words; write one a line")
    return words
