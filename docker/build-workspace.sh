#!/bin/sh
# Builds ros2_ws with the Python that `make setup` has given the libraries to.
set -eu
cd "$(dirname "$0")/../ros2_ws"
exec ../.venv/bin/python -m colcon build
