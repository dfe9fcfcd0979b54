"""Stage 3: train the student, which is the shipped model, and export it."""
