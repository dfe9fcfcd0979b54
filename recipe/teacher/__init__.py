"""Stage 1: train a tagger and parser on the treebanks, and pseudo-label the corpora with it."""
