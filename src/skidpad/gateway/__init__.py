"""The proxy that all of an episode's traffic goes through."""
