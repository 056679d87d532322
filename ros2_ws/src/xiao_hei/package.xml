<?xml version="1.0"?>
<package format="3">
  <name>xiao_hei</name>
  <version>0.1.0</version>
  <description>Talk to a home robot: the command line and the launch files.</description>
  <maintainer email="xiao-hei@example.invalid">The Xiao Hei project</maintainer>
  <license>Apache-2.0</license>

  <build_depend>python3-dev</build_depend>
  <build_depend>python3-setuptools</build_depend>
  <build_depend>python3-venv</build_depend>

  <exec_depend>xiao_hei_core</exec_depend>
  <exec_depend>household_mcp_bridge</exec_depend>
  <exec_depend>perception_sidecar</exec_depend>
  <exec_depend>xiao_hei_console</exec_depend>
  <exec_depend>xiao_hei_app</exec_depend>
  <exec_depend>xiao_hei_sim</exec_depend>
  <exec_depend>xiao_hei_eval</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>

  <!-- `make setup` installs the libraries. Those with no rosdep key, a pip key only or too old a release are not named
       below: pydantic and pydantic_core. -->
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-psutil</exec_depend>
  <exec_depend>python3-rich</exec_depend>
  <exec_depend>python3-typer</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
