"""German headers and labels in tables of answers."""

from gaptools.lang.spreadsheet_terms import SpreadsheetTerms

SPREADSHEET_TERMS = SpreadsheetTerms(
    field_headers={
        "learner": "schuler",
        "exercise": "ubung|aufgabe",
        "gap": "lucke",
        "answer": "antwort",
        "group": "gruppe",
    },
    first_name_header="vorname",
    last_name_header="(?:nach|familien)?name|name vorname",
    name_question_header="(?:dein|ihr) name|wie heisst du",
    email_header="e ?mail(?: adresse)?",
    gap_label="lucke|frage|antwort|satz",
    moodle_response_label="antwort",
    summary_row_label="summe|gesamt|(?:gesamt)?durchschnitt",
    solution_row_label="losung(?:en)?",
    transliterations={"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"},
)
