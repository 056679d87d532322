"""Moving an earlier run out of a new one's way. Files that are no run's are neither moved nor overwritten."""

import logging
import re
import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import writing
from xiao_hei_core.interrupts import uninterrupted

EARLIER = "earlier"
ENDS_BYTES = 4096  # a file of ours says so within this much of its start or its end

# What each kind of run writes, as patterns.
_MAPPED = ("scene.json", "map.yaml", "zones.json", "photos.json", "trace.jsonl", "report.html")
SIMULATED = ("truth.json", "simulation.json", "world.json")
AGENT = (*_MAPPED, "answer.json", "config.json", "timing.json")
BRIDGE = (
    *AGENT, "goal_contract.json", "agent_view.json", "runtime_metric_map.json", "run_result.json",
    "private_evaluation.json",
)  # fmt: skip
SCORED = ("mapping.json", "mapping.png")
GOAL = ("plan.json", "progress.json", "result.json", "report.html")
EXPORT = ("world.sdf", "robot.urdf", "ros_gz_bridge.yaml", "CREDITS.txt", "truth.json")
RECORDED = ".xiao_hei.recording"  # in a bag that a run made

_MARKED = {
    *AGENT,
    *BRIDGE,
    *SIMULATED,
    *GOAL,
    *SCORED,
    *EXPORT,
    "running.json",
    "nav2.yaml",
    "job.json",
    "trials.jsonl",
}
_MARK = re.compile(
    rb'"format"\s*:\s*"xiao_hei\.|"as_written"\s*:|<title>Xiao Hei|<uri>meshes/room_1\.glb'
    rb"|^# xiao_hei\.|^image: map_\d+x\d+[+-]",
    re.MULTILINE,
)
# What cannot say whose it is goes with the file that it was written with. A truth.json may well be the user's.
_PICTURE = "map_[0-9]*x[0-9]*[+-]*[+-]*.pgm"
_COMPANIONS = {
    "map.yaml": (_PICTURE,),
    "mapping.json": ("mapping.png",),
    "trace.jsonl": ("trace_[0-9]*.jsonl", "claude/[0-9][0-9][0-9]*-[0-9]*.*"),
    "simulation.json": ("truth.json", "gazebo.log", "launch.log"),
    "progress.json": ("logs/subtasks.jsonl", "logs/events.jsonl", "tools/[0-9][0-9][0-9]"),
    # A world names its furniture's meshes by their whole paths, so those stay.
    "world.sdf": (*EXPORT[1:], "meshes/room_[0-9]*.glb"),
}

logger = logging.getLogger(__name__)


def set_aside(
    folder: Path, writes: Collection[str], reads: Iterable[Path | None] = (), also: Iterable[Path] = ()
) -> None:
    """`writes` names the new run's files. What it `reads` stays, and is copied instead; a folder stands for its map.

    `also` are files further down that the caller knows for the earlier run's.
    """
    with writing(folder):
        earlier, needed = {*run_files(folder, writes), *also}, _needed(reads)
        for file in (folder / name for name in writes):
            if file not in earlier and file.exists() and (file.is_dir() or file.stat().st_size):
                raise InputError(f"{file} is no run's, and would be overwritten; move it, or choose another folder")
        kept = [file for file in earlier if any(each.is_relative_to(file.resolve()) for each in needed)]
        moved = [file for file in earlier if file not in kept]
        copied = [file for file in kept if file.is_file()]
        if moved or any(file.name in writes for file in copied):
            move_aside(folder, moved, copied)


def run_files(folder: Path, writes: Collection[str] = ()) -> set[Path]:
    names = {name for name in _MARKED if (name != "truth.json" or name in writes) and _is_marked(folder / name)}
    companions = (each for name in names for each in _COMPANIONS.get(name, ()))
    bags = (bag for each in ("bag", "bag_[0-9]*") for bag in folder.glob(each) if (bag / RECORDED).exists())
    return {*(folder / name for name in names), *(file for each in companions for file in folder.glob(each)), *bags}


def holds_a_run(folder: Path) -> bool:
    """Itself, or as a trial or a goal does in a folder within it."""
    return folder.is_dir() and any(run_files(each) for each in (folder, *folder.iterdir()) if each.is_dir())


def move_aside(folder: Path, moved: Collection[Path], copied: Collection[Path] = ()) -> None:
    """Into a new numbered folder within `folder`, where they keep their places. Copies come first: they need room."""
    aside = next(each for number in count(1) if not (each := folder / EARLIER / str(number)).exists())
    with writing(aside), uninterrupted():
        try:
            for file in (*copied, *moved):
                (aside / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            for file in copied:
                (shutil.copytree if file.is_dir() else shutil.copy2)(file, aside / file.relative_to(folder))
        except OSError:
            shutil.rmtree(aside, ignore_errors=True)
            raise
        for file in moved:
            file.rename(aside / file.relative_to(folder))
        for emptied in {file.parent for file in moved} - {folder}:
            with suppress(OSError):
                emptied.rmdir()
    logger.warning("The earlier run in %s is now in %s", folder, aside)


def _is_marked(file: Path) -> bool:
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as content:
                start = content.read(ENDS_BYTES)
                content.seek(max(0, file.stat().st_size - ENDS_BYTES))
                return bool(_MARK.search(start + content.read()))
    return False


def _needed(reads: Iterable[Path | None]) -> set[Path]:
    needed = set()
    for path in (each.expanduser().resolve() for each in reads if each is not None):
        needed |= {path, *(path / name for name in ("scene.json", "map.yaml", "zones.json", "photos.json"))}
        if path.is_dir() or path.name == "map.yaml":
            needed |= set((path if path.is_dir() else path.parent).glob(_PICTURE))
    return needed
