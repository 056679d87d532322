"""The real sidecar, as a process."""

import os
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np
import psutil
import pytest

from perception_sidecar import client as client_module
from perception_sidecar.client import open_detector
from perception_sidecar.process import SidecarProcess
from xiao_hei_core.errors import DetectorUnavailable, InputError
from xiao_hei_core.perception.pipeline import Perception
from xiao_hei_core.settings import load_settings
from xiao_hei_sim import open_world
from xiao_hei_sim.robot import SimRobot

PATIENCE_S = 300


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_after_its_death_the_robot_says_so_and_goes_on_with_its_graph_whole(settings, detector, caplog, monkeypatch):
    robot = SimRobot(open_world("studio", 0, "rgbd", settings))
    detector.forget_looks()
    undisturbed = Perception(detector, lockstep=True)

    def step():
        robot.navigate(robot.pose()._replace(yaw=robot.pose().yaw + 1))
        robot.advance(0.5)
        perception.step(robot.frame())
        undisturbed.step(robot.frame())

    with open_detector(settings) as mortal, closing(Perception(mortal, lockstep=True)) as perception:
        while not perception.scene().objects:
            assert robot.now() < 30
            step()
        first = psutil.Process(mortal.process.pid)
        first.kill()
        until(lambda: ended(first))
        step()
        assert perception.problem is None and perception.scene().objects == undisturbed.scene().objects
        assert caplog.text.count("Waiting for the detector") == caplog.text.count("The detector is back") == 1

        second = psutil.Process(mortal.process.pid)
        second.suspend()
        monkeypatch.setattr(client_module, "DETECT_S", 0.2)
        with pytest.raises(DetectorUnavailable):
            mortal.detect(robot.frame(), ["sofa"])
        assert ended(second), "a sidecar that hangs is ended, to be started again"


@pytest.mark.parametrize("shape", [(1, 1), (3, 2000), (1500, 40)])
def test_an_image_of_any_shape_gives_boxes_within_it(detector, frame, shape):
    image = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    for found in detector.detect(replace(frame, image=image), ["sofa", "cup"]):
        left, top, right, bottom = found.box
        assert 0 <= left < right <= shape[1] and 0 <= top < bottom <= shape[0]
        assert set(found.scores) <= {"sofa", "cup"}
    assert detector.name == "owlvit"


def test_it_ends_when_it_is_closed_and_when_its_parent_is_killed(settings):
    with closing(SidecarProcess(settings)) as process:
        child = psutil.Process(process.pid)
    assert ended(child)
    script = (
        "from perception_sidecar.process import SidecarProcess; from xiao_hei_core.settings import load_settings;"
        "process = SidecarProcess(load_settings()); print(process.pid, flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        orphan = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    until(lambda: ended(orphan))


def test_the_childs_refusal_reaches_the_user(settings, monkeypatch):
    monkeypatch.setenv("XIAO_HEI_DETECTR", "owlvit")
    with pytest.raises(InputError, match=r"^unknown setting XIAO_HEI_DETECTR"), open_detector(settings):
        pass


@pytest.mark.parametrize(
    ("chosen", "said"),
    [
        ({"detector": "sim-labels"}, "needs the simulator"),
        ({"detector": "groundingdino", "dino_python": "absent/python"}, "make setup-dino"),
        ({"detector": "groundingdino", "dino_python": sys.executable, "dino_weights": "a.pth"}, "a.pth is no file"),
    ],
)
def test_a_detector_that_cannot_start_is_named(chosen, said):
    with pytest.raises(InputError, match=said):
        SidecarProcess(load_settings(**chosen))


def test_it_will_not_serve_beyond_loopback_without_a_token():
    # sim-labels cannot be served, so nothing would listen even if the check were gone.
    command = [sys.executable, "-m", "perception_sidecar", "--host", "127.0.0.2", "--port", "0"]
    environment = os.environ | {"XIAO_HEI_DETECTOR": "sim-labels"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=PATIENCE_S)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2 and "set XIAO_HEI_PERCEPTION_TOKEN" in line
