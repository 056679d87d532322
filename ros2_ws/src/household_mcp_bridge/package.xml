<?xml version="1.0"?>
<package format="3">
  <name>household_mcp_bridge</name>
  <version>0.1.0</version>
  <description>Household tools for any agent: the MCP server and its node.</description>
  <maintainer email="xiao-hei@example.invalid">The Xiao Hei project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>xiao_hei_core</exec_depend>
  <exec_depend>perception_sidecar</exec_depend>
  <exec_depend>xiao_hei_app</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>std_msgs</exec_depend>

  <!-- `make setup` installs the libraries. Those with no rosdep key, a pip key only or too old a release are not named
       below: mcp, pydantic and starlette. -->
  <exec_depend>python3-filelock</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-uvicorn</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
