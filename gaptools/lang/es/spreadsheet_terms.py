"""Spanish headers and labels in tables of answers."""

from gaptools.lang.spreadsheet_terms import SpreadsheetTerms

SPREADSHEET_TERMS = SpreadsheetTerms(
    field_headers={
        "learner": "alumno",
        "exercise": "ejercicio",
        "gap": "hueco",
        "answer": "respuesta",
        "group": "grupo",
    },
    first_name_header="nombre",
    last_name_header="(?:nombre y )?apellido(?: ?s)?",
    name_question_header="(?:tu|su) nombre|como te llamas",
    email_header="(?:direccion de )?correo(?: electronico)?",
    gap_label="hueco|pregunta|respuesta|frase|oracion",
    moodle_response_label="respuesta",
    summary_row_label="total|promedio(?: general)?",
    solution_row_label="solucion(?:es)?",
)
