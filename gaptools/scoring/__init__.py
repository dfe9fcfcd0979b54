"""Metrics for predictions, bundles and corpora."""
