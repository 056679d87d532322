"""The robot's one memory: what it has seen, where it has looked, and what it holds."""
