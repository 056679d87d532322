"""Explore a home with no question, and score the scene."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import ndimage

from xiao_hei_core.navigation.follower import length
from xiao_hei_core.settings import Settings
from xiao_hei_eval.episode import Episode, Watcher, open_episode
from xiao_hei_eval.mapping import Comparison, save_comparison
from xiao_hei_sim import World


def map_home(world: World, settings: Settings, out: Path, watch: Watcher) -> tuple[Comparison, dict[str, Any]]:
    """The comparison with the truth, and how the exploration went."""
    with open_episode(world, settings, out, watch, witnessed=True) as episode:
        episode.explore()
        assert episode.witness is not None
        return save_comparison(episode.agent.scene(), episode.witness, out), exploration(episode)


def exploration(episode: Episode) -> dict[str, Any]:
    world, grid, events = episode.world, episode.agent.grid, episode.agent.run.trace.recent()
    # Depth samples of a far floor lie further apart than cells.
    floor, in_camera = world.reachable_floor(), ndimage.binary_dilation(grid.layers["nearness"] > 0)
    return {
        "seconds": world.time,
        "path_m": round(length(np.array(world.path)[:, :2]), 1),
        "frames_fused": episode.agent.world.perception.timing.frames_fused,
        "frames_detected": episode.agent.world.perception.timing.frames_detected,
        "floor_mapped": round(float(grid.sample(grid.layers["known"], floor).mean()), 4),
        "floor_seen": round(float(grid.sample(in_camera, floor).mean()), 4),
        "contacts": world.contacts,
        "skipped_waypoints": sum(event["event"] == "skipped" for event in events),
        "ended": next(event["reason"] for event in events if event["event"] == "exploration_ended"),
    }
