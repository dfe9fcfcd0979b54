"""Bundled gaps (Meyer et al. 2016): candidate sentences, filler models and greedy selection."""
