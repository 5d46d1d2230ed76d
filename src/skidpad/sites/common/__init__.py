"""What the built-in sites share."""
