"""The nodes and their adapters: the only modules of this package that import ROS."""
