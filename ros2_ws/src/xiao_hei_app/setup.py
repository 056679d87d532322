"""For colcon. pip builds one wheel of all the packages from the repository's pyproject.toml."""

from setuptools import find_packages, setup

PROGRAMS = {
    "app_node": "xiao_hei_app.nodes.app",
    "guard_node": "xiao_hei_app.nodes.guard",
    "bag_player": "xiao_hei_app.nodes.player",
}

setup(
    name="xiao_hei_app",
    version="0.1.0",
    packages=find_packages(),
    package_data={"": ["*.*", "*/*.*"]},
    exclude_package_data={"": ["*.pyc"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/xiao_hei_app"]),
        ("share/xiao_hei_app", ["package.xml"]),
    ],
    entry_points={
        "console_scripts": [f"{name} = xiao_hei_core.environment:main" for name in PROGRAMS],
        "xiao_hei_core.programs": [f"{name} = {module}" for name, module in PROGRAMS.items()],
    },
)
