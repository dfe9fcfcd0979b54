"""French topic patterns and their sampling weights. `recipe.grammar.config` defines the pattern syntax."""

_COMMON_TENSES = (
    "présent|imparfait|passé_composé|futur_simple|conditionnel_présent|subjonctif_présent|impératif|"
    "plus-que-parfait|futur_proche|passé_récent|conditionnel_passé|passé_simple"
)
_COMPOUND_TENSES = "passé_composé|plus-que-parfait|conditionnel_passé|subjonctif_passé"
_PAST_TENSES = "passé_composé|imparfait|plus-que-parfait"
_CONNECTORS = "|".join(
    f"connectors_of_{relation}" for relation in ["cause", "result", "aim", "contrast", "time", "order", "condition"]
)
_OBJECT_PRONOUNS = "direct_object_pronouns|indirect_object_pronouns"
_HOMOPHONES = (
    "a|à et|est son|sont on|ont ou|où ce|se ces|ses ces|ses|c'|s' la|là|l' mes|mais|met leur|leurs peu|peut|peux "
    "sa|ça du|dû sur|sûr quand|quant ni|n' si|s' ma|m' tout|tous|toute|toutes près|prêt a|as|à on|ont|son|sont"
)

TOPICS = {
    f"style=core tense=?{_COMMON_TENSES}": 17,
    "style=core tense=*1": 2,
    "style=core tense=?présent|passé_composé|subjonctif_présent|impératif": 4,
    "style=core finite=yes tense=*2-3": 3,
    f"style=core tense=~{_PAST_TENSES}": 2,
    "style=core finite=yes": 1.5,
    f"style=reflexive !shows=reflexive tense=?{_COMMON_TENSES}": 3.5,
    f"style=negation !shows=negation tense=?{_COMMON_TENSES}": 2.5,
    f"style=pronouns !shows=pronouns tense=?{_COMMON_TENSES}": 0.7,
    f"style=subject !shows=subject tense=?{_COMMON_TENSES}": 0.7,
    f"style=reflexive !shows=reflexive tense=~{_PAST_TENSES}": 1,
    f"style=negation !shows=negation tense=~{_PAST_TENSES}": 0.7,
    "style=reflexive !shows=reflexive finite=yes tense=*2-5": 0.7,
    "style=reflexive shows=reflexive tense=?présent|présent|passé_composé|impératif|imparfait": 2,
    "style=core shows=reflexive tense=?présent|passé_composé": 0.3,
    "style=negation shows=negation tense=?présent|passé_composé|impératif": 0.7,
    "style=core tense=?présent|présent|imparfait|futur_simple|passé_composé conjugation=*1": 2,
    "style=core tense=?présent|présent|subjonctif_présent|passé_composé conjugation=er|ir|third|modal": 1,
    "style=core tense=présent verb=*1-4": 2,
    "style=core tense=présent verb=~être|avoir|aller|faire": 1.5,
    f"style=core tense=?{_COMMON_TENSES} verb=*1-2": 1,
    "style=core finite=yes verb=*1-2": 1.5,
    "pos=VERB lemma=?être|avoir|aller|faire|venir|prendre|pouvoir|mettre|dire|savoir|voir": 1.5,
    "style=core tense=passé_composé auxiliary=?être|avoir": 0.7,
    "style=core tense=présent subject=*1": 0.3,
    "style=core finite=yes clause=?condition|consequence|reported": 1,
    "style=core finite=yes clause=condition|consequence": 1,
    "style=core clause=main tense=*1": 0.5,
    "style=core clause=reported|subordinate tense=présent|subjonctif_présent": 0.7,
    "style=with_en": 0.4,
    "part=main part_of=passé_composé": 2.5,
    f"part=main part_of={_COMPOUND_TENSES}": 0.5,
    "part=main part_of=passé_composé auxiliary=?être|avoir": 0.5,
    "part=auxiliary part_of=?passé_composé|passé_composé|plus-que-parfait|futur_proche": 1.5,
    "part_of=?passé_composé|plus-que-parfait part=auxiliary|main": 0.7,
    "topic=?past_participles|participles_as_adjectives": 1,
    "pos=VERB form=infinitive|participle": 0.5,
    "topic=passive": 1.2,
    "topic=passive part_of=*1": 0.4,
    "topic=?definite_articles|indefinite_articles|partitive_articles|contracted_articles": 3,
    "topic=~definite_articles|indefinite_articles|partitive_articles": 1,
    "topic=partitive_articles + topic=indefinite_articles word=des": 0.8,
    "topic=partitive_articles|de_for_an_article|de_after_a_quantity + topic=indefinite_articles word=des": 0.6,
    "topic=contracted_articles series=*1": 0.7,
    "topic=?possessive_determiners|demonstrative_determiners|demonstrative_pronouns|quel|indefinites": 4,
    "topic=possessive_pronouns style=?with_article|bare": 0.8,
    f"topic=?{_OBJECT_PRONOUNS}|subject_pronouns|stressed_pronouns|reflexive_pronouns|y_and_en|double_pronouns": 4,
    f"topic={_OBJECT_PRONOUNS}": 1.2,
    f"topic={_OBJECT_PRONOUNS} person=3": 0.8,
    f"topic=?{_OBJECT_PRONOUNS} person=3": 0.8,
    f"topic={_OBJECT_PRONOUNS}|y_and_en": 0.5,
    f"topic={_OBJECT_PRONOUNS}|y_and_en|double_pronouns": 0.3,
    "topic=relative_pronouns": 1.5,
    "topic=relative_pronouns word=qui|que|qu'": 0.7,
    "topic=relative_pronouns|lequel": 0.4,
    "topic=?lequel|preposition_and_lequel|ce_qui_and_ce_que|question_words|question_forms|presentatives": 2,
    "topic=question_words|question_forms": 0.3,
    "topic=prepositions_before_place_names": 1,
    "topic=prepositions_before_place_names word=à|au|aux|en": 1,
    "topic=?prepositions_of_time|prepositions_of_position|prepositions_of_destination": 1.5,
    "topic=?prepositions_before_infinitives|prepositions_after_verbs": 0.8,
    "topic=negation style=?apart|word": 2,
    "topic=comparatives style=?marker|quality|whole|apart": 2.5,
    "topic=superlatives style=?marker|quality": 0.5,
    "style=?word|marker|quality|whole topic=comparatives|superlatives": 0.8,
    "topic=adjectives": 2,
    "topic=adjectives place=*1": 0.4,
    "topic=?adverbs_of_frequency|adverbs_of_time": 0.5,
    f"topic=?{_CONNECTORS}": 1,
    f"topic=~{_CONNECTORS}": 1.5,
    **{f"word={words}": 0.2 for words in _HOMOPHONES.split()},
}
