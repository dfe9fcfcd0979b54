"""Options that mean the same in every command."""

from pathlib import Path

import click

input_files = click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path(readable=False))
output = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Write to this file, which must not be an input, and is replaced only by a complete result.",
)
seed = click.option("--seed", type=int, default=0, show_default=True, help="Seed of every random choice.")
device = click.option("--device", metavar="NAME", help="cpu, cuda, cuda:1 and so on.  [default: cuda when present]")
one_piece = click.option(
    "--one-piece", is_flag=True, help="Skip the search for rivals of several sub-words or words, which is faster."
)
cache = click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="GAPTOOLS_CACHE",
    show_envvar=True,
    help="Where the results of an --lm model are kept.  [default: the user's cache directory]",
)
no_cache = click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")


def resolve_cache(directory: Path | None, is_disabled: bool) -> Path | bool:
    """Return `directory`, or True for the default directory, or False if the cache `is_disabled`."""
    return False if is_disabled else directory or True
