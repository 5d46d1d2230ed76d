"""Running, retrying and resuming episodes."""
