"""A run as one self-contained page."""

import base64
import io
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from xiao_hei_core.executive.record import Record
from xiao_hei_core.files import write_atomically
from xiao_hei_core.language import Answer
from xiao_hei_core.perception.keyframes import KeyFrame
from xiao_hei_core.scene.box import Box
from xiao_hei_core.trace import Trace
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.pictures import draw_detections, draw_outlines, draw_world
from xiao_hei_core.world.world import World

FRAMES_SHOWN = 12
CALLS_PICTURED = 60  # the latest; the pictures of earlier calls stay in the run folder
LONGEST_PAUSE_S = 20.0  # before a resume; a longer one is drawn this long, or a night would squeeze the rest out
_NO_SECTIONS = dict.fromkeys(("scene", "goal", "tools"))
_PAGES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)


def write_report(folder: Path, sections: dict[str, Any]) -> None:
    write_atomically(folder / "report.html", _PAGES.get_template("report.html").render(_NO_SECTIONS | sections))


def world_sections(world: World, question: str | None, answer: Answer | None, trace: Trace) -> dict[str, Any]:
    perception, events, known = world.perception, trace.recent(), world.scene().by_id
    meant = [known[number].box for number in _chosen_ids(answer) if number in known]
    box = (answer and answer.box) or next(iter(meant), None)
    best = sorted(perception.key_frames, key=lambda frame: -frame.richness)[:FRAMES_SHOWN]
    showing = perception.key_frames.best_of(box) if box else None
    return {
        "title": question or "The map",
        "question": question,
        "answer": answer and answer.shifted(perception.placement.offset),
        "scene": (scene := world.reported()),
        "detector": scene.detector,
        "placed": perception.placement.notice(),
        "map": data_url(draw_world(world, _chosen_ids(answer) or world.objects.moved), "PNG"),
        "answer_view": showing and box and _marked(showing, meant or [box]),
        "frames": [(frame.stamp, _shown(frame)) for frame in sorted(best, key=lambda frame: frame.stamp)],
        "timing": perception.timing.to_json(),
        "ended": next((event["reason"] for event in reversed(events) if event["event"] == "exploration_ended"), None),
        "events": events,
        "calls": _calls(events, trace.folder),
    }


def goal_sections(reply: Json, record: Record) -> dict[str, Any]:
    """Its attempts, failures and interventions on a timeline."""
    attempts, events = record.attempts, record.events
    story = [(each["finished_at"], each) for each in attempts] + [(each["at"], each) for each in events]
    stamps = sorted({*(each["started_at"] for each in attempts), *(stamp for stamp, _ in story)})
    resumes = {each["at"] for each in events if each["event"] == "resume"}
    seconds, total = dict.fromkeys(stamps[:1], 0.0), 0.0
    for before, stamp in pairwise(stamps):
        pause = (datetime.fromisoformat(stamp) - datetime.fromisoformat(before)).total_seconds()
        seconds[stamp] = total = total + (min(pause, LONGEST_PAUSE_S) if stamp in resumes else pause)
    goal = {
        "reply": reply,
        "attempts": attempts,
        "events": [each for each in events if each["event"] != "reset"],
        "story": [(seconds[stamp], entry) for stamp, entry in sorted(story, key=lambda each: each[0])],
        "share": {stamp: round(100 * value / (total or 1), 2) for stamp, value in seconds.items()},
        "total": total,
    }
    return {"title": reply["summary"]["global_goal"], "detector": reply["detector"], "goal": goal}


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
    return data_url(draw_detections(frame.image(), frame.detections or ()))


def _marked(frame: KeyFrame, boxes: Sequence[Box]) -> str:
    return data_url(draw_outlines(frame.image(), [frame.outline_of(box) for box in boxes if frame.shows(box)]))


def _chosen_ids(answer: Answer | None) -> list[int]:
    if answer is None:
        return []
    return (
        [number for leg in answer.legs if not leg.room for number in leg.object_ids] if answer.legs else [*answer.named]
    )
