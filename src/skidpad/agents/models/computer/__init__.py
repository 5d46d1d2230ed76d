"""Models that were trained to use a screen, each in its own wire format."""
