"""Gaps by example (Bitew et al. 2023): prediction, annotation and gap filtering. Nothing here imports torch."""
