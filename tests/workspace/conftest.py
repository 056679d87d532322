"""A workspace that a Python with nothing of ours has built, as ROS 2's own does, and `ros2` run by such a Python."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PATIENCE_S = 900


@pytest.fixture(scope="session")
def bare_python(tmp_path_factory):
    venv.create(folder := tmp_path_factory.mktemp("bare"), symlinks=True)
    return folder / "bin" / "python"


@pytest.fixture(scope="session")
def run():
    """Runs a command that is not told where the sources are. Its stderr is in its stdout."""

    def run(*command, cwd=None, **variables):
        paths = [one for one in os.environ.get("PYTHONPATH", "").split(os.pathsep) if not one.startswith(str(ROOT))]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "ROS_LOG_DIR": "log"} | variables
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(command, cwd=cwd, env=environment, timeout=PATIENCE_S, **streams)

    return run


@pytest.fixture(scope="session")
def clone(tmp_path_factory, bare_python, run):
    clone = tmp_path_factory.mktemp("clone") / "小黑,cloned"
    for folder in ("ros2_ws/src", "launch", "docker"):
        shutil.copytree(ROOT / folder, clone / folder, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    (clone / ".venv").symlink_to(sys.prefix)
    # It borrows colcon for the build alone.
    built = run(bare_python, "-m", "colcon", "build", cwd=clone / "ros2_ws", PYTHONPATH=sysconfig.get_path("purelib"))
    assert built.returncode == 0, built.stdout
    return clone


@pytest.fixture(scope="session")
def sourced(clone, run):
    """Runs a command as the Docker image does, after `source install/setup.sh`."""
    return lambda *command, **variables: run(clone / "docker/entrypoint.sh", *command, **variables)


@pytest.fixture(scope="session")
def ros2(bare_python):
    """The real command where a ROS 2 with one is sourced. No registry has it."""
    return ["ros2"] if shutil.which("ros2") else [bare_python, Path(__file__).with_name("ros2_stand_in.py")]
