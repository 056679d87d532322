"""Any recording as a stream of readings: a bag, a folder of posed RGB-D images, or a phone scan. No ROS is needed."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from xiao_hei_app.bags.reading import read_bag
from xiao_hei_app.recordings import posed
from xiao_hei_app.recordings.shots import frames_of
from xiao_hei_app.sensors.assembler import Reading
from xiao_hei_app.sensors.choosing import TopicChoice
from xiao_hei_core.settings import Settings

__all__ = ["TopicChoice", "read_recording"]

_LAYOUTS = (posed,)


def read_recording(path: Path | str, settings: Settings, topics: TopicChoice | None = None) -> Iterator[Reading]:
    """Stream a recording's frames, thinned to `settings.vlm_tick_hz`, with any scans or terrain.

    One that gives no frame raises `InputError` at once. `topics` chooses among a bag's cameras.
    """
    path = Path(path)
    for layout in _LAYOUTS:
        if layout.holds(path):
            frames = frames_of(path, layout.shots(path, settings), settings)
            return chain([next(frames)], frames)
    return read_bag(path, settings, topics)
