"""Trials: an agent acts on a task through the household tools, and the world is graded. See docs/reference/tasks.md."""
