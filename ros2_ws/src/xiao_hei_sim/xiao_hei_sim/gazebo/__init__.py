"""The same homes and robots in Gazebo. See docs/reference/gazebo.md."""
