"""Checks of an install. Each tries the real part, and none downloads anything."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from importlib.util import find_spec

import numpy as np

from perception_sidecar.client import open_detector
from perception_sidecar.detectors import is_prepared
from xiao_hei.launching.arguments import LaunchOptions
from xiao_hei.launching.plans import given_settings, given_values
from xiao_hei.wording import Finding
from xiao_hei_app.options import AppOptions, read_options
from xiao_hei_core import models
from xiao_hei_core.errors import DetectorUnavailable, InputError
from xiao_hei_core.models.services import is_set_up, name_of
from xiao_hei_core.scene.vocabulary import Vocabulary
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.settings import Settings
from xiao_hei_core.strategies import check_settings
from xiao_hei_sim.raycast import LIBRARIES, NO_OPEN3D, has_open3d

IMPORT_S = 120.0
FETCH = "a first run fetches it, as does `xiao-hei fetch-assets`"


class _Absent(Exception):
    pass


def examine(arguments: Mapping[str, str], listen_s: float) -> Iterator[Finding]:
    """The install, and then the robot that `launch robot` would meet with these arguments."""
    values = given_values("robot", arguments)
    launch, app, settings = (
        read_options(LaunchOptions, values),
        read_options(AppOptions, values),
        given_settings(values),
    )
    has_ros = False
    for finding in _install(settings):
        has_ros |= finding[:2] == ("ROS 2", "ok")
        yield finding
    if has_ros:
        from xiao_hei.robot_doctor import examine_robot

        yield from examine_robot(launch, app, settings, listen_s, expected=bool(arguments))
    else:
        yield Finding("robot", "failed" if arguments else "absent", "it takes ROS 2 to hear one")


def _install(settings: Settings) -> Iterator[Finding]:
    checks: dict[str, Callable[[Settings], str]] = {
        "simulator": _simulator,
        "furniture": _furniture,
        "detector": _detector,
        "sidecar": _sidecar,
        "ROS 2": _ros,
        name_of(settings): _model,
    }
    for name, check in checks.items():
        try:
            yield Finding(name, "ok", check(settings))
        except _Absent as absence:
            yield Finding(name, "absent", str(absence))
        except (InputError, DetectorUnavailable) as error:
            yield Finding(name, "failed", str(error))


def _imports(modules: str, cure: str) -> None:
    """In a process of its own, since a broken native library may end it."""
    try:
        subprocess.run([sys.executable, "-c", f"import {modules}"], capture_output=True, check=True, timeout=IMPORT_S)
    except subprocess.SubprocessError as error:
        cause = (getattr(error, "stderr", None) or str(error).encode()).decode(errors="replace").splitlines()[-1]
        raise InputError(f"{cause}; {cure}") from None


def _simulator(_: Settings) -> str:
    if not has_open3d():
        raise _Absent(NO_OPEN3D)
    _imports("open3d", f"install {LIBRARIES}")
    return "Open3D loads"


def _furniture(settings: Settings) -> str:
    if not has_open3d():
        raise _Absent("only the simulator needs it")
    if not any((settings.cache_dir / "furniture").glob("models-*")):
        raise _Absent(FETCH)
    return f"in {settings.cache_dir}"


def _detector(settings: Settings) -> str:
    if settings.detector == "sim-labels":
        raise _Absent("XIAO_HEI_DETECTOR=sim-labels reads the simulator's true labels")
    if settings.perception_base_url:
        return "the named sidecar's"
    if not is_prepared(settings):
        raise _Absent(FETCH)
    return f"{settings.detector}, on this machine"


def _sidecar(settings: Settings) -> str:
    _detector(settings)
    frame = Frame(0.0, np.zeros((480, 640, 3), np.uint8), Pinhole.from_fov(640, 480, 1.2), np.eye(4))
    with open_detector(settings) as detector:
        for _ in range(2):  # the first call loads the words
            started = time.perf_counter()
            detector.detect(frame, Vocabulary().prompts)
        took_ms, where = 1000 * (time.perf_counter() - started), settings.perception_base_url or "a sidecar of our own"
        return f"{detector.name} takes {took_ms:.0f} ms a frame in {where}"


def _ros(_: Settings) -> str:
    if find_spec("rclpy") is None:
        raise _Absent("only `xiao-hei launch` needs it; source ROS 2 Jazzy, or run `make setup`")
    _imports("rclpy, sensor_msgs.msg, tf2_msgs.msg, nav2_msgs.action", "run `make setup`")
    return "rclpy and the messages load"


def _model(settings: Settings) -> str:
    check_settings(settings)
    if not is_set_up(settings):
        raise _Absent("no key or model is set; only nav_vlm, nav_task1 and scene_claude need one")
    return models.check(settings)
