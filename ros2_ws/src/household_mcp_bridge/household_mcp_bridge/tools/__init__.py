"""The tools: their arguments, what they do, and the table that describes them to agents."""
