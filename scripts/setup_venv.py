"""`make setup`: bring .venv up to date. It needs only the standard library, and never deletes an environment."""

from __future__ import annotations

import ctypes
import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
STAMP = VENV / "xiao_hei_setup.stamp"
LOG = VENV / "setup.log"
COMPAT = ROOT / "ros2_ws" / "compat"
INPUTS = [ROOT / "pyproject.toml", ROOT / "constraints.txt", COMPAT / "requirements.txt", Path(__file__)]
PIP_INSTALL = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "-c", ROOT / "constraints.txt"]
PYTHONS = ((3, 10), (3, 13))  # those for which there are ROS 2 wheels

INTERFACES = {
    "tf2_msgs": "from tf2_msgs.msg import TFMessage",
    "nav2_msgs": "from nav2_msgs.action import NavigateToPose; from nav2_msgs.msg import SpeedLimit",
}
# What Open3D loads, with the Debian and Ubuntu package of each. It is installed on x86-64 only.
LIBRARIES = {"libGL.so.1": "libgl1", "libX11.so.6": "libx11-6", "libudev.so.1": "libudev1", "libgomp.so.1": "libgomp1"}
if sys.version_info >= (3, 13):
    LIBRARIES["libusb-1.0.so.0"] = "libusb-1.0-0"
PLAIN_PROGRESS_S = 20  # between lines of progress where there is no terminal to rewrite one on
COMMAND_LIMIT_S = 4 * 3600  # several gigabytes over a slow line
FAILURE_LINES = 20  # of the log, shown when a command fails
ROS_VARIABLES = ("AMENT_PREFIX_PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "ROS_DISTRO", "ROS_VERSION")


def main() -> None:
    fingerprint = hashlib.sha256(b"".join([bytes(ROOT), *(path.read_bytes() for path in INPUTS)])).hexdigest()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() == fingerprint:
        return
    # An environment keeps the ROS 2 that it was made with, whatever is sourced later.
    wheels = has("ros_wheels_bootstrapper") or not (has("xiao_hei_sourced_ros") or ros_is_sourced())
    step(1, "checking this machine")
    check_machine(wheels)
    VENV.mkdir(exist_ok=True)
    LOG.write_text("")
    step(2, f"installing Python packages, with {'the ROS 2 Jazzy wheels' if wheels else 'your own ROS 2'} (minutes)")
    install_packages(wheels)
    step(3, "looking for the messages of tf2 and Nav2")
    for package, statement in INTERFACES.items():
        if not succeeds(statement):
            print(f"      building a stand-in for {package} (half a minute)", flush=True)
            build_messages(package, wheels)
    step(4, "checking the result")
    run(PYTHON, "-c", "; ".join(["import rclpy.node, xiao_hei", *INTERFACES.values()]))
    STAMP.write_text(fingerprint)
    print(f"Ready: {VENV / 'bin' / 'xiao-hei'}")


def ros_is_sourced() -> bool:
    return os.environ.get("ROS_VERSION") == "2" and bool(os.environ.get("AMENT_PREFIX_PATH"))


def check_machine(wheels: bool) -> None:
    version = "{}.{}".format(*sys.version_info)
    if not PYTHONS[0] <= sys.version_info[:2] <= PYTHONS[1]:
        sys.exit(f"Python {version} will not do; run `make setup PYTHON=python3.12`, with any of 3.10 to 3.13")
    if wheels and (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        sys.exit("the ROS 2 wheels are for Linux on x86-64 only; install ROS 2 Jazzy, source it and run this again")
    if not wheels and not has("xiao_hei_sourced_ros") and not succeeds("import rclpy.node", Path(sys.executable)):
        sys.exit(f"{sys.executable} cannot import the sourced ROS 2's rclpy; run `make setup PYTHON=/usr/bin/python3`")
    libraries = LIBRARIES if platform.machine() == "x86_64" else {}
    missing = [package for library, package in libraries.items() if not loads(library)]
    if not (shutil.which("cc") and shutil.which("c++")):
        missing.append("build-essential")
    if not find_spec("ensurepip"):
        missing.append(f"python{version}-venv")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        missing.append(f"python{version}-dev")
    if missing:
        sys.exit(f"system packages are missing; on Debian or Ubuntu: sudo apt-get install {' '.join(missing)}")


def install_packages(wheels: bool) -> None:
    if not (VENV / "bin" / "pip").exists():
        run(sys.executable, "-m", "venv", VENV)
    if wheels:
        run(*PIP_INSTALL, "-e", f"{ROOT}[dev,ros,sim]", "-r", COMPAT / "requirements.txt")
    else:
        is_a_board = platform.system() == "Linux" and platform.machine() != "x86_64"  # which needs no simulator
        run(*PIP_INSTALL, "-e", f"{ROOT}[dev]" if is_a_board else f"{ROOT}[dev,sim]")
        if ros_is_sourced():
            remember_ros(site_packages())


def remember_ros(site: Path) -> None:
    """Have the environment's Python find the ROS 2 that is sourced now, in shells where it is not."""
    variables = {name: os.environ[name] for name in ROS_VARIABLES if name in os.environ}
    (site / "xiao_hei_sourced_ros.json").write_text(json.dumps({"version": 1, "variables": variables}))
    shutil.copy(ROOT / "scripts" / "sourced_ros.py", site / "xiao_hei_sourced_ros.py")
    (site / "xiao_hei_sourced_ros.pth").write_text("import xiao_hei_sourced_ros\n")


def build_messages(package: str, wheels: bool) -> None:
    environment = clean_environment()
    if wheels:
        environment |= {"AMENT_PREFIX_PATH": str(VENV), "PATH": f"{PYTHON.parent}{os.pathsep}{environment['PATH']}"}
        environment.pop("CMAKE_PREFIX_PATH", None)
    elif not shutil.which("cmake"):
        sys.exit(f"{package} is missing: sudo apt-get install ros-$ROS_DISTRO-{package.replace('_', '-')}")
    options = {
        "BUILD_TESTING": "OFF",
        "CMAKE_INSTALL_PREFIX": VENV,
        "CMAKE_PREFIX_PATH": environment["AMENT_PREFIX_PATH"].replace(os.pathsep, ";"),
        "Python3_EXECUTABLE": PYTHON if wheels else sys.executable,
    }
    with tempfile.TemporaryDirectory() as build:
        for arguments in (
            ["-S", COMPAT / package, "-B", build, *(f"-D{name}={value}" for name, value in options.items())],
            ["--build", build, "--parallel", str(os.cpu_count())],
            ["--install", build],
        ):
            run("cmake", *arguments, environment=environment)


def site_packages() -> Path:
    return next(VENV.glob("lib/python3*/site-packages"))


def has(hook: str) -> bool:
    return any(VENV.glob(f"lib/python3*/site-packages/{hook}.pth"))


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def clean_environment() -> dict[str, str]:
    """Without the mark by which another environment's ROS 2 wheels would keep this one's from setting their paths."""
    return {name: value for name, value in os.environ.items() if name != "_ROS_WHEELS_BOOTSTRAP_COMPLETE"}


def succeeds(code: str, python: Path = PYTHON) -> bool:
    return subprocess.run([python, "-c", code], capture_output=True, env=clean_environment()).returncode == 0


def run(*command: str | Path, environment: dict[str, str] | None = None) -> None:
    """Run a command with its output in the log, and its progress on one line."""
    offset, began, on_terminal = LOG.stat().st_size, time.monotonic(), sys.stdout.isatty()

    def output() -> str:
        return LOG.read_bytes()[offset:].decode(errors="replace")

    with LOG.open("ab") as log:
        child = subprocess.Popen(command, env=environment or clean_environment(), stdout=log, stderr=log)
    try:
        while not ends_within(child, 1 if on_terminal else PLAIN_PROGRESS_S):
            seconds = round(time.monotonic() - began)
            line = f"      {seconds // 60}:{seconds % 60:02d} {progress(output())}"
            print(f"{line}\033[K\r" if on_terminal else f"{line}\n", end="", flush=True)
            if seconds > COMMAND_LIMIT_S:
                child.terminate()
    finally:
        child.terminate()
        print("\033[K" * on_terminal, end="")
    if child.returncode:
        print(*output().splitlines()[-FAILURE_LINES:], sep="\n", file=sys.stderr)
        sys.exit(f"set-up failed; mend what it says above (the whole log is {LOG}) and run `make setup` again")


def ends_within(child: subprocess.Popen[bytes], seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        child.wait(seconds)
    return child.returncode is not None


def progress(output: str) -> str:
    """What pip is doing, from its output so far."""
    if unpacking := re.search(r"^Installing collected packages: (.*)", output, re.MULTILINE):
        return f"unpacking {len(unpacking[1].split(','))} packages"
    if fetched := re.findall(r"^Collecting ([\w.-]+)", output, re.MULTILINE):
        return f"fetching package {len(set(fetched))}: {fetched[-1]}"
    return "working"


def step(number: int, text: str) -> None:
    print(f"[{number}/4] {text}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("set-up was interrupted; `make setup` takes it up again")
