<?xml version="1.0"?>
<package format="3">
  <name>xiao_hei_eval</name>
  <version>0.1.0</version>
  <description>Tasks, harnesses, graders and benchmarks.</description>
  <maintainer email="xiao-hei@example.invalid">The Xiao Hei project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>xiao_hei_core</exec_depend>
  <exec_depend>household_mcp_bridge</exec_depend>
  <exec_depend>perception_sidecar</exec_depend>
  <exec_depend>xiao_hei_app</exec_depend>
  <exec_depend>xiao_hei_sim</exec_depend>

  <!-- `make setup` installs the libraries. Those with no rosdep key, a pip key only or too old a release are not named
       below: distributed, pydantic and robouse. -->
  <exec_depend>python3-filelock</exec_depend>
  <exec_depend>python3-jinja2</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-psutil</exec_depend>
  <exec_depend>python3-rich</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-shapely</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
