"""For colcon. pip builds one wheel of all the packages from the repository's pyproject.toml."""

from pathlib import Path

from setuptools import find_packages, setup

setup(
    name="xiao_hei_core",
    version="0.1.0",
    project_urls={"Clone": str(Path(__file__).resolve().parent.parent.parent.parent)},  # where `environment` looks
    packages=find_packages(),
    package_data={"": ["*.*", "*/*.*"]},
    exclude_package_data={"": ["*.pyc"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/xiao_hei_core"]),
        ("share/xiao_hei_core", ["package.xml"]),
    ],
)
