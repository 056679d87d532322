"""What runs skills: the tick, questions, and plans with their checks and recovery."""
