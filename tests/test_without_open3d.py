"""A plain install, or a robot's arm64 computer, has no Open3D, and only the simulator misses it."""

import subprocess
import sys
from importlib.metadata import requires

import pytest
from packaging.requirements import Requirement

from xiao_hei import doctor
from xiao_hei.launching import plan
from xiao_hei_sim.raycast import load_open3d


@pytest.fixture(autouse=True)
def _no_open3d(monkeypatch):
    monkeypatch.setitem(sys.modules, "open3d", None)
    load_open3d.cache_clear()


@pytest.mark.parametrize(
    ("extra", "machine", "count"), [("", "x86_64", 0), ("sim", "x86_64", 1), ("sim", "aarch64", 1)]
)
def test_it_comes_only_when_asked_for(extra, machine, count):
    system = {"sys_platform": "linux", "platform_machine": machine, "python_version": "3.12", "extra": extra}
    needed = [
        each.name for each in map(Requirement, requires("xiao-hei")) if not each.marker or each.marker.evaluate(system)
    ]
    assert sum(name.startswith("open3d") for name in needed) == count
    assert not [name for name in needed if name.startswith("ros-jazzy")]


def test_the_commands_and_a_robots_nodes_load():
    modules = "xiao_hei.cli, xiao_hei.launching, xiao_hei.robot_doctor, xiao_hei_app.nodes.app"
    modules += ", xiao_hei_app.nodes.player, household_mcp_bridge.nodes.bridge"
    code = f"import sys; sys.modules['open3d'] = sys.modules['trimesh'] = None; import {modules}"
    subprocess.run([sys.executable, "-c", code], check=True, timeout=300)


def test_a_robot_is_launched():
    assert plan("robot", {"perception_base_url": "http://127.0.0.1:1"}).nodes


@pytest.mark.parametrize("command", [("launch", "sim"), ("ask", "Find the sofa.")])
def test_the_simulator_says_what_to_install_before_it_fetches_anything(command, xiao_hei, monkeypatch, tmp_path):
    monkeypatch.setenv("XIAO_HEI_CACHE_DIR", str(tmp_path / "cache"))
    status, _, said = xiao_hei(*command)
    assert (status, len(said.splitlines())) == (2, 1) and "needs Open3D" in said and "[sim]" in said
    assert not (tmp_path / "cache").exists()


def test_fetch_assets_leaves_the_furniture_out(xiao_hei):
    status, printed, _ = xiao_hei("fetch-assets")
    assert status == 0 and printed.startswith("The detector is ready")


def test_the_doctor_finds_no_fault_in_it(settings):
    findings = doctor._install(settings)
    assert [next(findings)[:2] for _ in range(2)] == [("simulator", "absent"), ("furniture", "absent")]
