"""Calling models: endpoints, back-off, prices, and replies with a shape."""
