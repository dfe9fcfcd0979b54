"""French words that make a sentence unsuitable for a class."""

from gaptools.lang.suitability import SuitabilityRules

SUITABILITY = SuitabilityRules(
    sensitive_words=(
        "alcool* ivre* ivrogne* soûl* saoul* bourré* whisky vodka drogu* cocaïne héroïne cigarette* tuer tué* tue "
        "tuent tuait tuera* tueu* meurtr* assassin* suicid* cadavre* cercueil* enterr* funérailles obsèques mort "
        "morts morte mortes mourir mouru* meurt meurs meurent mourr* décéd* décès tortur* viol violé* violeur* "
        "pistolet* revolver* fusil* bombe* terroris* poignard* pendu* cancer sexe* sexu* sexy prostitu* porno* nu nue "
        "nus nues amant amante amants esclav* nazi* hitler enfer"
    ),
    vulgar_words=(
        "merd* emmerd* putain* pute* con cons conne* connard* salaud* salope* cul couille* baise* bordel foutre "
        "foutu* fous chier chiant* piss* idiot* imbécile* crétin* nègre* pédé*"
    ),
    dependent_openers=(
        "mais et donc alors puis ensuite car or cependant pourtant toutefois néanmoins ainsi aussi sinon celui-ci "
        "celle-ci ceux-ci"
    ),
)
