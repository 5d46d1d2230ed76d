"""The input guard: it finds instructions and secrets in what a model is about to read."""
