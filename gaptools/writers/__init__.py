"""Writes records as worksheets and quiz files."""
