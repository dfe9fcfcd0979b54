"""Stage 2: turn pseudo-labeled sentences into the arrays, episodes and batches that the student trains on."""
