"""The app alone, beside a robot that is already running.

`ros2 launch xiao_hei robot.launch.py --show-args` lists the arguments.
"""

from xiao_hei.launching.description import describe


def generate_launch_description():
    return describe("robot")
