"""ROS 2: the app node, robot profiles, message conversions and bags."""
