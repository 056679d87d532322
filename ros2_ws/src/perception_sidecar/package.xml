<?xml version="1.0"?>
<package format="3">
  <name>perception_sidecar</name>
  <version>0.1.0</version>
  <description>Open-vocabulary detectors behind HTTP, and their client.</description>
  <maintainer email="xiao-hei@example.invalid">The Xiao Hei project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>xiao_hei_core</exec_depend>

  <!-- `make setup` installs the libraries. Those with no rosdep key, a pip key only or too old a release are not named
       below: groundingdino, huggingface_hub, onnx, onnxruntime, pydantic, starlette, tokenizers, torch and
       transformers. -->
  <exec_depend>python3-fastapi</exec_depend>
  <exec_depend>python3-httpx</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-uvicorn</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
