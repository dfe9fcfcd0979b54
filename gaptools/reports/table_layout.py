"""Tables for people: their common style, and the formats of their numbers."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.table import Table

type Blocks = Iterator[Table | str]

_CONTROLS_TO_SPACES = dict.fromkeys([*range(32), *range(127, 160)], " ")


def create_table(headers: Sequence[str], rows: Iterable[Sequence[object]], text_column_count: int = 1) -> Table:
    """Return a table whose first `text_column_count` columns are left-aligned, and the others right-aligned."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, header in enumerate(headers):
        table.add_column(
            sanitize_text(header), justify="left" if index < text_column_count else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*("" if cell is None else sanitize_text(str(cell)) for cell in row))
    return table


def sanitize_text(text: str) -> str:
    """Replace control characters, so that users' text cannot send escape sequences to a terminal."""
    return text.translate(_CONTROLS_TO_SPACES)


def format_decimal(number: float | None, digit_count: int = 2) -> str:
    return "" if number is None else f"{number:.{digit_count}f}"


def format_p_value(p_value: float) -> str:
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"
