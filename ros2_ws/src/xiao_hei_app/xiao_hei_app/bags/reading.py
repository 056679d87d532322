"""A bag as a stream of readings."""

import logging
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from xiao_hei_app.bags.storage import Bag, open_bag
from xiao_hei_app.sensors.assembler import Assembler, Reading
from xiao_hei_app.sensors.choosing import COMPRESSED, IMAGE, INFO, SCAN, TF, Survey, TopicChoice, choose_topics
from xiao_hei_app.sensors.rgbd import RgbdAssembler
from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import Settings

PATIENCE_S = 5.0  # how long after an image its transforms or depth may be logged; half of what the buffer keeps

logger = logging.getLogger(__name__)


def read_bag(path: Path | str, settings: Settings, topics: TopicChoice | None = None) -> Iterator[Reading]:
    """Stream a rosbag2's frames, thinned to `settings.vlm_tick_hz`, with its scans or terrain.

    A bag that cannot be opened, or whose topics cannot be settled, raises `InputError` at once.
    """
    readings = _readings(Path(path), settings, topics or TopicChoice())
    return chain([next(readings)], readings)


def survey_bag(bag: Bag) -> Survey:
    survey = Survey(dict(bag.types))
    # Every transform is read, since the map frame may first appear long after the start.
    for topic, message in bag.messages(survey.of_type(TF)):
        survey.note(topic, message)
    for name in survey.of_type(IMAGE, COMPRESSED, INFO, SCAN):
        for topic, message in bag.messages([name]):
            survey.note(topic, message)
            break
    return survey


def _readings(path: Path, settings: Settings, choice: TopicChoice) -> Iterator[Reading]:
    with open_bag(path) as bag:
        assembler = _assembler(bag, settings, choice)
        bag.unreadable = 0
        for topic, message in bag.messages(assembler.handlers):
            assembler.handlers[topic](message)
            yield from assembler.take()
        yield from assembler.take(final=True)
    if not assembler.images.built:
        raise InputError(f"{path} gives no frame: {assembler.images.drop_reason}")
    if bag.unreadable:
        logger.warning("%d damaged messages in %s were skipped", bag.unreadable, path)
    for topic, stream in assembler.streams.items():
        if stream.dropped:
            total = stream.built + stream.dropped
            logger.warning("%d of %d messages on %s were skipped: %s", stream.dropped, total, topic, stream.drop_reason)


def _assembler(bag: Bag, settings: Settings, choice: TopicChoice) -> Assembler:
    survey = survey_bag(bag)
    try:
        topics = choose_topics(survey, choice)
    except InputError as error:
        raise InputError(f"{bag.path}: {error}") from None
    assembler = RgbdAssembler(topics, settings, PATIENCE_S)
    # What is sent once holds from the start, however late it was logged.
    for topic, message in bag.messages(topics.tf_static):
        assembler.handlers[topic](message)
    for topic in (topics.color_info, topics.depth_info):
        assembler.handlers[topic](survey.first[topic])
    return assembler
