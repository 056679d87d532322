"""The app and the embedded simulator.

`ros2 launch xiao_hei sim.launch.py --show-args` lists the arguments.
"""

from xiao_hei.launching.description import describe


def generate_launch_description():
    return describe("sim")
