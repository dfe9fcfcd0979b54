"""The record that gf-predict writes, whatever chose its gaps."""

from gaptools.records import Gap, Record


def build_prediction(record: Record, gaps: list[Gap], model: str) -> Record:
    """Return `record` with the `gaps` that `model` chose. Its own gaps become `gold`, unless they were predicted."""
    predicted: Record = {**record, "gaps": gaps, "model": model}
    if "gaps" in record and "model" not in record:
        predicted.setdefault("gold", record["gaps"])
    return predicted
