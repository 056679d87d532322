"""What each DDS must be told before ROS starts. Whatever the user has set for it comes first."""

import os
from collections.abc import Mapping
from pathlib import Path

_FOLDER = Path(__file__).parent


def middleware_settings(environment: Mapping[str, str] = os.environ) -> dict[str, str]:
    """The variables to add. Each DDS reads only its own, so it does not matter which is in use."""
    # Cyclone reads a list of files in turn, so the user's can follow ours.
    ours, theirs = str(_FOLDER / "cyclonedds.xml"), environment.get("CYCLONEDDS_URI", "")
    added = {} if ours in theirs else {"CYCLONEDDS_URI": f"{ours},{theirs}".rstrip(",")}
    if not {"FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE"} & set(environment):
        added["FASTRTPS_DEFAULT_PROFILES_FILE"] = str(_FOLDER / "fastdds.xml")
    if environment.get("ROS_DISCOVERY_SERVER"):  # a plain client hears only of the topics that it has asked for
        added["ROS_SUPER_CLIENT"] = "TRUE"
    return added
