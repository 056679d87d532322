"""Goals of many steps in the embedded simulator: running them, making them up, and grading them."""
