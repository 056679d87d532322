"""A run as one self-contained page."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.language import Answer, Query
from xiao_hei_core.perception.keyframes import KeyFrame
from xiao_hei_core.perception.pipeline import Perception
from xiao_hei_core.scene.graph import with_relations
from xiao_hei_core.scene.placing import reported
from xiao_hei_core.trace import Trace
from xiao_hei_core.world.pictures import draw_detections, draw_run

FRAMES_SHOWN = 12
CALLS_PICTURED = 60  # the latest; the pictures of earlier calls stay in the run folder
_PAGES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)


def render_report(
    perception: Perception, query: Query | None, answer: Answer | None, trail: Sequence[Pose2D], trace: Trace
) -> str:
    scene, frames = with_relations(perception.scene()), list(perception.key_frames)
    box = answer and answer.box
    best = sorted(frames, key=lambda frame: -frame.richness)[:FRAMES_SHOWN]
    showing = perception.key_frames.best_of(box) if box else None
    events = trace.recent()
    return _PAGES.get_template("report.html").render(
        query=query,
        answer=answer and answer.shifted(perception.placement.offset),
        scene=reported(scene, perception.placement),
        placed=perception.placement.notice(),
        map=data_url(draw_run(perception.grid, scene, trail, _chosen_ids(answer)), "PNG"),
        answer_view=showing and _shown(showing),
        frames=[(frame.stamp, _shown(frame)) for frame in sorted(best, key=lambda frame: frame.stamp)],
        timing=perception.timing.to_json(),
        ended=next((event["reason"] for event in reversed(events) if event["event"] == "exploration_ended"), None),
        events=events,
        calls=_calls(events, trace.folder),
    )


def data_url(image: Image.Image, form: str = "JPEG") -> str:
    file = io.BytesIO()
    image.save(file, form)
    return f"data:image/{form.lower()};base64,{base64.b64encode(file.getvalue()).decode()}"


def _calls(events: Sequence[dict[str, Any]], folder: Path | None) -> list[dict[str, Any]]:
    """Each call to Claude with its reply, if one has come, and its pictures as they were sent."""
    replies = {event["call"]: event for event in events if event["event"] == "claude_reply"}
    calls: list[dict[str, Any]] = [
        event | {"reply": replies.get(event["call"])} for event in events if event["event"] == "claude_call"
    ]
    for call in calls[-CALLS_PICTURED:] if folder else ():
        files = [(image["caption"], Path(folder or "", image["file"])) for image in call["images"]]
        call["pictures"] = [
            (caption, f"data:image/{file.suffix[1:]};base64,{base64.b64encode(file.read_bytes()).decode()}")
            for caption, file in files
            if file.exists()
        ]
    return calls


def _shown(frame: KeyFrame) -> str:
    return data_url(draw_detections(frame.image(), frame.detections))


def _chosen_ids(answer: Answer | None) -> list[int]:
    if answer is None:
        return []
    on_route = [object_id for leg in answer.legs for object_id in leg.object_ids]
    return [*answer.object_ids, *on_route, *([] if answer.object_id is None else [answer.object_id])]
