"""The two ways in which the project is built: by colcon, and as one wheel."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from shutil import copytree, ignore_patterns
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "ros2_ws" / "src"
PACKAGES = sorted(file.parent.name for file in SOURCES.glob("*/package.xml"))
BUILD_S = 900
LOOK_UP = """
import json, sys
from ament_index_python import get_packages_with_prefixes
json.dump(get_packages_with_prefixes(), sys.stdout)
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=BUILD_S, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def source_files(package):
    files = (SOURCES / package / package).rglob("*")
    return {str(f.relative_to(SOURCES / package)) for f in files if f.is_file() and "__pycache__" not in f.parts}


@pytest.fixture(scope="module")
def entrypoint(tmp_path_factory):
    """Of a copy that `colcon build` has built, as in the Docker image."""
    workspace = tmp_path_factory.mktemp("workspace")
    for folder in ("ros2_ws/src", "launch", "docker"):
        copytree(ROOT / folder, workspace / folder, symlinks=True, ignore=ignore_patterns("__pycache__"))
    (workspace / ".venv").symlink_to(sys.prefix)
    run(workspace / "docker/build-workspace.sh")
    return workspace / "docker/entrypoint.sh"


@pytest.fixture(scope="module")
def prefixes(entrypoint):
    """Where the ament index has each package, after `source install/setup.sh`."""
    return json.loads(run(entrypoint, "python", "-c", LOOK_UP))


def test_the_images_entrypoint_runs_the_command_line_and_ros2_with_the_projects_python(entrypoint, monkeypatch):
    assert "launch" in run(entrypoint, "xiao-hei", "--help")
    Path("ros2").write_text("#!/bin/false\nimport sys, pydantic; print(sys.argv[1:])")
    Path("ros2").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=os.pathsep)
    assert run(entrypoint, "ros2", "launch", "a b") == "['launch', 'a b']\n"


@pytest.mark.parametrize("package", PACKAGES)
def test_colcon_installs_all_of_a_package(prefixes, package):
    site = next(Path(prefixes[package]).glob("lib/python3*/site-packages"))
    assert {name for name in source_files(package) if not (site / name).exists()} == set()


def test_the_launch_files_and_their_nodes_are_found_through_the_ament_index(prefixes):
    from xiao_hei.launching import LAUNCHES
    from xiao_hei.launching.plans import PROGRAMS

    for name in LAUNCHES:
        assert Path(prefixes["xiao_hei"], "share/xiao_hei/launch", f"{name}.launch.py").is_file()
    for package, executable, module in PROGRAMS.values():
        assert os.access(Path(prefixes[package], "lib", package, executable), os.X_OK)
        entry_points = next(Path(prefixes[package]).glob("lib/python3*/site-packages/*.egg-info/entry_points.txt"))
        assert f"{executable} = {module}:main" in entry_points.read_text()


@pytest.mark.parametrize("package", PACKAGES)
def test_a_manifest_names_the_sister_packages_that_are_imported(package):
    declared = {item.text for item in ElementTree.parse(SOURCES / package / "package.xml").iter("exec_depend")}
    code = "".join(file.read_text() for file in (SOURCES / package / package).rglob("*.py"))
    imported = {other for other in PACKAGES if f"from {other}." in code or f"from {other} " in code}
    assert imported - {package} <= declared


def test_the_wheel_holds_every_package_with_its_data(tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert held == set().union(*map(source_files, PACKAGES))
