"""The cost of encoding an exemplar is linear in its length."""

from commands import exercise

from gaptools.models import windows
from gaptools.models.matcher import MAX_EXEMPLAR_GAPS, featurize_sentences, get_gap_span_indices
from gaptools.models.word_features import FeatureVocabulary
from gaptools.training.learners.collation import MatcherBatch

SENTENCE_COUNT = 500
EXEMPLAR = exercise("Il [[dormait]] bien.\n" * SENTENCE_COUNT, lang="fr")


def featurize_record(record):
    record_windows = windows.get_windows(record)
    words, starts = featurize_sentences(FeatureVocabulary(()), [window.sentence for window in record_windows])
    return words, get_gap_span_indices(record, record_windows, words, starts)


def test_each_gap_is_aligned_with_only_its_own_sentence(monkeypatch):
    calls, find_overlapping_words = [], windows.find_overlapping_words
    monkeypatch.setattr(
        windows, "find_overlapping_words", lambda *args: calls.append(1) or find_overlapping_words(*args)
    )
    _, gaps = featurize_record(EXEMPLAR)
    assert len(gaps) == len(calls) == SENTENCE_COUNT


def test_training_batch_limits_exemplar_gaps():
    short_text = featurize_record(exercise("Elle [[lisait]]."))
    batch = MatcherBatch.from_texts([short_text, short_text, featurize_record(EXEMPLAR), short_text])
    assert batch.gap_mask.sum(1).tolist() == [1, MAX_EXEMPLAR_GAPS]
    assert batch.exemplars.gapped[1].sum() == SENTENCE_COUNT
