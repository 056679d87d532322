"""A run as one self-contained page."""

import base64
import io
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.language import Answer, Query
from xiao_hei_core.perception import Perception
from xiao_hei_core.runs.pictures import draw_detections, draw_run
from xiao_hei_core.runs.trace import Trace
from xiao_hei_core.scene.graph import with_relations
from xiao_hei_core.scene.keyframes import KeyFrame

FRAMES_SHOWN = 12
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
        answer=answer,
        scene=scene,
        map=data_url(draw_run(perception.grid, scene, trail, _chosen_ids(answer)), "PNG"),
        answer_view=showing and _shown(showing),
        frames=[(frame.stamp, _shown(frame)) for frame in sorted(best, key=lambda frame: frame.stamp)],
        timing=perception.timing.to_json(),
        ended=next((event["reason"] for event in reversed(events) if event["event"] == "exploration_ended"), None),
        events=events,
    )


def data_url(image: Image.Image, form: str = "JPEG") -> str:
    file = io.BytesIO()
    image.save(file, form)
    return f"data:image/{form.lower()};base64,{base64.b64encode(file.getvalue()).decode()}"


def _shown(frame: KeyFrame) -> str:
    return data_url(draw_detections(frame.image(), frame.detections))


def _chosen_ids(answer: Answer | None) -> list[int]:
    if answer is None:
        return []
    on_route = [object_id for leg in answer.legs for object_id in leg.object_ids]
    return [*answer.object_ids, *on_route, *([] if answer.object_id is None else [answer.object_id])]
