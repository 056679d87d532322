"""How fast a whole recording is mapped beside transformers' detector alone, and what passing over frames costs."""

import json
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from perception_sidecar.client import SidecarClient
from xiao_hei_app.recordings import read_recording
from xiao_hei_core.files import write_atomically, write_json
from xiao_hei_core.ports import Detector
from xiao_hei_core.replay import replay
from xiao_hei_core.scene.files import load_scene, save_scene
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.scene.vocabulary import Vocabulary, kind_of
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.settings import Settings
from xiao_hei_eval.episode import Episode, open_episode
from xiao_hei_eval.mapping import compare
from xiao_hei_eval.real import scan_scores
from xiao_hei_sim import World

TIMED_FRAMES = 6  # transformers' time does not depend on what a picture shows


def record(world: World, settings: Settings, folder: Path, limit_s: float) -> Path:
    """Explore by the simulator's labels, and keep every frame as a folder of posed images with its truth."""
    rows: list[str] = []

    def keep(episode: Episode) -> None:
        frame = episode.robot.frame()
        assert frame.depth is not None
        Image.fromarray(frame.image).save(folder / "rgb" / f"{len(rows):04}.jpg", quality=95)
        millimetres = (np.nan_to_num(frame.depth.metres) * 1000).round().astype(np.uint16)
        Image.fromarray(millimetres).save(folder / "depth" / f"{len(rows):04}.png", compress_level=1)
        rows.append(
            " ".join(map(str, [frame.stamp, *frame.pose[:3, 3], *Rotation.from_matrix(frame.pose[:3, :3]).as_quat()]))
        )

    for name in ("rgb", "depth"):
        (folder / name).mkdir(parents=True)
    with open_episode(world, settings.model_copy(update={"detector": "sim-labels"}), None, keep) as episode:
        episode.run_until(lambda: episode.agent.phase == "idle", limit_s)
    write_atomically(folder / "poses.txt", "\n".join(rows))
    write_json(folder / "camera.json", asdict(world.camera))
    save_scene(world.truth(), folder / "truth.json")
    return folder


def measure(
    recording: Path, ours: SidecarClient, theirs: Detector, settings: Settings, out: Path, show: Callable[[str], None]
) -> dict[str, Any]:
    """Our time runs from opening the recording until the report is written. Both models are loaded beforehand."""
    show(f"{recording.name}: transformers")
    frames = list(
        islice((each for each in read_recording(recording, settings) if isinstance(each, Frame)), TIMED_FRAMES)
    )
    prompts, seconds = Vocabulary().prompts, []
    with ThreadPoolExecutor(len(frames)) as pool:  # together, which loads all that a replay uses
        list(pool.map(lambda detect: detect(), [ours.in_turn(frame, prompts) for frame in frames]))
    for frame in frames[:1] + frames:
        started = time.perf_counter()
        theirs.detect(frame, prompts)
        seconds.append(time.perf_counter() - started)
    figures: dict[str, Any] = {"recording": recording.name, "detector": ours.name}
    for every_frame, prefix in ((False, ""), (True, "every_frame_")):
        show(f"{recording.name}: {'every frame' if every_frame else 'the frames that are worth it'}")
        ours.forget_looks()
        chosen, folder = settings.model_copy(update={"detect_every_frame": every_frame}), out / f"{prefix}run"
        started = time.perf_counter()
        scene = replay(read_recording(recording, settings), ours, chosen, folder)
        taken, timing = time.perf_counter() - started, json.loads((folder / "timing.json").read_text())
        speed_up = timing["frames_fused"] * float(np.median(seconds[1:])) / taken
        own = {"frames_detected": timing["frames_detected"], "seconds": round(taken, 1), "speed_up": round(speed_up, 1)}
        own |= {"objects": len(scene.objects)} | _scores(scene, recording)
        figures |= {"frames": timing["frames_fused"]} | {prefix + name: value for name, value in own.items()}
    return figures | {"transformers_detect_ms": round(1000 * float(np.median(seconds[1:])))}


def _scores(scene: Scene, recording: Path) -> dict[str, float]:
    """By whatever truth lies in the recording's folder."""
    if (file := recording / "landmarks.json").is_file():
        landmarks = json.loads(file.read_text())["landmarks"]
        found = [each for each in scene.objects if any(_is_of_kind(each, mark["label"]) for mark in landmarks)]
        right = sum(
            any(
                _is_of_kind(each, mark["label"]) and math.dist(each.position[:2], mark["xy"]) <= mark["radius_m"]
                for each in found
            )
            for mark in landmarks
        )
        return {"precision": round(right / max(1, len(found)), 3), "recall": round(right / len(landmarks), 3)}
    if not (file := recording / "truth.json").is_file():
        return {}
    if (shown := recording / "frames_with_points.json").is_file():
        frames = {int(number): count for number, count in json.loads(shown.read_text()).items()}
        figures = scan_scores.figures([scan_scores.judge(scene, load_scene(file), frames)])
    else:
        figures = compare(scene, load_scene(file)).to_json()
    return {name: figures[name] for name in ("precision", "recall")}


def _is_of_kind(thing: SceneObject, label: str) -> bool:
    return label in (thing.label, kind_of(thing.label).family)
