"""Splits, partitions, pairs and validates records for training and evaluation. Nothing here imports torch."""
