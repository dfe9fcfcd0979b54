"""Universal Dependencies treebanks, converted to the tokenization of gaptools and the tags of `schema`."""

import gzip
import random
from collections import Counter
from pathlib import Path

import conllu

from gaptools.errors import GapToolsError
from gaptools.text.tokenizer import find_token_spans, is_word, normalize_typography
from recipe.corpora.schema import TAGS, UNKNOWN, LabeledSentence, Word

_FORM_BY_INDICATIVE_TENSE = {"Pres": "present", "Imp": "imperfect", "Past": "past", "Fut": "future"}
_RELATION_ALIASES = {"aux:caus": "aux", "expl:comp": "expl:pv", "expl:pass": "expl:pv", "advcl:cleft": "acl:relcl"}
_FEATURES = {"person": "Person", "number": "Number", "gender": "Gender", "case": "Case", "degree": "Degree"}


def read_shuffled_treebanks(directory: Path, lang: str) -> list[LabeledSentence]:
    """Return the sentences of all the treebanks of `lang` in `directory`, in a fixed random order."""
    sentences: list[LabeledSentence] = []
    for path in sorted(directory.glob(f"{lang}_*.conllu.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            sentences += map(_convert_tree, conllu.parse_incr(file))
    if not sentences:
        raise GapToolsError(f"no treebank sentences in {directory / f'{lang}_*.conllu.gz'}")
    _mark_missing_features([word for sentence in sentences for word in sentence.words])
    random.Random(0).shuffle(sentences)
    return sentences


def _align_characters(tree: conllu.TokenList) -> tuple[str, list[list[conllu.Token]]]:
    """Return the text of `tree` and, for each character, the syntactic words of its surface token."""
    by_id = {token["id"]: token for token in tree}
    text, last_covered_id = "", 0
    tokens_by_character: list[list[conllu.Token]] = []
    for token in tree:
        first, separator, last = token["id"] if isinstance(token["id"], tuple) else (token["id"], "-", token["id"])
        if separator == "-" and first > last_covered_id:
            space = "" if (token["misc"] or {}).get("SpaceAfter") == "No" else " "
            text += token["form"] + space
            tokens_by_character += [[by_id[token_id] for token_id in range(first, last + 1)]] * len(
                token["form"] + space
            )
            last_covered_id = last
    return text.rstrip(), tokens_by_character


def _convert_tree(tree: conllu.TokenList) -> LabeledSentence:
    text, tokens_by_character = _align_characters(tree)
    sentence = LabeledSentence.from_text(text)
    index_by_id: dict[int, int] = {}
    head_tokens = []
    for word, (start, end) in zip(sentence.words, find_token_spans(text), strict=True):
        parts = {token["id"]: token for tokens in tokens_by_character[start:end] for token in tokens}
        head_token = next(token for token in parts.values() if token["head"] not in parts)
        head_tokens.append(head_token)
        if is_word(word.text) or head_token["upos"] in ("PUNCT", "SYM"):
            _label_word(word, head_token, [token for token in parts.values() if token is not head_token])
            index_by_id = dict.fromkeys(parts, word.index) | index_by_id
        else:  # the hyphen of the token "-il"
            word.pos, word.relation, word.lemma = "PUNCT", "punct", word.lower
    for word, head_token in zip(sentence.words, head_tokens, strict=True):
        word.head = index_by_id.get(head_token["head"], -1) if head_token["head"] else word.index
    return sentence


def _label_word(word: Word, token: conllu.Token, fused: list[conllu.Token]) -> None:
    features = token["feats"] or {}
    word.pos = token["upos"]
    word.lemma = normalize_typography(token["lemma"]).lower()
    if word.pos in ("VERB", "AUX"):
        word.form = _get_verb_form(features)
    for other in fused:
        if word.pos == "ADP" and other["upos"] == "DET":
            word.fused, features = "article", other["feats"] or {}
        elif word.form and other["upos"] in ("PART", "PRON"):
            word.fused = "negation" if other["upos"] == "PART" else "pronoun"
    if word.lemma == "_" or (fused and not word.fused):
        word.lemma = UNKNOWN
    for name, feature in _FEATURES.items():
        value = features.get(feature, "")
        setattr(word, name, value if value in TAGS[name] else UNKNOWN if "," in value else "")
    word.kind = _get_pronoun_kind(features)
    relation = _RELATION_ALIASES.get(token["deprel"], token["deprel"])
    word.relation = next(name for name in (relation, relation.split(":")[0], "dep") if name in TAGS["relation"])


def _get_verb_form(features: dict[str, str]) -> str:
    verb_form, mood, tense = features.get("VerbForm"), features.get("Mood"), features.get("Tense", "")
    if mood == "Ind":
        return _FORM_BY_INDICATIVE_TENSE.get(tense, UNKNOWN)
    if mood == "Sub":
        return "subjunctive" if tense == "Pres" else "past-subjunctive"
    if mood:
        return "imperative" if mood == "Imp" else "conditional"
    if verb_form == "Ger" or (verb_form == "Part" and tense == "Pres"):
        return "gerund"
    if verb_form == "Part" or tense == "Past":
        return "participle"
    return {"Inf": "infinitive", "Fin": "modal"}.get(verb_form or "", UNKNOWN)


def _get_pronoun_kind(features: dict[str, str]) -> str:
    kind = features.get("PronType", "")
    if features.get("Poss"):
        return "possessive"
    if features.get("Reflex"):
        return "reflexive"
    if kind == "Art":
        return "definite" if features.get("Definite") == "Def" else "indefinite"
    return kind if kind in TAGS["kind"] else UNKNOWN


def _mark_missing_features(words: list[Word]) -> None:
    """Set an empty feature to `UNKNOWN` if most `words` of the same class have it: some treebanks omit features."""
    totals = Counter((word.pos, word.form) for word in words)
    for name in ("person", "number", "gender", "case", "kind"):
        present_counts = Counter((word.pos, word.form) for word in words if getattr(word, name))
        for word in words:
            if not getattr(word, name) and present_counts[word.pos, word.form] > totals[word.pos, word.form] / 2:
                setattr(word, name, UNKNOWN)
