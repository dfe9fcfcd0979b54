"""English topic patterns and their sampling weights. `recipe.grammar.config` defines the pattern syntax."""

_COMMON_TENSES = (
    "present_simple|present_simple|present_continuous|present_continuous|past_simple|past_simple|past_continuous|"
    "present_perfect|present_perfect|present_perfect_continuous|past_perfect|future_simple|going_to_future"
)
_RARE_TENSES = (
    "past_perfect_continuous|future_continuous|future_perfect|used_to|present_conditional|perfect_conditional|"
    "future_in_the_past|have_got|modal_perfect"
)
# Sets of tenses that one exercise contrasts, with their weights.
_TENSE_CONTRASTS = {
    "present_simple|present_continuous": 3,
    "past_simple|past_continuous": 2,
    "present_perfect|past_simple": 2.5,
    "present_perfect|present_perfect_continuous": 1.2,
    "past_simple|past_perfect": 1.1,
    "future_simple|going_to_future": 1,
    "future_simple|present_simple": 0.5,
    "~present_continuous|present_perfect_continuous|past_continuous|past_perfect_continuous": 0.7,
    "~past_simple|past_continuous|past_perfect|past_perfect_continuous|used_to": 1,
    "~future_simple|going_to_future|present_continuous|present_simple|future_continuous|future_perfect": 1.3,
    "~present_simple|present_continuous|past_simple|past_continuous|present_perfect|present_perfect_continuous": 1.7,
}
# The gap styles of a finite verb group, with their shares.
_STYLE_SHARES = {
    "style=core": 0.55,
    "style=subject !shows=subject": 0.19,
    "style=any_subject !shows=noun": 0.04,
    "style=contraction !shows=contraction": 0.09,
    "style=apart !shows=interruption": 0.05,
    "style=core !shows=interruption !shows=negation": 0.08,
}
_CONDITIONALS = {
    "present_simple": "future_simple",
    "past_simple": "present_conditional|modal_verb",
    "past_perfect": "perfect_conditional|modal_perfect",
}
_VERB_GROUP_WEIGHTS = {
    f"content=yes tense=?{_COMMON_TENSES}": 10,
    f"tense=?{_RARE_TENSES}": 2.5,
    **{f"content=yes tense={tenses}": weight for tenses, weight in _TENSE_CONTRASTS.items()},
    "content=yes": 1.5,
    "content=yes tense=*2-5": 1,
    "voice=passive finite=yes": 1.2,
    "voice=passive tense=?present_simple|past_simple|modal_verb|present_perfect|present_continuous|future_simple": 0.8,
    "voice=passive tense=~present_simple|past_simple|present_perfect|present_continuous|past_continuous": 0.8,
    "content=yes tense=?present_simple|past_simple voice=active|passive": 0.3,
    "tense=modal_verb|modal_perfect modal=~can|could|must|may|might|should|need": 1.2,
    "modal=?can|could|must|might|should|would|had_better|would_rather|have_to|be_supposed_to|would_like_to": 1.2,
    "modal=~must|have_to|need|should|had_better|ought|need_to": 1.2,
    "modal=can|could|be_able_to": 0.5,
    "tense=modal_perfect|perfect_conditional modal=*1-4": 0.8,
    "finite=yes clause=condition|consequence": 1,
    "finite=yes clause=?wish|wish|reported|reported|condition|time": 1.2,
}
_QUANTIFIERS = (
    "some|any some|any|no much|many much|many|a_lot few|a_few|little|a_little a_few|a_little both|either|neither "
    "each|every all|every|whole no|none|any ~all|most|some|none|both|half|each|any ~much|many|a_lot|few|little|plenty"
)
_CONFUSION_SETS = (
    "word=to|too|two word=then|than word=who|which word=who|whose|whom|where word=was|were word=am|is|are "
    "word=do|does word=don't|doesn't word=have|has word=was|were|wasn't|weren't word=will|won't|shall word=if|when "
    "word=and|but|or|so|because word=there|it word=good|well word=been|gone word=during|while|for word=by|until "
    "written=its|it's written=your|you're written=there|their|they're written=whose|who's "
    "lemma=make|do lemma=say|tell lemma=make|let lemma=~make|do|have|take|get|go|give "
    "phrase=already|yet|just phrase=still|yet|already phrase=ever|never phrase=if|unless phrase=if|in_case"
)
_RELATIONS = ("cause", "result", "aim", "contrast", "time", "order", "addition", "condition")
_CONNECTORS = "|".join(f"connectors_of_{relation}" for relation in _RELATIONS)
_PRONOUNS = "subject_pronouns|object_pronouns|possessive_adjectives|possessive_pronouns|reflexive_pronouns"
_GOVERNED_PREPOSITIONS = "prepositions_after_verbs|prepositions_after_adjectives|prepositions_after_nouns"
_ELLIPTICAL_CLAUSES = "question_tags|short_answers|so_and_neither|short_questions|auxiliaries_that_stand_alone"

_VERB_TOPICS = {
    **{
        f"{style} {group}": share * weight
        for style, share in _STYLE_SHARES.items()
        for group, weight in _VERB_GROUP_WEIGHTS.items()
    },
    **{
        f"style={style} clause=condition tense={condition} + style={style} clause=consequence tense={result}": weight
        for condition, result in _CONDITIONALS.items()
        for style, weight in (("core", 0.6), ("subject", 0.25))
    },
    "style=core clause=time tense=present_simple + style=core clause=timed tense=future_simple": 0.3,
    "style=core !shows=be tense=?present_simple|past_simple": 1.5,
    "style=core !shows=be tense=~present_simple|present_continuous|past_simple|past_continuous|present_perfect": 1.2,
    "style=core !shows=be finite=yes": 0.6,
    "style=core verb=be tense=?present_simple|present_simple|past_simple": 0.8,
    "style=core finite=yes verb=?be|have|do|get|go": 0.5,
    "style=core tense=imperative": 0.5,
    "style=core tense=subjunctive": 0.1,
    f"style=core content=yes tense=?{_COMMON_TENSES} sentence=?positive|negative|question": 1.5,
    "style=core content=yes tense=?present_simple|past_simple sentence=positive|negative": 0.6,
    "style=core content=yes tense=past_simple ending=?ed|irregular": 0.5,
    "style=core content=yes tense=present_simple ending=s": 0.3,
    "style=core meaning=state tense=present_simple|present_continuous": 0.3,
    "style=core tense=have_got + style=core verb=have tense=present_simple|past_simple": 0.2,
    "style=core tense=used_to + topic=be_used_to cut=whole": 0.15,
    f"style=?question|any_subject|apart|clause sentence=question tense=?{_COMMON_TENSES}": 1.1,
    "style=?question|any_subject|clause sentence=question": 0.6,
    f"style=?predicate|clause content=yes tense=?{_COMMON_TENSES}|{_RARE_TENSES}|modal_verb": 1.4,
    "style=?predicate|clause voice=passive finite=yes": 0.2,
    "style=?predicate|clause finite=yes clause=?wish|reported|condition|consequence|relative": 0.4,
    "style=adverb shows=adverb": 0.4,
    "style=adverb !shows=adverb content=yes tense=present_simple": 0.3,
    f"style=particle !shows=particle content=yes tense=?{_COMMON_TENSES}": 0.4,
    "part=first topic=auxiliary_verbs": 0.5,
    "part=first helper=?do|do|have|be": 0.6,
    "part=first part_of=*1-2": 0.4,
    "part=first|copula sentence=?question|negative": 0.4,
    "part=first modal=~can|could|must|may|might|should|will|would|shall|need": 1.5,
    "part=first modal=?can|must|should|will|would": 0.3,
    "part=first modal=must|need|should + part=auxiliaries modal=have_to": 0.5,
    "part=first modal=can|could + part=auxiliaries modal=be_able_to": 0.3,
    "part=auxiliaries modal=?have_to|used_to|going_to_future|had_better": 0.3,
    "part=auxiliaries part_of=modal_perfect": 0.15,
    "part=main part_of=?present_perfect|present_perfect|present_continuous|past_perfect|modal_verb": 0.6,
    "part=main voice=passive": 0.2,
    "part=rest part_of=modal_verb|modal_perfect": 0.3,
    "topic=?past_participles|participle_clauses|inversion|passive_with_get|replies_with_so_and_not": 0.7,
    "topic=causatives cut=?whole|from_have|participle": 0.4,
    "topic=?suggestions|be_used_to cut=whole": 0.2,
    "style=core follows=verb shape=to|ing": 2,
    "style=core follows=verb|object shape=to|ing|bare": 1,
    "style=core follows=verb|object|preposition|adjective shape=to|ing": 1.2,
    "style=core follows=verb|object shape=?to|ing": 0.9,
    "style=core follows=verb|object governor=*2-4": 0.3,
    "style=core follows=?preposition|preposition|purpose|adjective|object|nothing": 0.9,
    "style=core shape=?to|ing": 0.5,
    "style=with_lead led_by=?preposition|preposition|object|question_word|verb|adjective": 0.9,
    "style=with_governor led_by=?verb|object|preposition": 0.3,
    "style=with_object follows=?verb|object|preposition|purpose": 0.3,
}
_CLAUSE_TOPICS = {
    "topic=question_tags cut=whole": 1,
    "topic=short_answers cut=?whole|verb|with_opener": 0.5,
    "topic=so_and_neither cut=?with_opener|with_opener|opener_and_verb|opener": 0.3,
    f"topic={_ELLIPTICAL_CLAUSES} cut=?verb|whole": 0.6,
    "topic=there_is cut=?whole|whole|verb": 0.6,
    "topic=there_is cut=whole + opening=it_is": 0.2,
    "topic=indirect_questions cut=?subject_and_verb|with_opener|opener": 0.4,
    "topic=question_words asked=directly cut=?word|whole": 1,
    "topic=relative_pronouns": 1.2,
    "topic=relative_pronouns word=~who|which|that|whose|where|whom|what": 0.5,
    "topic=?relative_clauses|preposition_and_relative_pronoun|questions_with_how|contractions": 0.5,
    f"topic=?{_CONNECTORS}": 0.8,
    f"topic=~{_CONNECTORS}": 0.8,
    "phrase=~although|in_spite_of|despite|because|because_of|even_though|however": 0.4,
}
_WORD_TOPICS = {
    "topic=articles": 1.5,
    "topic=articles word=a|an": 0.6,
    "topic=articles word=the": 0.2,
    "topic=articles word=a|an + quantifier=some cut=word": 0.2,
    "role=?object|governed|subject determiner=~the|zero|a": 0.7,
    "role=object|governed determiner=the|zero|a noun=*3-6": 0.3,
    "topic=quantifiers cut=?word|word|with_of|with_noun": 0.6,
    **{f"cut=word quantifier={words}": 0.2 for words in _QUANTIFIERS.split()},
    "cut=?with_of|with_noun quantifier=*2-4": 0.3,
    "graded=?how_much|too_much + graded=how_many|too_many": 0.1,
    f"topic=?{_PRONOUNS}": 1.6,
    f"topic=~{_PRONOUNS}|reciprocal_pronouns": 0.8,
    "topic=?indefinite_pronouns|indefinite_pronouns|demonstratives|plurals|plurals": 1.2,
    "topic=?one_and_ones|own|compound_nouns|days_and_months|order_of_adjectives|time_expressions|set_phrases": 0.6,
    "topic=other_and_another cut=word": 0.1,
    "topic=possessive_'s cut=?owner|owner|whole|marker": 0.4,
    "topic=comparatives cut=quality": 1,
    "topic=comparatives !shows=than cut=whole": 0.6,
    "topic=comparatives !shows=degree cut=?graded|graded_whole": 0.2,
    "topic=superlatives cut=?quality|whole|whole|noun": 0.6,
    "cut=?quality|whole topic=comparatives|superlatives": 0.7,
    "topic=comparisons_with_as cut=?whole|whole|marker": 0.3,
    "topic=?so_and_such|too_and_enough cut=?word|quality": 0.7,
    "topic=so_and_such cut=marker": 0.15,
    "topic=?like_and_as|double_comparatives|adjectives_in_-ed_and_-ing|adjectives_in_-ed_and_-ing": 0.6,
    "topic=?adjectives|adverbs_of_manner": 0.7,
    "topic=adjectives|adverbs_of_manner": 0.5,
    "topic=?adverbs_of_frequency|adverbs_of_time|adverbs_of_degree": 0.6,
    **dict.fromkeys(_CONFUSION_SETS.split(), 0.1),
}
_PREPOSITION_TOPICS = {
    "cut=word topic=?prepositions_of_time|prepositions_of_place preposition=at|on|in": 1.4,
    "topic=prepositions_of_time word=~for|since|ago|during|until|by|in": 0.4,
    "topic=prepositions_of_time word=for|since": 0.4,
    "cut=word topic=prepositions_of_place|prepositions_of_movement preposition=~to|at|in|into|on": 0.5,
    "cut=word topic=?prepositions_of_time|prepositions_of_place|prepositions_of_movement": 0.7,
    "cut=word topic=prepositions_of_place + phrase=next_to|in_front_of": 0.3,
    f"cut=word topic=?{_GOVERNED_PREPOSITIONS}|prepositions_after_verbs": 1.4,
    f"cut=word topic={_GOVERNED_PREPOSITIONS}": 0.5,
    "cut=word preposition=*2-6": 0.6,
    "pos=ADP": 0.5,
    f"cut=with_governor topic=?{_GOVERNED_PREPOSITIONS}": 0.7,
    "cut=with_noun topic=?prepositions_of_time|prepositions_of_place|prepositions_of_movement": 0.6,
    "topic=phrasal_verbs cut=?particle|particle|particles": 1,
    "topic=phrasal_verbs cut=?whole|whole|with_object|apart": 1.3,
    "topic=phrasal_verbs cut=?particle|whole particle=*1-3": 0.6,
    "topic=phrasal_verbs cut=?verb|verb|object_and_particle": 0.3,
}
_WEIGHTS = _VERB_TOPICS | _CLAUSE_TOPICS | _WORD_TOPICS | _PREPOSITION_TOPICS
TOPICS = {pattern: 100 * weight / sum(_WEIGHTS.values()) for pattern, weight in _WEIGHTS.items()}
