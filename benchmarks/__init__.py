"""Scripts that produce the accuracy and speed figures in the documentation."""
