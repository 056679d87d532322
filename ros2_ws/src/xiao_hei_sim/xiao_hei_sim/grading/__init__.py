"""Whether a route was followed, a question answered or a chore done, by the simulator's truth."""
