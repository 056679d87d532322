<?xml version="1.0"?>
<package format="3">
  <name>perception_sidecar</name>
  <version>0.1.0</version>
  <description>Open-vocabulary detectors behind HTTP, and their client.</description>
  <maintainer email="xiao-hei@example.invalid">The Xiao Hei project</maintainer>
  <license>Apache-2.0</license>

  <!-- Libraries that rosdep lacks, or has too old, come from the repository's pyproject.toml. -->
  <exec_depend>xiao_hei_core</exec_depend>
  <exec_depend>python3-fastapi</exec_depend>
  <exec_depend>python3-httpx</exec_depend>
  <exec_depend>python3-onnxruntime-pip</exec_depend>
  <exec_depend>python3-pytorch-pip</exec_depend>
  <exec_depend>python3-transformers-pip</exec_depend>
  <exec_depend>python3-uvicorn</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
