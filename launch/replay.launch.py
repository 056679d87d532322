"""A bag played into the app.

`ros2 launch xiao_hei replay.launch.py --show-args` lists the arguments.
"""

from xiao_hei.launching.description import describe


def generate_launch_description():
    return describe("replay")
