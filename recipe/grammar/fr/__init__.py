"""French rules and settings."""

from recipe.grammar.config import CorpusSettings, LanguageConfig
from recipe.grammar.fr.corrections import build_lexicon, correct_labels
from recipe.grammar.fr.topics import TOPICS
from recipe.grammar.fr.verbs import NON_SUBSTITUTABLE_VERBS, label_verbs
from recipe.grammar.fr.words import label_words
from recipe.grammar.lemmatization import LemmaRules
from recipe.grammar.tree import to_word_set

_RARE_CONSTRUCTION_PATTERNS = r"""
    \bvien(s|t|nent)\ (\w+\ )?d[e'] \bven(ons|ez)\ d[e']
    \b(vais|vas|va|allons|allez|vont)\b.{0,20}(er|ir|re)\b
    \b(aur|ser)(ais|ait|ions|iez|aient)\b \b(av|ét)(ais|ait|ions|iez|aient)\ (\w+\ )?\w+(ée?s?|is?|u|it)\b
    \b(aur|ser)(ai|as|a|ons|ez|ont)\ \w+é \w\wr(ai|as|ons|ez|ont)\b \wr(ais|ait|ions|iez|aient)\b
    \b(faut|faudra\w*|veux|veut|aimerais|pour|afin|bien|avant|sans|peur|moins)\ (pas\ )?qu[e']
    \bque\ (nous|vous)\ (\w+\ )?\w+i(ons|ez)\b \bque\ tu\ (\w+\ )?\w+es\b \b(soi[st]|ai[et]|fasse|puisse|aille)\b
    ^(?!Est)\w+-(moi|toi|le|la|les|lui|leur|nous|vous|y|en)\b[^?]*$ ^N[e'].*[.!]$ ^\w+(ez|ons)\b[^?]*$
    ^\w+[es]\ .*!$
    \w(èrent|irent|urent|âmes|îmes)\b \b(dont|\w+quel(le)?s?)\b \b(mien|tien|sien|nôtre|vôtre)(ne)?s?\b
    \b(cel(ui|le|les)|ceux)\b \b(plus|moins|aussi|autant)\ .{0,20}\bqu \ben\ \w+ant\b \b(en|au|aux|du)\ (?-i:[A-ZÉ])
    \b(nous\ nous|vous\ vous)\b \b(me|te|se|nous|vous|le|la|les)\ (le|la|les|lui|leur)\b ^si\b
"""

CONFIG = LanguageConfig(
    build_lexicon=build_lexicon,
    correct_labels=correct_labels,
    labelers=(label_verbs, label_words),
    topics=TOPICS,
    held_out_labels=("tense=futur_antérieur", "topic=adverbs_in_-ment", "topic=quantities"),
    non_substitutable_verbs=NON_SUBSTITUTABLE_VERBS,
    locative_prepositions=to_word_set("à au aux en"),
    lemma_rules=LemmaRules(
        plural="yeux>oeil cieux>ciel eaux>eau aux>al aux>ail s> x> >",
        feminine="vieille>vieux elle>eau olle>ou douce>doux ausse>aux ousse>oux aîche>ais èche>ec anche>anc "
        "ecque>ec que>c gue>g euse>eux euse>eur trice>teur ve>f ère>er ète>et lle>l nne>n tte>t sse>s ouse>oux e>",
    ),
    corpus=CorpusSettings(
        teacher_tree_count=9000,
        pseudo_labeled_tree_count=3000,
        pseudo_labeled_sentence_count=110_000,
        episode_weight=0.42,
        rare_construction_patterns=_RARE_CONSTRUCTION_PATTERNS,
    ),
)
