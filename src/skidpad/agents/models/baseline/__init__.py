"""The `llm` agent: any language model, one JSON action a turn."""
