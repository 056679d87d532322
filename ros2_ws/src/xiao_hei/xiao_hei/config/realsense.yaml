# Any round base with Nav2 and a RealSense camera:
#   ros2 launch realsense2_camera rs_launch.py align_depth.enable:=true
#   xiao-hei launch robot params_file:=realsense
# Copy this file to change it. Any launch argument or setting may stand here.
/**:
  ros__parameters:
    profile: nav2
    color_topic: camera/camera/color/image_raw
    depth_topic: camera/camera/aligned_depth_to_color/image_raw
    # A laser is found by type if there is one. Your URDF must join camera_link to the base.
    map_frame: map
    base_frame: base_link
    robot_radius_m: 0.25
    # Polygons of [x, y] corners in the map frame, each in quotes, since ROS parameters cannot nest:
    # keep_out_zones:
    #   - "[[1.0, 2.0], [2.5, 2.0], [2.5, 3.0], [1.0, 3.0]]"
