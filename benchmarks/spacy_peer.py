#!/usr/bin/env python3
"""A rule-based baseline: gap every span whose spaCy analysis matches a gap of the exemplar.

usage: spacy_peer.py MODEL [EXEMPLAR.jsonl] < records.jsonl > predicted.jsonl

MODEL is a spaCy package or directory (conda-forge: spacy-model-fr_core_news_md). A record's
own "exemplar" is used when no exemplar file is given. PEER_JOBS sets the number of processes.
"""

import collections
import functools
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy

VERB_POS = ("VERB", "AUX")
nlp = spacy.load(sys.argv[1], exclude=["ner"])


def get_token_features(token: Any) -> tuple[Any, ...]:
    features = ("Mood", "Tense", "VerbForm") if token.pos_ in VERB_POS else ("PronType", "Poss", "Definite")
    word_class = "VERB" if token.pos_ in VERB_POS else token.pos_
    closed_class_lemma = token.lemma_.lower() if token.pos_ in ("ADP", "PRON", "CCONJ", "SCONJ") else None
    return word_class, closed_class_lemma, tuple(tuple(token.morph.get(name)) for name in features)


def get_span_signature(span: Any) -> tuple[Any, ...]:
    if len(span) == 1:
        token = span[0]
        following = token.doc[token.i + 1 : token.i + 4]
        is_auxiliary = token.pos_ == "AUX" and any("Part" in t.morph.get("VerbForm") for t in following)
        return get_token_features(token), is_auxiliary
    inner = [t for t in span[1:-1] if t.pos_ not in ("ADV", "PRON")]
    lemma = span[0].lemma_ if span[0].pos_ == "VERB" and span[-1].pos_ in VERB_POS else None
    return lemma, *map(get_token_features, [span[0], *inner, span[-1]])


@functools.lru_cache(maxsize=64)
def analyze_exemplar(exemplar_json: str) -> tuple[set[Any], set[Any]]:
    exemplar = json.loads(exemplar_json)
    doc = nlp(exemplar["text"])
    aligned_spans = (doc.char_span(g["start"], g["end"], alignment_mode="expand") for g in exemplar["gaps"])
    spans = [span for span in aligned_spans if span]
    signature_counts = collections.Counter(map(get_span_signature, spans))
    if spans and max(signature_counts.values()) >= 3 and spans[0][0].pos_ in VERB_POS:
        # A signature that occurs only once is treated as a tagging error.
        signature_counts = collections.Counter(key for key, count in signature_counts.items() if count > 1)
    return set(signature_counts), {get_token_features(span[0]) for span in spans}


def find_gaps(doc: Any, signatures: set[Any], first_token_features: set[Any]) -> Iterator[dict[str, Any]]:
    start = 0
    while start < len(doc):
        ends = (
            range(min(len(doc), start + 5), start, -1) if get_token_features(doc[start]) in first_token_features else ()
        )
        span = next((doc[start:end] for end in ends if get_span_signature(doc[start:end]) in signatures), None)
        if span:
            yield {"start": span.start_char, "end": span.end_char, "answer": span.text}
        start += len(span) if span else 1


def main() -> None:
    fixed_exemplar = json.loads(Path(sys.argv[2]).read_bytes().splitlines()[0]) if len(sys.argv) > 2 else None
    records = ((record["text"], record) for record in map(json.loads, sys.stdin))
    for doc, record in nlp.pipe(records, as_tuples=True, batch_size=128, n_process=int(os.environ.get("PEER_JOBS", 1))):
        if "gaps" in record:
            record.setdefault("gold", record["gaps"])
        record["model"] = "spacy-peer"
        record["gaps"] = list(find_gaps(doc, *analyze_exemplar(json.dumps(fixed_exemplar or record["exemplar"]))))
        print(json.dumps(record, ensure_ascii=False))


if __name__ == "__main__":
    main()
