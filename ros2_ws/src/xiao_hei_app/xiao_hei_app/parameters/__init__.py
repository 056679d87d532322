"""ROS parameters as users write them. rcl would pass over one that is misspelt, misplaced or given twice."""
