"""The built-in agents, and adapters for other people's."""
