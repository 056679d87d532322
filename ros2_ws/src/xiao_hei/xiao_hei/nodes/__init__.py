"""The nodes with which commands look at a running stack, or at a robot."""
