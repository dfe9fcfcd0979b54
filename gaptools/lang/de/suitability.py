"""German words that make a sentence unsuitable for a class."""

from gaptools.lang.suitability import SuitabilityRules

SUITABILITY = SuitabilityRules(
    sensitive_words=(
        "alkohol* betrunken* besoffen* säufer* saufen whisky wodka schnaps droge* kokain heroin zigarette* töte* "
        "getötet umbring* umgebracht mord* mörder* ermord* selbstmord* leiche* sarg beerdig* begräbnis* tot tote "
        "toten toter tod todes* sterb* stirb* starb* gestorben folter* gefoltert vergewaltig* pistole* gewehr* "
        "erschieß* erschoss* bombe* terror* krebs sex sexu* sexy prostitu* porno* nackt* sklav* nazi* hitler hölle"
    ),
    vulgar_words=(
        "scheiß* scheiss* beschissen* fick* arsch* verdammt* hure* schlampe* piss* kack* idiot* trottel* neger*"
    ),
    dependent_openers=(
        "aber und also dann denn oder doch jedoch deshalb deswegen trotzdem dennoch außerdem danach daher sonst"
    ),
)
