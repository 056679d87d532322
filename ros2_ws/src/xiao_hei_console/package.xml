<?xml version="1.0"?>
<package format="3">
  <name>xiao_hei_console</name>
  <version>0.1.0</version>
  <description>The console: a page in the browser from which to watch, ask, teach and stop the robot.</description>
  <maintainer email="xiao-hei@example.invalid">The Xiao Hei project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>xiao_hei_core</exec_depend>
  <exec_depend>perception_sidecar</exec_depend>

  <!-- `make setup` installs the libraries. Those with no rosdep key, a pip key only or too old a release are not named
       below: fastapi, plotly, pydantic, shapely, starlette and uvicorn. -->
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
