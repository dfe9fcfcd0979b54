"""English words and multiword expressions whose topic does not depend on context."""

from recipe.grammar.spans import PhraseMatcher

PHRASES = PhraseMatcher(
    {
        "connectors_of_cause": "because, because of, due to, owing to, thanks to, as a result of, on account of",
        "connectors_of_result": "therefore, as a result, consequently, thus, that 's why, that is why, hence",
        "connectors_of_aim": "so that, in order to, so as to, in order that, so as not to, in order not to",
        "connectors_of_contrast": "although, though, even though, despite, in spite of, however, whereas, but, "
        "nevertheless, on the other hand, instead of, even if, even so, on the contrary",
        "connectors_of_time": "while, as soon as, until, till, by the time, whenever",
        "connectors_of_order": "first of all, at first, then, after that, afterwards, finally, in the end, at last, "
        "eventually, meanwhile, firstly, secondly",
        "connectors_of_addition": "also, as well, as well as, in addition, moreover, furthermore, besides, "
        "for example, for instance, such as",
        "connectors_of_condition": "if, unless, as long as, so long as, provided that, providing that, in case, "
        "otherwise, even if, only if, whether",
        "connectors_of_manner": "as if, as though",
        "prepositions_of_place": "next to, in front of, on top of, close to, in the middle of, at the top of, "
        "at the bottom of, at the back of, at the end of",
        "prepositions_of_movement": "out of, away from",
        "adverbs_of_frequency": "always, usually, often, sometimes, never, rarely, seldom, hardly ever, normally, "
        "occasionally, frequently",
        "adverbs_of_time": "already, yet, still, just, ever, never, ago, any more, anymore, no longer, any longer, "
        "so far, recently, lately",
        "time_expressions": "yesterday, today, tomorrow, tonight, now, right now, at the moment, last night, "
        "last week, last year, last month, next week, next year, next month, every day, this morning, these days",
        "adverbs_of_degree": "very, quite, rather, fairly, really, extremely, absolutely, completely, a bit, slightly",
        "reciprocal_pronouns": "each other, one another",
        "indefinite_pronouns": "somebody, someone, something, somewhere, anybody, anyone, anything, anywhere, nobody, "
        "no one, no-one, nothing, nowhere, everybody, everyone, everything, everywhere",
        "set_phrases": "on time, in time, at the end, in the end, by mistake, by chance, by accident, on purpose, "
        "on holiday, on vacation, on business, on foot, on fire, on strike, on tv, on the phone, in love, in a hurry, "
        "in my opinion, by car, by bus, by train, by plane, at home, at work, at school, in bed, for sale, at least, "
        "in advance, in trouble, in danger, by heart, in fact, at once, for a walk, on the way, in common",
    }
)
