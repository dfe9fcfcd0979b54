"""Renders the Jinja2 templates from which all HTML and XML come."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from gaptools.writers.common.escaping import escape

TEMPLATE_DIRECTORY = Path(__file__).parent.with_name("templates")


def render_template(name: str, **variables: Any) -> str:
    """Render the template `name`. Every value is escaped, and one inside an attribute needs the filter `attribute`."""
    return _create_environment().get_template(name).render(variables)


@cache
def _create_environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATE_DIRECTORY),
        autoescape=True,
        finalize=_escape_value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters["attribute"] = lambda text: Markup(escape(text).replace('"', "&quot;"))
    return environment


def _escape_value(value: object) -> object:
    """Replace Jinja2's own escaping, which would also turn quotes into entities."""
    return Markup(escape(value)) if type(value) is str else value
