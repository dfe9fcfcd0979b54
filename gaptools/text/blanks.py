"""The numbering of blanks, shared by every sheet and by grading."""

from gaptools.records import Gap, Record


def enumerate_blanks(record: Record) -> list[tuple[int, Gap]]:
    """Return the gaps of `record` in reading order, numbered from 1, without those that overlap an earlier one."""
    blanks: list[Gap] = []
    for gap in sorted(record.get("gaps", []), key=lambda gap: (gap["start"], -gap["end"])):
        if not blanks or gap["start"] >= blanks[-1]["end"]:
            blanks.append(gap)
    return list(enumerate(blanks, 1))
