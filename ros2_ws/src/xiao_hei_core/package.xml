<?xml version="1.0"?>
<package format="3">
  <name>xiao_hei_core</name>
  <version>0.1.0</version>
  <description>The brain: sensing, scene graph, language, navigation. It imports no ROS.</description>
  <maintainer email="xiao-hei@example.invalid">The Xiao Hei project</maintainer>
  <license>Apache-2.0</license>

  <!-- `make setup` installs the libraries. Those with no rosdep key, a pip key only or too old a release are not named
       below: anthropic, anyio, httpx2, mcp, openai, pydantic, pydantic_core, pydantic_settings, spark_dsg and trimesh. -->
  <exec_depend>python3-dotenv</exec_depend>
  <exec_depend>python3-filelock</exec_depend>
  <exec_depend>python3-jinja2</exec_depend>
  <exec_depend>python3-networkx</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-psutil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-shapely</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
