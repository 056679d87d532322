"""The two ways in which the project is built: by colcon, and as one wheel."""

import json
import os
import re
import sys
import zipfile
from importlib.metadata import distributions
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "ros2_ws" / "src"
PACKAGES = sorted(file.parent.name for file in SOURCES.glob("*/package.xml"))
KEYS = {"cv2": "python3-opencv", "google": "python3-protobuf"}  # any other is named after its module
LOOK_UP = """
import json, sys
from ament_index_python import get_packages_with_prefixes
json.dump(get_packages_with_prefixes(), sys.stdout)
"""


def source_files(package):
    files = (SOURCES / package / package).rglob("*")
    return {str(f.relative_to(SOURCES / package)) for f in files if f.is_file() and "__pycache__" not in f.parts}


@pytest.fixture(scope="module")
def prefixes(sourced):
    """Where the ament index has each package, after `source install/setup.sh`."""
    return json.loads(sourced(sys.executable, "-c", LOOK_UP).stdout)


def test_the_images_entrypoint_finds_the_command_line_and_leaves_python3_to_the_system(sourced, bare_python):
    path = f"{bare_python.parent}{os.pathsep}{os.defpath}"
    assert "launch" in sourced("xiao-hei", "--help", PATH=path).stdout
    assert sourced("sh", "-c", "command -v python3", PATH=path).stdout == f"{bare_python}3\n"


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
        (built,) = distributions(path=map(str, Path(prefixes[package]).glob("lib/python3*/site-packages")))
        assert built.entry_points.select(group="xiao_hei_core.programs")[executable].module == module


@pytest.mark.parametrize("package", PACKAGES)
def test_a_manifest_names_all_that_is_imported(package):
    """By its key, or in the comment on the libraries that have none to use."""
    manifest = (SOURCES / package / "package.xml").read_text()
    declared = {item.text for item in ElementTree.fromstring(manifest).iter("exec_depend")}
    keyless = re.findall(r"\w+", re.search(r"<!--.*?:(.*?)-->", manifest, re.DOTALL)[1])
    code = "".join(file.read_text() for file in (SOURCES / package / package).rglob("*.py"))
    imported = {one or other for one, other in re.findall(r"^ *(?:import (\w+)|from (\w+)[\w.]* import )", code, re.M)}
    libraries = imported - {package, *sys.stdlib_module_names, *declared, *keyless}
    assert {name for name in libraries if KEYS.get(name, f"python3-{name.lower()}") not in declared} == set()
    assert not [key for key in declared if key.endswith("-pip")]  # `rosdep install` refuses those on Ubuntu 24.04


def test_the_wheel_holds_every_package_with_its_data(run, tmp_path):
    built = run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    assert built.returncode == 0, built.stdout
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert held == set().union(*map(source_files, PACKAGES))
