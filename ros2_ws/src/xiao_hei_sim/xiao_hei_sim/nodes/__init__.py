"""The simulator as a ROS 2 node. Only `options` can be imported without ROS."""
