"""Reads files into records."""
