"""The same homes and robots in Gazebo. See docs/gazebo.md."""
