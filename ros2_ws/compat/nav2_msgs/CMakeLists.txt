cmake_minimum_required(VERSION 3.21)
project(nav2_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(action_msgs REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(std_msgs REQUIRED)
include(../wheels.cmake)

rosidl_generate_interfaces(nav2_msgs action/NavigateToPose.action msg/SpeedLimit.msg
  DEPENDENCIES action_msgs builtin_interfaces geometry_msgs std_msgs)
ament_export_dependencies(rosidl_default_runtime)
ament_package()
