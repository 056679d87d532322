"""Copied into .venv by `make setup` when it uses the machine's own ROS 2, and imported as that Python starts.

The loader reads its library path only when a process starts, so Python is restarted once with the paths in place.
"""

import json
import os
import sys
from pathlib import Path

_libraries = str(Path(sys.prefix, "lib"))  # where stand-in messages are installed

if _libraries not in os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep):
    _environment = dict(os.environ)
    if "AMENT_PREFIX_PATH" not in _environment:
        for _name, _value in json.loads(Path(__file__).with_suffix(".json").read_text())["variables"].items():
            _own = _environment.get(_name) if _name.endswith("PATH") else None
            _environment[_name] = f"{_own}{os.pathsep}{_value}" if _own else _value
    _environment["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, [_environment.get("LD_LIBRARY_PATH"), _libraries]))
    os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], _environment)
