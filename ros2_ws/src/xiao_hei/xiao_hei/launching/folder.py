"""A launch's run folder."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from xiao_hei.launching.arguments import LaunchOptions
from xiao_hei_app.options import AppOptions
from xiao_hei_core.perception.atlas import read_earlier
from xiao_hei_core.runs import earlier
from xiao_hei_core.runs.claim import claim_for_launch
from xiao_hei_core.settings import Settings

_READ = ("world_file", "bag", "base_map", "nav2_map", "nav2_params")


def claim_folder(
    name: str, values: Mapping[str, Any], launch: LaunchOptions, app: AppOptions, settings: Settings
) -> None:
    """The last step of planning, so that a refused launch moves nothing. This process must outlive the nodes."""
    assert app.out is not None
    read_earlier(settings.start_from)
    writes = [*(earlier.BRIDGE if launch.mode == "mcp" else earlier.AGENT), "running.json"]
    writes += earlier.SIMULATED if name == "sim" else ()
    writes += ["bag"] * (app.record and app.bag is None) + ["nav2.yaml"] * (launch.nav2 and launch.nav2_params is None)
    reads = [settings.start_from, *(Path(values[key]) for key in _READ if values.get(key))]
    claim_for_launch(app.out, writes, reads, os.getpid())
