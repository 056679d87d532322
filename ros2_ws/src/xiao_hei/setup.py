"""For colcon. pip builds one wheel of all the packages from the repository's pyproject.toml."""

from pathlib import Path

from setuptools import find_packages, setup

setup(
    name="xiao_hei",
    version="0.1.0",
    packages=find_packages(),
    package_data={"": ["*.*", "*/*.*"]},
    exclude_package_data={"": ["*.pyc"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/xiao_hei"]),
        ("share/xiao_hei", ["package.xml"]),
        ("share/xiao_hei/launch", [str(file) for file in Path("launch").glob("*.launch.py")]),
        ("share/xiao_hei/config", [str(file) for file in Path("xiao_hei/config").iterdir()]),
    ],
    entry_points={"console_scripts": ["xiao-hei = xiao_hei.cli:main"]},
)
