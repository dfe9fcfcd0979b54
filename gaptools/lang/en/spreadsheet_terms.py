"""English headers and labels in tables of answers."""

from gaptools.lang.spreadsheet_terms import SpreadsheetTerms

SPREADSHEET_TERMS = SpreadsheetTerms(
    field_headers={
        "learner": "(?:learner|student)(?: id)?|participant",
        "exercise": "exercise(?: id)?|bundle",
        "gap": "gap(?: number)?|blank",
        "shown": "shown|sentences(?: shown)?",
        "answer": "answer|response",
        "group": "group|condition",
        "proficiency": "proficiency",
    },
    first_name_header="(?:first|given) ?name|forename",
    last_name_header="(?:(?:last|family|full|student|learner|pupil) ?)?name|surname",
    name_question_header="(?:what is |what s )?your (?:full )?name",
    email_header="(?:your )?e ?mail(?: address)?|username",
    gap_label="gap|blank|q|question|item|answer|response|sentence",
    moodle_response_label="response",
    summary_row_label="totals?|sum|(?:overall )?average|mean",
    solution_row_label="answer key|correct answers?|solutions?",
)
