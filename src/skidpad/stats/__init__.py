"""Estimators, as pure functions."""
