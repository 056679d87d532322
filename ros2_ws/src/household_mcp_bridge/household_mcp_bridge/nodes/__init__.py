"""The bridge on ROS 2."""
