"""For colcon. pip builds one wheel of all the packages from the repository's pyproject.toml."""

from setuptools import find_packages, setup

setup(
    name="household_mcp_bridge",
    version="0.1.0",
    packages=find_packages(),
    package_data={"": ["*.*", "*/*.*"]},
    exclude_package_data={"": ["*.pyc"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/household_mcp_bridge"]),
        ("share/household_mcp_bridge", ["package.xml"]),
    ],
    entry_points={"console_scripts": ["bridge_node = household_mcp_bridge.nodes.bridge:main"]},
)
