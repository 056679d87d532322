#!/bin/sh
# Runs a command in the built workspace. It takes this shell's place, so that a signal reaches it.
set -e
root="$(cd "$(dirname "$0")/.." && pwd)"
# shellcheck source=/dev/null
. "$root/ros2_ws/install/setup.sh"
export PATH="$root/.venv/bin:$PATH"
if [ "$1" = ros2 ]; then # the launch files import the project's libraries
    shift
    exec python "$(command -v ros2)" "$@"
fi
exec "$@"
