"""One `Learner` for each architecture."""
