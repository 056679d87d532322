"""For colcon. pip builds one wheel of all the packages from the repository's pyproject.toml."""

from pathlib import Path

from setuptools import find_packages, setup

PROGRAMS = {"xiao-hei": "xiao_hei", "launcher": "xiao_hei.launcher"}

setup(
    name="xiao_hei",
    version="0.1.0",
    packages=find_packages(),
    package_data={"": ["*.*", "*/*.*"]},
    exclude_package_data={"": ["*.pyc"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/xiao_hei"]),
        ("share/xiao_hei", ["package.xml"]),
        ("share/xiao_hei/launch", [str(file) for file in Path("launch").glob("*.py")]),
        ("share/xiao_hei/config", [str(file) for file in Path("xiao_hei/config").iterdir()]),
    ],
    entry_points={
        "console_scripts": [f"{name} = xiao_hei_core.environment:main" for name in PROGRAMS],
        "xiao_hei_core.programs": [f"{name} = {module}" for name, module in PROGRAMS.items()],
    },
)
