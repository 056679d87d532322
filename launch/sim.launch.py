"""The app and the embedded simulator.

`ros2 launch xiao_hei sim.launch.py --show-args` lists the arguments.
"""

from pathlib import Path
from runpy import run_path


def generate_launch_description():
    return run_path(str(Path(__file__).with_name("stack.py")))["describe"]("sim")
