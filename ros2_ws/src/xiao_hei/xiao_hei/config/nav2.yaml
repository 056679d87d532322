# Nav2 (Jazzy) for a round base that looks at things from close by. `nav2:=true` fits a copy to the robot's radius,
# speed, frames, laser and namespace, and keeps it in the run folder. What is not given here has Nav2's default.
bt_navigator:
  ros__parameters:
    global_frame: map
    robot_base_frame: base_link
    odom_topic: odom
    bt_loop_duration: 50  # ms; feedback comes once a loop, and at the default's 100 Hz it would load a Python client
    default_server_timeout: 200  # ms; the detector may be keeping the cores busy
    error_code_names: [compute_path_error_code, follow_path_error_code]

planner_server:
  ros__parameters:
    expected_planner_frequency: 1.0
    planner_plugins: [GridBased]
    GridBased:
      plugin: nav2_navfn_planner::NavfnPlanner
      tolerance: 0.25  # a goal that is moved further than this would no longer show what it was chosen for

controller_server:
  ros__parameters:
    enable_stamped_cmd_vel: false
    controller_frequency: 10.0
    failure_tolerance: 1.0
    progress_checker_plugins: [progress]
    goal_checker_plugins: [arrival]
    controller_plugins: [FollowPath]
    progress:
      plugin: nav2_controller::PoseProgressChecker  # many goals are turns on the spot
      required_movement_radius: 0.15
      required_movement_angle: 0.5
      movement_time_allowance: 8.0
    arrival:
      plugin: nav2_controller::SimpleGoalChecker
      xy_goal_tolerance: 0.12
      yaw_goal_tolerance: 0.1
    FollowPath:
      # It keeps to the path, and leaves the processor to the detector.
      plugin: nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController
      desired_linear_vel: 0.4
      lookahead_dist: 0.4
      rotate_to_heading_angular_vel: 0.8  # faster turns blur the pictures
      rotate_to_heading_min_angle: 0.6
      regulated_linear_scaling_min_speed: 0.1
      inflation_cost_scaling_factor: 4.0
      cost_scaling_dist: 0.3
      transform_tolerance: 0.3

local_costmap:
  local_costmap:
    ros__parameters:
      global_frame: odom
      robot_base_frame: base_link
      robot_radius: 0.2
      rolling_window: true
      width: 4
      height: 4
      resolution: 0.05
      use_maximum: true  # no layer erases another's obstacles
      plugins: [xiao_hei, laser, inflation]
      xiao_hei:  # what only depth shows, people, drops and keep-out zones; no recovery can clear them
        plugin: nav2_costmap_2d::StaticLayer
        map_topic: /xiao_hei/obstacles
      laser:
        plugin: nav2_costmap_2d::ObstacleLayer
        observation_sources: scan
        scan: {topic: /scan, data_type: LaserScan, clearing: true, max_obstacle_height: 2.0}
      inflation:
        plugin: nav2_costmap_2d::InflationLayer
        inflation_radius: 0.55
        cost_scaling_factor: 4.0

global_costmap:
  global_costmap:
    ros__parameters:
      global_frame: map
      robot_base_frame: base_link
      robot_radius: 0.2
      initial_transform_timeout: 86400.0  # AMCL gives no transform until someone gives it a pose
      update_frequency: 1.0
      # Only a costmap that follows the base can hold two maps of different sizes. It also has room for a goal
      # beyond a young SLAM map's edge.
      rolling_window: true
      width: 40
      height: 40
      resolution: 0.05
      use_maximum: true
      track_unknown_space: false  # unknown has the highest value, and would hide an obstacle
      plugins: [floor_plan, xiao_hei, laser, inflation]
      floor_plan:
        plugin: nav2_costmap_2d::StaticLayer
      xiao_hei:
        plugin: nav2_costmap_2d::StaticLayer
        map_topic: /xiao_hei/obstacles
      laser:
        plugin: nav2_costmap_2d::ObstacleLayer
        observation_sources: scan
        scan: {topic: /scan, data_type: LaserScan, clearing: true, max_obstacle_height: 2.0}
      inflation:
        plugin: nav2_costmap_2d::InflationLayer
        inflation_radius: 0.55
        cost_scaling_factor: 4.0

behavior_server:
  ros__parameters:
    enable_stamped_cmd_vel: false
    global_frame: map
    robot_base_frame: base_link
    max_rotational_vel: 0.8
    transform_tolerance: 0.3

velocity_smoother:
  ros__parameters:
    enable_stamped_cmd_vel: false
    velocity_timeout: 0.4  # the base stops this soon after a controller that has died

collision_monitor:
  ros__parameters:
    enable_stamped_cmd_vel: false
    base_frame_id: base_link
    transform_tolerance: 0.3
    source_timeout: 0.7  # a silent laser stops the base
    polygons: [near, ahead]
    near:
      type: polygon
      action_type: limit
      points: "[[0.9, 0.25], [0.9, -0.25], [0.0, -0.25], [0.0, 0.25]]"
      linear_limit: 0.2
      angular_limit: 1.0
    ahead:
      type: polygon
      action_type: approach
      footprint_topic: local_costmap/published_footprint
      time_before_collision: 1.0
    observation_sources: [scan]
    scan: {type: scan, topic: /scan}

# Nothing here docks, but the bring-up starts this server, which fails to configure without a plugin.
docking_server:
  ros__parameters:
    enable_stamped_cmd_vel: false
    base_frame: base_link
    dock_plugins: [unused]
    unused:
      plugin: opennav_docking::SimpleChargingDock

amcl:
  ros__parameters:
    global_frame_id: map
    base_frame_id: base_link
    scan_topic: /scan

slam_toolbox:
  ros__parameters:
    mode: mapping
    map_frame: map
    base_frame: base_link
    scan_topic: /scan
    map_update_interval: 2.0
    minimum_travel_distance: 0.2
    minimum_travel_heading: 0.3
