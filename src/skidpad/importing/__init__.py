"""Results from other harnesses, as runs."""
