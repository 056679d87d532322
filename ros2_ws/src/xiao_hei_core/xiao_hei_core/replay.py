"""The mapping half of the tick, run over recorded readings."""

import math
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.perception.pipeline import VIEWS_PER_PANORAMA
from xiao_hei_core.ports import Detector
from xiao_hei_core.runs.folder import Run
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.sensing.camera import Panorama
from xiao_hei_core.sensing.frame import Frame, Scan, Terrain
from xiao_hei_core.sensing.settling import settled
from xiao_hei_core.settings import Settings
from xiao_hei_core.world.world import World


def replay(
    frames: Iterable[Frame | Scan | Terrain],
    detector: Detector,
    settings: Settings,
    out: Path | None,
    nouns: Iterable[str] = (),
) -> Scene:
    """Fuse every frame, looking also for `nouns`. The run folder is written however the replay ends."""
    settings = settings.model_copy(update={"memory": None})  # a recording is not how the home is now
    world, now = World(detector, settings, lockstep=True), 0.0
    perception = world.perception
    world.look_for(nouns)
    world.avoids_people = False  # no way is planned
    run = Run(out, settings, world, lambda: now)
    frame_stamp = -math.inf
    with ExitStack() as ending:
        ending.callback(run.close)
        ending.callback(perception.atlas.finish)
        worker = ending.enter_context(perception.of_recording())

        @ending.push
        def take_the_rest(kind: type[BaseException] | None, *_: object) -> None:
            if kind is None or issubclass(kind, Exception):  # Ctrl-C waits for nothing
                worker.ended = True
                world.take_in(None, None)

        for reading in settled(frames, scale_given=settings.depth_scale is not None):
            now = reading.stamp
            if not isinstance(reading, Frame):
                perception.atlas.add_ranges(reading)
                continue
            # A panorama gives a view for each tick that has passed, as it does live.
            ticks = round(min(abs(now - frame_stamp) * settings.vlm_tick_hz, VIEWS_PER_PANORAMA))
            for _ in range(max(1, ticks) if isinstance(reading.camera, Panorama) else 1):
                world.take_in(Pose2D(*reading.pose[:2, 3].tolist()), reading)
            frame_stamp = now
            run.update(None, finished=False)
        run.trace.add("exploration_ended", reason="the recording ended")
    return world.reported()
