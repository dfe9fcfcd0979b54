"""French headers and labels in tables of answers."""

from gaptools.lang.spreadsheet_terms import SpreadsheetTerms

SPREADSHEET_TERMS = SpreadsheetTerms(
    field_headers={
        "learner": "apprenant|eleve|etudiant",
        "exercise": "exercice",
        "gap": "trou",
        "answer": "reponse",
        "group": "groupe",
    },
    first_name_header="prenoms?",
    last_name_header="nom(?: de famille| de l eleve| complet)?|nom(?: et)? prenom|prenom(?: et)? nom",
    name_question_header="(?:quel est )?(?:ton|votre) nom",
    email_header="(?:adresse )?(?:de )?(?:courriel|e ?mail|messagerie)",
    gap_label="trou|question|reponse|phrase",
    moodle_response_label="reponse",
    summary_row_label="total|moyenne(?: globale)?",
    solution_row_label="corrige|correction",
)
