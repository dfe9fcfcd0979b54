"""English words that make a sentence unsuitable for a class."""

from gaptools.lang.suitability import SuitabilityRules

SUITABILITY = SuitabilityRules(
    sensitive_words=(
        "alcohol* drunk* booze whisky whiskey vodka drug drugs cocaine heroin cigarette* kill* murder* suicid* "
        "corpse* coffin* burial* buried funeral* dead death deaths die dies died dying tortur* rape raped rapist* gun "
        "guns pistol* rifle* bomb* terroris* stab stabbed hanged cancer sex sexual* sexy prostitut* porn* naked "
        "slave* nazi* hitler hell"
    ),
    vulgar_words=(
        "fuck* motherfuck* shit* bullshit damn* bitch* bastard* ass asshole* arse crap* piss* dick cunt* whore* slut* "
        "idiot* moron* nigger* fag faggot*"
    ),
    dependent_openers=(
        "but and so then or however therefore thus nevertheless moreover furthermore otherwise instead besides also"
    ),
)
