"""Checking the evaluators: against labels, and against outcomes that are known to be wrong."""
