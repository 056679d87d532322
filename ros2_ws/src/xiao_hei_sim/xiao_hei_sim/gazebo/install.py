"""Where Gazebo is: as `make setup-gazebo` noted it beside this Python, or else on the PATH."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.processes import inherited_environment

RELAY = Path(__file__).with_name("relay.py")
NOTE = Path(sys.prefix, "xiao_hei_gazebo.json")
OLDEST = 8  # Harmonic
PROBE_S = 120
_PATHS = re.compile(r"((GZ|OGRE2?|SDF)_\w*|LD_LIBRARY_|PYTHON|)PATH|GEM_HOME")  # by which Gazebo finds its parts


class Gazebo(BaseModel):
    format: Literal["xiao_hei.gazebo"] = "xiao_hei.gazebo"
    version: Literal[1] = 1
    release: str
    command: Path
    python: Path  # which has Gazebo's bindings
    variables: dict[str, str]

    def environment(self) -> dict[str, str]:
        """With its own paths alone, whichever other Gazebo this shell has."""
        return {
            name: value for name, value in outside_environment().items() if not _PATHS.fullmatch(name)
        } | self.variables


def outside_environment() -> dict[str, str]:
    """This process's, without what this Python's own packages have added: Gazebo has other builds of some."""
    environment = inherited_environment()
    if sys.prefix != sys.base_prefix:
        folders = environment.pop("LD_LIBRARY_PATH", "").split(os.pathsep)
        others = [folder for folder in folders if folder and not Path(folder).is_relative_to(sys.prefix)]
        environment |= {"LD_LIBRARY_PATH": os.pathsep.join(others)} if others else {}
    return environment


def noted() -> Gazebo | None:
    try:
        gazebo = Gazebo.model_validate_json(NOTE.read_bytes())
    except (OSError, ValidationError):
        return None
    return gazebo if gazebo.command.exists() and gazebo.python.exists() else None


def find_gazebo() -> Gazebo:
    try:
        return noted() or probe(outside_environment())
    except InputError as error:
        raise InputError(f"{error}; run `make setup-gazebo` in a clone, or see docs/reference/gazebo.md") from None


def probe(environment: Mapping[str, str]) -> Gazebo:
    """The Gazebo that a shell with these variables would run."""

    def output(*command: str | Path) -> str | None:
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=PROBE_S)
        return None if done.returncode else done.stdout

    command = shutil.which("gz", path=environment.get("PATH", ""))
    release = ((command and output(command, "sim", "--versions")) or "").partition("\n")[0]
    major = release.partition(".")[0]
    if command is None or not major.isdigit():
        raise InputError("Gazebo's `gz sim` is not installed")
    if int(major) < OLDEST:
        raise InputError(f"{command} is Gazebo {release}, which is older than Harmonic ({OLDEST})")
    pythons = (
        Path(command).with_name("python3"),
        shutil.which("python3", path=environment["PATH"]),
        "/usr/bin/python3",
    )
    for python in (Path(each) for each in pythons if each):
        if python.exists() and output(python, RELAY) is not None:
            kept = {name: value for name, value in environment.items() if _PATHS.fullmatch(name)}
            return Gazebo(release=release, command=Path(command), python=python, variables=kept)
    raise InputError(f"{command} is Gazebo {release}, but no python3 can import its gz.transport and gz.msgs")
