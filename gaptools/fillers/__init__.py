"""The shipped filler model: which words could fill a gap, and how probable each is."""
