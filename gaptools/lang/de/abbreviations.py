"""German words that decide whether a period ends a sentence."""

from gaptools.lang import split_words
from gaptools.lang.abbreviations import AbbreviationRules

ABBREVIATIONS = AbbreviationRules(
    leading=split_words(
        "Hr Hrn Fr Frl Dipl Ing bzw ca vgl sog ggf evtl inkl exkl zzgl bspw insb bzgl gem geb gest ehem engl "
        "franz frz lat dt kath ev hl med z d u v z.B d.h u.a v.a z.T"
    ),
    numbering=split_words("nr abs abb bd kap tab s jan feb febr apr aug sep sept okt nov dez mind max"),
    ambiguous=split_words("Mio Mrd Tsd Std Min Str Jh Chr Hrsg Abt Nr h a"),
    openers=split_words(
        "Ich Du Er Sie Es Wir Ihr Man Der Die Das Den Dem Ein Eine Dies Diese Dieser Mein Meine Sein Seine Aber "
        "Und Doch Dann Da Danach Wenn Als In Im Am Auf Mit Nach Was Wer Wie Wo Warum"
    ),
    before_ordinal=split_words(
        "der die das des dem den am im vom zum zur beim ins ihr ihre ihrem ihren ihres sein seine seinem seinen "
        "seiner seines mein meine meinem meinen jeden jeder jedes"
    ),
    before_date=split_words(
        "am vom zum dem den der ab bis seit und oder montag dienstag mittwoch donnerstag freitag samstag sonnabend "
        "sonntag Mo Di Mi Do Fr Sa So Mo. Di. Mi. Do. Fr. Sa. So."
    ),
    after_ordinal=split_words(
        "Januar Jänner Februar März April Mai Juni Juli August September Oktober November Dezember Jahrhundert "
        "Jahrhunderts Jh Klasse Stock Platz Auflage Geburtstag Weltkrieg"
    ),
)
