"""How the agent did from the moment that it met a fault. The rubric is in docs/recovery.md."""
