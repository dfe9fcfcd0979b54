"""Readers for the input data, and the schema of labeled sentences."""
