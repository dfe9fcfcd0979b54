"""Adds hints and alternatives to gaps."""
