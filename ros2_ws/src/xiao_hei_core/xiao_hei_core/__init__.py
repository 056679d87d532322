"""The brain: no ROS, no torch, no simulator."""
