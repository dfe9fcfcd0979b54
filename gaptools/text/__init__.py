"""Tokens, sentences, the [[ ]] markup and the comparison of answers."""
