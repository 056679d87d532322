"""The whole ROS 2 stack in one home, asked for an object and timed."""

import json
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from perception_sidecar.detectors import load_detector, load_examiner
from perception_sidecar.server import serve_in_thread
from xiao_hei_core.errors import InputError, unknown
from xiao_hei_core.ports import Detector
from xiao_hei_core.scene.files import load_scene
from xiao_hei_core.settings import Settings
from xiao_hei_eval.harnesses.processes import last_line, resident_mb
from xiao_hei_eval.harnesses.simulators import LOG_FILE, launch_sim
from xiao_hei_eval.questions import Question, grade
from xiao_hei_sim import World

SLOWEST = 20  # wall seconds for each of a question's, beyond which a launch is given up
SAMPLE_S = 0.5
SECOND_LOOK_SHARE = 1 / 3  # of a picture's time


def find_launched(
    world: World,
    settings: Settings,
    out: Path,
    show: Callable[[str], None],
    simulator: str,
    label: str,
    slowed_s: float,
) -> dict[str, Any]:
    if label not in (labels := {piece.label for piece in world.home.pieces}):
        raise unknown(f"object in {world.home.name} {world.seed}:", label, sorted(labels))
    text, cpu_before = f"Find the {label}.", _children_cpu_s()
    arguments = {"simulator": simulator, "question": text, "once": "true", "out": out}
    limit_s = SLOWEST * settings.nav_task1_max_question_s
    show(f"{world.home.name} {world.seed}: {text}")
    with (
        tempfile.TemporaryDirectory() as scratch,
        _slowed(settings, slowed_s) if slowed_s else nullcontext(dict[str, str]()) as sidecar,
        launch_sim(world, arguments | sidecar, settings, Path(scratch)) as launch,
    ):
        deadline, memory = time.monotonic() + limit_s, 0.0
        while launch.poll() is None and time.monotonic() < deadline:
            memory = max(memory, resident_mb(launch.pid))
            time.sleep(SAMPLE_S)
        if launch.returncode is None:
            raise InputError(f"the launch did not end within {limit_s:.0f} s; see {out}")
        if launch.returncode:
            raise InputError(f"the launch failed: {last_line(Path(scratch, LOG_FILE))}")
    answer, timing, simulation = (
        json.loads((out / f"{name}.json").read_text()) for name in ("answer", "timing", "simulation")
    )
    truth = load_scene(out / "truth.json")
    meant = [thing.object_id for thing in truth.objects if thing.label == label]
    questions = (Question(text=text, type="object_reference", object_id=object_id) for object_id in meant)
    return {
        "seed": world.seed,
        "found": any(grade(question, answer, [], truth) for question in questions),
        "seconds": simulation["seconds"],
        "contacts": simulation["contacts"],
        "real_time_factor": round(timing["robot_seconds"] / max(timing["seconds"], 1e-3), 2),
        "fused_hz": round((timing["frames_fused"] - 1) / max(timing["robot_seconds"], 1e-3), 2),
        "detected_hz": round(timing["frames_detected"] / max(timing["robot_seconds"], 1e-3), 2),
        "detect_ms": round(timing["detect_ms"]["p50"]),
        "cpu_s": round(_children_cpu_s() - cpu_before),
        "peak_mb": round(memory),
    }


@contextmanager
def _slowed(settings: Settings, seconds: float) -> Iterator[dict[str, str]]:
    """The launch arguments for a sidecar of this process, which takes as long as a slow computer's would."""

    def taking(seconds: float, work: Callable[..., Any]) -> Callable[..., Any]:
        def slowly(*arguments: Any) -> Any:
            done, result = time.monotonic() + seconds, work(*arguments)
            time.sleep(max(0.0, done - time.monotonic()))
            return result

        return slowly

    detector, examine = load_detector(settings), load_examiner(settings)
    slow = cast(Detector, SimpleNamespace(name=detector.name, detect=taking(seconds, detector.detect)))
    with serve_in_thread(slow, examine=examine and taking(seconds * SECOND_LOOK_SHARE, examine)) as url:
        yield {"perception_base_url": url}


def _children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
