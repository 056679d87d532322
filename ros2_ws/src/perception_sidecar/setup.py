"""For colcon. pip builds one wheel of all the packages from the repository's pyproject.toml."""

from setuptools import find_packages, setup

PROGRAMS = {"sidecar": "perception_sidecar"}

setup(
    name="perception_sidecar",
    version="0.1.0",
    packages=find_packages(),
    package_data={"": ["*.*", "*/*.*"]},
    exclude_package_data={"": ["*.pyc"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/perception_sidecar"]),
        ("share/perception_sidecar", ["package.xml"]),
    ],
    entry_points={
        "console_scripts": [f"{name} = xiao_hei_core.environment:main" for name in PROGRAMS],
        "xiao_hei_core.programs": [f"{name} = {module}" for name, module in PROGRAMS.items()],
    },
)
