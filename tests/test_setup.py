"""`make setup`, on a copy of the files that it reads."""

import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
COPIED = ("scripts/setup_venv.py", "scripts/sourced_ros.py", "pyproject.toml", "constraints.txt")


@pytest.fixture
def script(tmp_path):
    for name in (*COPIED, "ros2_ws/compat/requirements.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    spec = importlib.util.spec_from_file_location("setup_venv", tmp_path / COPIED[0])
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_what_is_missing_is_named_before_anything_is_made(script, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(script.LIBRARIES, "libabsent.so.1", "libabsent1")
    with pytest.raises(SystemExit, match="apt-get install libabsent1 build-essential"):
        script.main()
    assert not script.VENV.exists()


def test_an_arm_machine_is_not_asked_for_open3ds_libraries(script, monkeypatch):
    monkeypatch.setitem(script.LIBRARIES, "libabsent.so.1", "libabsent1")
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SystemExit, match="apt-get install build-essential"):
        script.check_machine(wheels=False)


def test_it_works_again_only_after_a_change(script, monkeypatch, capsys):
    commands = []
    monkeypatch.setattr(script, "run", lambda *command, **_: commands.append(command))
    monkeypatch.setattr(script, "succeeds", lambda *_: True)
    venv.create(script.VENV, symlinks=True)

    def installs():
        commands.clear()
        script.main()
        return any("pip" in command for command in commands)

    assert installs()
    capsys.readouterr()
    assert not installs()
    assert (commands, capsys.readouterr().out) == ([], "")
    Path("constraints.txt").write_text("numpy<3\n")
    assert installs()


def test_a_step_that_fails_shows_its_last_words(script, capsys):
    script.VENV.mkdir()
    script.LOG.touch()
    with pytest.raises(SystemExit, match="run `make setup` again"):
        script.run(sys.executable, "-c", "raise SystemExit('no space left')")
    assert "no space left" in capsys.readouterr().err


def test_a_sourced_ros_is_found_later_with_nothing_sourced(script, monkeypatch):
    """The ROS 2 that runs these tests stands for the user's."""
    venv.create(script.VENV, symlinks=True)
    monkeypatch.setenv("AMENT_PREFIX_PATH", os.environ.get("AMENT_PREFIX_PATH", sys.prefix))
    monkeypatch.setenv("PYTHONPATH", sysconfig.get_path("purelib"), prepend=os.pathsep)
    start_ros = [script.PYTHON, "-c", "import rclpy.node; rclpy.init()"]
    bare = {"HOME": str(script.ROOT)}
    assert subprocess.run(start_ros, env=bare, capture_output=True, timeout=120).returncode
    script.remember_ros(script.site_packages())
    subprocess.run(start_ros, env=bare, check=True, timeout=120)
