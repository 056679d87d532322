<?xml version="1.0"?>
<package format="3">
  <name>xiao_hei_app</name>
  <version>0.1.0</version>
  <description>The app node, the robot profiles, and reading, playing and recording bags.</description>
  <maintainer email="xiao-hei@example.invalid">The Xiao Hei project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>xiao_hei_core</exec_depend>
  <exec_depend>perception_sidecar</exec_depend>
  <exec_depend>xiao_hei_console</exec_depend>
  <exec_depend>action_msgs</exec_depend>
  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>lifecycle_msgs</exec_depend>
  <exec_depend>nav2_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>unique_identifier_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <!-- `make setup` installs the libraries. Those with no rosdep key, a pip key only or too old a release are not named
       below: av, lzfse, mcap, OpenEXR, pydantic, rosbags and zstandard. -->
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
