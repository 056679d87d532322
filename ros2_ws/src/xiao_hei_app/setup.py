"""For colcon. pip builds one wheel of all the packages from the repository's pyproject.toml."""

from setuptools import find_packages, setup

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
        "console_scripts": ["app_node = xiao_hei_app.nodes.app:main", "bag_player = xiao_hei_app.nodes.player:main"]
    },
)
