"""The occupancy grid, and getting from here to there on it."""
