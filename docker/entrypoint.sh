#!/bin/sh
# Runs a command in the built workspace. It takes this shell's place, so that a signal reaches it.
set -e
root="$(cd "$(dirname "$0")/.." && pwd)"
# shellcheck source=/dev/null
. "$root/ros2_ws/install/setup.sh"
export PATH="$PATH:$root/.venv/bin" # last, so that ROS 2's own scripts keep the system's python3
exec "$@"
