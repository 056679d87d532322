"""Finding a Gazebo, among scripts that stand in for one."""

import importlib.util
import sys
from pathlib import Path

import pytest

from xiao_hei.launching import plan
from xiao_hei_core.errors import InputError
from xiao_hei_sim.gazebo import install


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a shell script on a PATH that has nothing else."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(install, "NOTE", tmp_path / "note.json")

    def program(name, code):
        (tmp_path / name).write_text(f"#!/bin/sh\n{code}\n")
        (tmp_path / name).chmod(0o755)

    return program


@pytest.fixture
def setup(program):
    spec = importlib.util.spec_from_file_location("setup", Path(__file__).parents[3] / "scripts" / "setup_gazebo.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.main


def test_the_users_own_gazebo_is_noted_with_its_paths_and_found_from_any_shell(program, setup, monkeypatch, tmp_path):
    program("gz", "echo 8.9.0")
    program("python3", "true")
    monkeypatch.setenv("GZ_CONFIG_PATH", "/opt/share/gz")
    monkeypatch.setenv("GZ_PARTITION", "of-that-shell")
    setup()
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("GZ_CONFIG_PATH", "/another")
    monkeypatch.delenv("GZ_PARTITION")
    gazebo = install.find_gazebo()
    assert (gazebo.release, gazebo.command) == ("8.9.0", tmp_path / "gz")
    environment = gazebo.environment()
    assert environment["GZ_CONFIG_PATH"] == "/opt/share/gz" and "GZ_PARTITION" not in environment
    assert sys.prefix not in environment.get("LD_LIBRARY_PATH", "")


def test_with_no_gazebo_and_nothing_to_install_it_both_cures_are_named(setup):
    with pytest.raises(SystemExit, match=r"no micromamba, mamba or conda.*or install Gazebo Harmonic"):
        setup()


@pytest.mark.parametrize(
    ("gz", "given", "message"),
    [
        ("exit 1", {}, "is not installed; run `make setup-gazebo`"),
        ("echo 7.9.0", {}, "older than Harmonic"),
        ("echo 8.9.0", {"robot": "panorama"}, "Gazebo has no robot 'panorama'"),
        ("echo 8.9.0", {"profile": "challenge"}, "Gazebo has no robot 'panorama'"),
        ("echo 8.9.0", {"odometry_hz": "30"}, "use 10, 25 or 50"),
    ],
)
def test_a_launch_that_gazebo_cannot_serve_is_refused_before_any_node_starts(program, gz, given, message):
    program("gz", gz)
    with pytest.raises(InputError, match=message):
        plan("sim", {"simulator": "gazebo", **given})
