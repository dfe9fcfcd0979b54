"""The language models that can score bundles."""
