"""`cmd:` agents: any program, attached over the DevTools protocol."""
