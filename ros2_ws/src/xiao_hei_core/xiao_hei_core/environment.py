"""Every executable that colcon installs starts here, and moves into the Python that has the project's libraries.

It is run by whichever Python built the workspace, so it imports only the standard library.
"""

import os
import sys
from collections.abc import Mapping
from importlib.metadata import entry_points, metadata
from pathlib import Path

PROGRAMS = "xiao_hei_core.programs"  # the entry points in which each setup.py gives its executables' modules
SEARCH_PATHS = ("PYTHONPATH", "LD_LIBRARY_PATH")


def main() -> None:
    program, *_ = entry_points(group=PROGRAMS, name=Path(sys.argv[0]).name)
    clone = Path(metadata("xiao_hei_core")["Project-URL"].removeprefix("Clone, "))
    for prefix in (clone / ".venv", Path(sys.prefix)):
        python = prefix / "bin" / "python3"
        if python.exists() and python.with_name("xiao-hei").exists():  # which pip writes last
            os.execve(python, [str(python), "-m", program.module, *sys.argv[1:]], variables(prefix, os.environ))
    print(
        f"xiao-hei: there is no environment in {clone / '.venv'}; run `make setup` in {clone}, "
        "or if the clone has moved, build the workspace again",
        file=sys.stderr,
    )
    sys.exit(2)


def variables(prefix: Path, inherited: Mapping[str, str]) -> dict[str, str]:
    """For the environment at `prefix`. One with the ROS 2 wheels must load nothing compiled for a sourced ROS 2."""
    # The wheels mark a process whose library path they have set; another environment must set its own.
    kept = {name: value for name, value in inherited.items() if name != "_ROS_WHEELS_BOOTSTRAP_COMPLETE"}
    if any(prefix.glob("lib/python3*/site-packages/ros_wheels_bootstrapper.pth")):
        others = [Path(one) for one in _entries(kept, "AMENT_PREFIX_PATH") if any(Path(one).glob("lib/**/*.so"))]
        for name in SEARCH_PATHS:
            ours = (one for one in _entries(kept, name) if not any(map(Path(one).is_relative_to, others)))
            kept[name] = os.pathsep.join(ours)
    return kept


def _entries(environment: Mapping[str, str], name: str) -> list[str]:
    return list(filter(None, environment.get(name, "").split(os.pathsep)))
