"""Data sets and models that are too large, or not ours, to ship: where they are, and fetching them."""
