"""The type of each language's `SPREADSHEET_TERMS`, which gf-grade uses to read tables of answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class SpreadsheetTerms:
    """Column headers and row labels in one language.

    Each string is a regular expression that must match a whole cell. It is matched against the cell's words in lower
    case, without accents or punctuation, and joined by single spaces: "Nom de l'élève" is "nom de l eleve".
    """

    field_headers: Mapping[str, str]
    """The headers of each field of an answer, by the field's name."""
    first_name_header: str
    last_name_header: str
    """A last name or a full name."""
    name_question_header: str
    """A form's question that asks for the learner's name. Its answer overrides the other name columns."""
    email_header: str
    gap_label: str
    """The word before the number in the header of a gap's column, such as "Gap 3"."""
    moodle_response_label: str
    """The word before the number in Moodle's "Response 3"."""
    summary_row_label: str
    solution_row_label: str
    transliterations: Mapping[str, str] = field(default_factory=dict)
    """The conventional substitute for each lower-case letter that a foreign keyboard lacks. These are not patterns."""
