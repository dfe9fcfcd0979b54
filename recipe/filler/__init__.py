"""Builds the shipped filler models."""
