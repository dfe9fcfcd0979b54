"""Spanish words that make a sentence unsuitable for a class."""

from gaptools.lang.suitability import SuitabilityRules

SUITABILITY = SuitabilityRules(
    sensitive_words=(
        "alcohol* borrach* emborrach* ebrio* whisky vodka droga* cocaína heroína cigarr* matar* mató mata matan "
        "matado maté asesin* suicid* cadáver* ataúd entierro* enterr* funeral* muert* morir* muere* muero murió "
        "murieron fallec* tortur* violación violada violador* pistola* revólver fusil* bomba* terroris* apuñal* "
        "ahorc* cáncer sexo sexu* sexy prostitu* porno* desnud* esclav* nazi* hitler infierno"
    ),
    vulgar_words=(
        "mierda* joder jodid* puta* puto* coño cabrón cabrones culo* gilipollas pendej* carajo cojones cagar* maldit* "
        "idiota* imbécil* estúpid* maricón"
    ),
    dependent_openers=("pero y entonces luego pues o sino además aunque tampoco"),
)
