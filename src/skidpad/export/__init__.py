"""Reports and gates, in the formats that other tools read."""
