# A starting point for a robot with a RealSense camera and Nav2:
#   xiao-hei launch robot params_file:=params.yaml
# Any launch argument or setting may stand here. Topics that are left out are found by type.
/**:
  ros__parameters:
    profile: nav2
    color_topic: camera/camera/color/image_raw
    depth_topic: camera/camera/aligned_depth_to_color/image_raw
    scan_topic: scan
    map_frame: map
    base_frame: base_link
    navigate_action: navigate_to_pose
    robot_radius_m: 0.2
    stale_after_s: 2.0
