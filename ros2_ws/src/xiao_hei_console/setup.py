"""For colcon. pip builds one wheel of all the packages from the repository's pyproject.toml."""

from setuptools import find_packages, setup

setup(
    name="xiao_hei_console",
    version="0.1.0",
    packages=find_packages(),
    package_data={"": ["*.*", "*/*.*"]},
    exclude_package_data={"": ["*.pyc"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/xiao_hei_console"]),
        ("share/xiao_hei_console", ["package.xml"]),
    ],
)
