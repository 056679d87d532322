"""A robot that keeps its memory over five days in a home that changes, and is then taught things from photos."""

import math
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from PIL import Image

from xiao_hei_core.language import Answer
from xiao_hei_core.scene.model import Room, Scene
from xiao_hei_core.settings import Settings
from xiao_hei_eval.benchmarks.days import Day, alike, next_day, photographs, single_things, stocked
from xiao_hei_eval.episode import Episode, open_episode
from xiao_hei_sim import World
from xiao_hei_sim.homes import Home, Piece

SAME_PLACE_M = 0.3  # between the middles of an answer's box and the true one
SAME_ROOM_IOU = 0.8
KINDS_TAUGHT = 2

Row = dict[str, Any]


def try_days(world: World, settings: Settings, out: Path, show: Callable[[str], None], days: int) -> list[Row]:
    """A row for each question, each day's rooms and each thing taught."""
    settings = settings.model_copy(update={"memory": out / "memory", "start_from": None, "guess": False})
    shutil.rmtree(out / "memory", ignore_errors=True)  # of a run that was cut off
    rng, rows = np.random.default_rng(world.seed), list[Row]()
    home = stocked(world.home, rng)
    known = single_things(home, rng)[:1]  # it is never moved, and is asked for first each day
    first_rooms: Sequence[Room] = ()
    for number in range(1, days + 2):
        day = Day(home) if number == 1 else next_day(home, known, rng) if number <= days else Day(home)
        home, triples = (day.home, []) if number <= days else alike(day.home, KINDS_TAUGHT, rng)
        today = World(home, world.body.name, world.seed + 1000 * number)

        def watch(episode: Episode, number: int = number) -> None:
            show(f"day {number}: {episode.agent.phase}, {episode.world.time:.0f} s")

        with open_episode(today, settings, out / f"day_{number}", watch) as episode:
            if number > days:
                found = list(_taught(episode, triples, out / "photos", rng))
            else:
                asked = [("cold" if number == 1 else "known", piece) for piece in known] + day.changes
                found = [_where(episode, *each, before=day.before) for each in asked]
                if number == 1:
                    episode.ask("What do you see?")  # the rest of the home
            scene = episode.agent.scene()
        first_rooms = first_rooms or scene.rooms
        found.append({"what": "rooms", "right": _same_rooms(first_rooms, scene)})
        rows += [{"seed": world.seed, "day": number, "detector": scene.detector} | row for row in found]
    return rows


def summary(rows: Sequence[Row]) -> Row:
    def of(*kinds: str) -> list[Row]:
        return [row for row in rows if row["what"] in kinds]

    def rate(some: list[Row]) -> str:
        return f"{sum(row['right'] for row in some)} of {len(some)}"

    def mean(some: list[Row]) -> float:
        return round(float(np.mean([row["seconds"] for row in some] or [0.0])), 1)

    asked = of("known", "moved", "added", "removed")
    return {
        "detector": rows[0]["detector"],
        "where_right": rate(asked),
        **{f"where_{kind}": rate(of(kind)) for kind in ("known", "moved", "added", "removed")},
        "stale_and_sure": sum(row["stale"] and row["sure"] for row in asked),
        "rooms_same": rate(of("rooms")),
        "cold_s": mean(of("cold")),
        "known_s": mean(of("known")),
        "taught_right": rate(of("taught")),
    }


def _where(episode: Episode, what: str, piece: Piece, before: Home | None) -> Row:
    """The time runs to the end of the drive."""
    began, answer = episode.world.time, episode.ask(f"Where is the {piece.label}?")
    was = next((each for each in (before.pieces if before else ()) if each.object_id == piece.object_id), None)
    right = not answer.named if what == "removed" else _names(answer, episode, piece)
    return {
        "what": what,
        "question": f"Where is the {piece.label}?",
        "say": answer.say,
        "right": right,
        "stale": not right and what in ("moved", "removed") and was is not None and _names(answer, episode, was),
        "sure": answer.sure,
        "seconds": round(episode.world.time - began, 1),
    }


def _taught(episode: Episode, triples: list[list[Piece]], folder: Path, rng: np.random.Generator) -> Iterator[Row]:
    """Each of three of a kind in turn is "my mug", from photos taken somewhere else in the home."""
    folder.mkdir(exist_ok=True)
    for piece in (piece for triple in triples for piece in triple):
        files = []
        for number, image in enumerate(photographs(episode.world.home, piece, 1 + piece.object_id % 3, rng)):
            files.append(folder / f"{piece.object_id}_{number}.jpg")
            Image.fromarray(image).save(files[-1])
        episode.ask(f"This is my {piece.label}.", photos=files)
        answer = episode.ask(f"Where is my {piece.label}?", drive=False)
        episode.agent.cancel()
        right = _names(answer, episode, piece)
        yield {"what": "taught", "question": f"Where is my {piece.label}?", "say": answer.say, "right": right}


def _names(answer: Answer, episode: Episode, piece: Piece) -> bool:
    """First, if it lists several."""
    thing = episode.agent.scene().by_id.get(answer.named[0]) if answer.named else None
    place = answer.position or (thing.position if thing else None)
    return place is not None and math.dist(place, piece.box.position) <= SAME_PLACE_M


def _same_rooms(first: Sequence[Room], scene: Scene) -> bool:
    now = {room.room_id: room for room in scene.rooms}

    def is_kept(room: Room) -> bool:
        one, other = (shapely.Polygon(each.outline).buffer(0) for each in (room, now[room.room_id]))
        return (
            room.name == now[room.room_id].name and one.intersection(other).area > SAME_ROOM_IOU * one.union(other).area
        )

    return now.keys() == {room.room_id for room in first} and all(map(is_kept, first))
