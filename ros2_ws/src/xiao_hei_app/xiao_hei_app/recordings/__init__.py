"""Any recording as a stream of readings: a bag, a folder of posed RGB-D images, or a phone scan. No ROS is needed."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from xiao_hei_app.bags.reading import read_bag
from xiao_hei_app.bags.storage import storage_files
from xiao_hei_app.recordings import posed, record3d, scannet, stray, tum
from xiao_hei_app.recordings.files import Place, visible
from xiao_hei_app.recordings.shots import frames_of
from xiao_hei_app.sensors.assembler import Reading
from xiao_hei_app.sensors.survey import TopicChoice
from xiao_hei_core.errors import InputError
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.settings import Settings

__all__ = ["TopicChoice", "read_recording"]

_LAYOUTS = (posed, tum, stray, scannet, record3d)
_ARCHIVES = (".r3d", ".zip")
_CURES = {
    ".sens": "export it with ScanNet's SensReader, with images, poses and intrinsics",
    **dict.fromkeys((".tgz", ".tar", ".gz"), "unpack it, and give the folder"),
    **dict.fromkeys((".mp4", ".mov"), "a video has no poses; give the scan's folder, or export it as .r3d"),
    **dict.fromkeys((".svo", ".svo2"), "play it through the ZED ROS 2 wrapper, and record a bag"),
}


def read_recording(path: Path | str, settings: Settings, topics: TopicChoice | None = None) -> Iterator[Reading]:
    """Stream a recording's frames, thinned to `settings.vlm_tick_hz`, with any scans or terrain.

    One that gives no frame raises `InputError` at once. `topics` chooses among a bag's cameras.
    """
    path = Path(path)
    try:
        if not path.exists():
            raise InputError(f"there is no bag at {path}, and no scan; give a recording's folder or file")
        if path.is_file() and path.suffix.lower() in _CURES:
            raise InputError(f"{path} cannot be read as it is; {_CURES[path.suffix.lower()]}")
        if (not _is_scan(path) and storage_files(path)) if path.is_dir() else path.suffix.lower() not in _ARCHIVES:
            return read_bag(path, settings, topics)
        if topics not in (None, TopicChoice()):
            raise InputError(f"{path} is not a bag, so it has no topics or frames to choose from; leave those out")
        frames = _frames(path, settings)
        return chain([next(frames)], frames)
    except PermissionError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None


def _is_scan(folder: Path) -> bool:
    return any((folder / name).is_dir() for name in ("depth", "rgbd"))


def _frames(path: Path, settings: Settings) -> Iterator[Frame]:
    with ExitStack() as stack:
        try:
            folder: Place = path if path.is_dir() else zipfile.Path(stack.enter_context(zipfile.ZipFile(path)))
        except zipfile.BadZipFile:
            raise InputError(f"{path} is not a whole zip archive; copy or export it again") from None
        entries = visible(folder)
        if len(entries) == 1 and entries[0].is_dir():  # as an archive unpacks
            entries = visible(folder := entries[0])
        names = [each.name for each in entries]
        for layout in _LAYOUTS:
            if set(layout.MARKS) & set(names):
                yield from frames_of(path, layout.shots(folder, settings), settings)
                return
    wanted = ", ".join(f"{layout.MARKS[0]} ({layout.NAME})" for layout in _LAYOUTS)
    raise InputError(
        f"{path} holds no .mcap or .db3 or .bag file, and none of {wanted}; give the folder that holds one of those"
    )
