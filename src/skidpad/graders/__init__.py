"""Verdicts from stored episodes."""
