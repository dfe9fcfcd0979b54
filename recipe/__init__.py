"""Builds the shipped model from public corpora."""
