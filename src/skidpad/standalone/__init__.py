"""The gateway by itself, for an agent's own HTTP client or browser."""
