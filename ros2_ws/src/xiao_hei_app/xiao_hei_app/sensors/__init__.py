"""From ROS messages to frames, scans and terrain. Nothing imports ROS: any object with the right fields will do."""
