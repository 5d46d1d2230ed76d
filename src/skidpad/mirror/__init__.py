"""A recorded site: how it is scrubbed and stored, and how it answers offline."""
