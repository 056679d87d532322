"""The app alone, beside a robot that is already running.

`ros2 launch xiao_hei robot.launch.py --show-args` lists the arguments.
"""

from pathlib import Path
from runpy import run_path


def generate_launch_description():
    return run_path(str(Path(__file__).with_name("stack.py")))["describe"]("robot")
