"""The type of the word lists that the readers use to recognize the parts of a worksheet."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class WorksheetTerms:
    """One language's terms. Each field is a regular expression alternation without capturing groups, or empty.

    Matching ignores case unless the field says otherwise. The readers pool the terms of all supported languages,
    since an instruction may be written in the learner's language and not in that of the text.
    """

    exercise_headings: str
    """Nouns that precede an exercise's number."""
    instruction_labels: str
    """Labels that precede a colon and an instruction."""
    task_verbs: str
    """Imperatives that are typical of worksheets, such as "conjugate"."""
    task_prepositions: str
    """Words that follow a task verb in an instruction, as in "complete with"."""
    command_verbs: str
    """Imperatives that are also common in stories, such as "write"."""
    imperative_forms: str = ""
    """A pattern for any imperative, where the language marks it by a suffix."""
    grammar_terms: str
    """Prefixes of the names of tenses and parts of speech."""
    exercise_terms: str
    """Prefixes of words and phrases that rarely occur outside an instruction, such as "brackets"."""
    classroom_terms: str
    """Prefixes of words that occur both in instructions and in stories, such as "question"."""
    personal_words: str
    """Pronouns and possessives that indicate speech between characters."""
    reporting_verbs: str
    """Verbs that attribute speech to a character."""
    example_labels: str
    """Labels of a worked example."""
    form_fields: str
    """Labels of the fields for a name, a date or a signature."""
    dropdown_prompts: str
    """First words of the entry that a drop-down list shows before a selection."""
    key_headings: str
    """Headings that always introduce an answer key."""
    ambiguous_key_headings: str
    """Headings that introduce an answer key only if answers follow."""
    solution_headings: str
    """Key headings that also title the remedies in an article about a problem."""
    score_labels: str
    """Labels that precede a colon and a number of points in a key."""
    remark_openers: str
    """Words that open a remark after an answer in a key."""
    open_answers: str
    """Phrases by which a key says that a blank has no fixed answer."""
    reply_words: str
    """The words for "yes" and "no", after which a comma belongs to the answer."""
    optional_endings: str
    """Endings that a key attaches in parentheses, as in "allé(e)"."""
    slashed_endings: str = ""
    """Optional endings with their separator, as in "venu/e". They must not match a separate word."""
    replaced_endings: str = ""
    """Endings that the parenthesis after them replaces, as in "cansado(a)"."""
    irregular_endings: str = ""
    """Endings after a slash that change the stem, as in "heureux/se"."""
    variant_endings: str = ""
    """The last common letter of two forms of one answer, and their sorted endings: "ned/t" for "learned/learnt"."""
    elidable_words: str = ""
    """Words whose last letter becomes an apostrophe before a vowel."""
    reflexive_subjects: str = ""
    """Subject pronouns that are identical to their reflexive pronoun."""
    reflexive_markers: str = ""
    """The pronoun before a reflexive infinitive, including the trailing separator."""
    teaser_labels: str
    """Phrases that introduce a link to another page."""
    link_labels: str
    """Words that introduce a cross-reference, such as "see"."""
    caption_class_names: str
    """Substrings of the HTML class names that sites give to image captions."""
    page_labels: str
    """Words that precede a page number."""
    page_count_separators: str
    """Words between a page number and the page count."""
    infinitive_prefixes: str
    """Negations and pronouns that may precede an infinitive in a cue, including the trailing separator."""
    infinitives: str
    """Patterns for an infinitive."""
    aside_openers: str
    """Prepositions and conjunctions that open a parenthetical remark. Case-sensitive."""
    disjunctions: str
    """The words for "or"."""
    non_final_words: str
    """Titles and function words that never end a sentence. Case-sensitive."""
    open_phrases: str = ""
    """Starts of noun phrases, for a language that capitalizes the noun on the next line. Case-sensitive."""
    compound_prefixes: str = ""
    """Words that keep the hyphen after them at a line break."""
    compound_suffixes: str = ""
    """Words that keep the hyphen before them at a line break."""
    suspended_hyphen_conjunctions: str = ""
    """Conjunctions that follow a suspended hyphen, as in "Haupt- und Nebensatz"."""
