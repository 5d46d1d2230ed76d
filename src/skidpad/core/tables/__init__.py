"""A user's table, as people and spreadsheets save it."""
