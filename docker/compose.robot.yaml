# The app beside a robot that is running. It stands still until a question comes on /challenge_question.
#   mkdir -p runs && PARAMS=turtlebot4 NAV2=true docker compose -f docker/compose.robot.yaml up --build
# PARAMS is a shipped file's name, or a path such as runs/mine.yaml.
services:
  xiao-hei:
    extends: {file: compose.base.yaml, service: xiao-hei}
    network_mode: host
    ipc: host
    environment: [ROS_DOMAIN_ID, RMW_IMPLEMENTATION, ROS_DISCOVERY_SERVER, ROS_STATIC_PEERS]
    command:
      - xiao-hei
      - launch
      - robot
      - params_file:=${PARAMS:-realsense}
      - namespace:=${NAMESPACE:-}
      - mode:=${MODE:-}
      - nav2:=${NAV2:-}
