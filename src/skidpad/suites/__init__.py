"""Loading suites and planning their episodes."""
