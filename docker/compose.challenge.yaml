# The app beside the CMU challenge's base system. Build it beforehand: the ten minutes run from start-up.
#   mkdir -p runs && docker compose -f docker/compose.challenge.yaml up
services:
  xiao-hei:
    extends: {file: compose.robot.yaml, service: xiao-hei}
    command: [xiao-hei, launch, robot, "params_file:=challenge"]
