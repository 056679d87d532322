"""What only the simulator knows about a run, added to the run folder when it is over."""

import json
from pathlib import Path

from xiao_hei_core.files import write_atomically
from xiao_hei_core.scene.files import save_scene
from xiao_hei_sim.world import World

SIMULATION_VERSION = 1


def save_record(world: World, out: Path) -> None:
    """Write truth.json, and simulation.json with the contacts and the true path."""
    save_scene(world.truth(), out / "truth.json")
    simulation = {
        "format": "xiao_hei.simulation",
        "version": SIMULATION_VERSION,
        "simulator": world.simulator,
        "home": world.home.name,
        "seed": world.seed,
        "robot": world.body.name,
        "seconds": world.time,
        "contacts": world.contacts,
        "path": [[round(value, 3) for value in pose] for pose in world.path],
    }
    write_atomically(out / "simulation.json", json.dumps(simulation))
