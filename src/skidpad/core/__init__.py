"""Frozen types, the three protocols and pure functions over them."""
