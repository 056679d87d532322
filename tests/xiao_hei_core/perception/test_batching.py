"""A recording is read several frames at a time, and gives one result however long each takes."""

import random
import threading
import time

import pytest

from xiao_hei_core.errors import DetectorUnavailable, InputError
from xiao_hei_core.perception import batching
from xiao_hei_core.replay import replay
from xiao_hei_core.scene.files import load_scene
from xiao_hei_core.sensing import settling


class Uneven:
    name = "shades"

    def __init__(self, room, at_once, away_at=None):
        self.at_once, self._room, self._away_at, self._rng = at_once, room, away_at, random.Random(at_once)
        self.threads = set()

    def detect(self, frame, classes):
        self.threads.add(threading.get_ident())
        if frame.stamp == self._away_at:
            self._away_at = None
            raise DetectorUnavailable("it is starting again")
        time.sleep(self._rng.uniform(0, 0.05))
        return self._room.detect(frame, classes)


def test_neither_the_order_of_replies_nor_a_lost_one_shows_in_the_scene(room, settings):
    frames, many = room.walk(), Uneven(room, 3)
    alone = replay(frames, room, settings, None)
    assert {each.label for each in alone.objects} == set(room.things)
    assert replay(frames, many, settings, None) == alone and len(many.threads) > 1
    assert replay(frames, Uneven(room, 2, away_at=frames[0].stamp), settings, None) == alone


def test_a_recording_that_breaks_off_keeps_what_its_last_frames_showed(room, settings, tmp_path, monkeypatch):
    monkeypatch.setattr(batching, "LAG", 100)
    monkeypatch.setattr(settling, "AHEAD_FRAMES", 10)

    def cut_short():
        yield from room.walk()
        raise InputError("the file is cut short")

    with pytest.raises(InputError, match="cut short"):
        replay(cut_short(), room, settings, tmp_path)
    assert {each.label for each in load_scene(tmp_path / "scene.json").objects} == set(room.things)


def test_a_detectors_refusal_ends_the_replay(room, settings):
    class Refusing:
        name = "refusing"

        def detect(self, frame, classes):
            raise InputError("the image is too large")

    with pytest.raises(InputError, match="too large"):
        replay(room.walk(), Refusing(), settings, None)
