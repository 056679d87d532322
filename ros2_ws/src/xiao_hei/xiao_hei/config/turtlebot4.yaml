# A TurtleBot 4, Standard or Lite:
#   xiao-hei launch robot params_file:=turtlebot4 nav2:=true
# As it is delivered its OAK-D sends no depth: merge turtlebot4_oakd.yaml, beside this file, into the robot's.
# Undock it first. Copy this file to change it; any launch argument or setting may stand here.
/**:
  ros__parameters:
    profile: nav2
    # Compressed, since the robot is on Wi-Fi.
    color_topic: oakd/rgb/preview/image_raw/compressed
    depth_topic: oakd/stereo/image_raw/compressedDepth
    scan_topic: scan
    map_frame: map
    base_frame: base_link
    robot_radius_m: 0.18
    nav2_max_speed: 0.26
    nav2_stamped_cmd_vel: true  # under Jazzy its base takes TwistStamped
    # Polygons of [x, y] corners in the map frame, each in quotes, since ROS parameters cannot nest:
    # keep_out_zones:
    #   - "[[1.0, 2.0], [2.5, 2.0], [2.5, 3.0], [1.0, 3.0]]"
