"""Rules that label the spans of parsed sentences, with one package for each language. Only training uses them."""
