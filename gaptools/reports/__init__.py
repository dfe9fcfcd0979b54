"""Builds and renders the reports of gf-score."""
