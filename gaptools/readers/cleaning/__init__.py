"""Turns the lines of a text or a worksheet into records."""
