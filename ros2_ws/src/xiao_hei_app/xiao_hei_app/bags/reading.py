"""A bag as a stream of readings."""

import logging
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

from xiao_hei_app.bags.storage import Bag, open_bag
from xiao_hei_app.sensors.assembler import Assembler, Reading, check_yield
from xiao_hei_app.sensors.choosing import as_flag, choose_topics
from xiao_hei_app.sensors.kinds import CAMERAS, CLOUD, INFO, POSES, SCAN, TF
from xiao_hei_app.sensors.panorama import PanoramaAssembler, PanoramaTopics
from xiao_hei_app.sensors.rgbd import RgbdAssembler, RgbdTopics
from xiao_hei_app.sensors.survey import Survey, TopicChoice
from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import Settings

PATIENCE_S = 5.0  # how long after an image its transforms or depth may be logged; half of what the buffer keeps

logger = logging.getLogger(__name__)


def read_bag(path: Path | str, settings: Settings, topics: TopicChoice | None = None) -> Iterator[Reading]:
    """Stream a bag's frames, thinned to `settings.vlm_tick_hz`, with its scans or terrain.

    A bag that cannot be opened, or whose topics cannot be settled, raises `InputError` at once.
    """
    readings = _readings(Path(path), settings, topics or TopicChoice())
    return chain([next(readings)], readings)


def bag_topics(bag: Bag, choice: TopicChoice, option: Callable[[str], str] = as_flag) -> RgbdTopics | PanoramaTopics:
    """What to read from a bag. `option` spells a field of `TopicChoice` as the user would type it."""
    survey = Survey(dict(bag.types))
    for name in survey.of_type(*CAMERAS, *POSES, CLOUD, INFO, SCAN):
        for topic, message in islice(bag.messages([name]), 1):
            survey.note(topic, message)
    panorama = PanoramaTopics.found_in(survey)
    if (
        panorama
        and not choice.depth_topic
        and (choice.color_topic or panorama.color) in (panorama.color, panorama.color[1:])
    ):
        return panorama
    # Every transform is read, since the map frame may first appear long after the start.
    for topic, message in bag.messages(survey.of_type(TF)):
        survey.note(topic, message)
    try:
        return choose_topics(survey, choice, option)
    except InputError as error:
        raise InputError(f"{bag.path}: {error}") from None


def sent_once(bag: Bag, topics: RgbdTopics | PanoramaTopics) -> Iterator[tuple[str, bytes]]:
    """Static transforms and intrinsics, which hold from the start however late they were logged."""
    if isinstance(topics, RgbdTopics):
        infos = (islice(bag.records([topic]), 1) for topic in topics.infos())
        for topic, _, data in chain(bag.records(topics.tf_static), *infos):
            yield topic, data


def _readings(path: Path, settings: Settings, choice: TopicChoice) -> Iterator[Reading]:
    with open_bag(path) as bag:
        topics = bag_topics(bag, choice)
        assembler: Assembler
        if isinstance(topics, RgbdTopics):
            assembler = RgbdAssembler(topics, settings, PATIENCE_S, recorded=True)
        else:
            assembler = PanoramaAssembler(topics, settings, PATIENCE_S)
        for topic, data in sent_once(bag, topics):
            if message := bag.decode(topic, data):
                assembler.handlers[topic](message)
        bag.unreadable = 0
        for topic, logged, data in bag.records(assembler.handlers):
            if message := bag.decode(topic, data):
                assembler.receive(topic, message, logged / 1e9)
                yield from assembler.take()
        yield from assembler.take(final=True)
    images = assembler.images
    check_yield(path, images.built, images.dropped, images.drop_reason or f"nothing on {topics.color} can be read")
    if bag.unreadable:
        logger.warning("%d damaged messages in %s were skipped", bag.unreadable, path)
    for topic, stream in assembler.streams.items():
        if stream.dropped:
            total = stream.built + stream.dropped
            logger.warning("%d of %d messages on %s were skipped: %s", stream.dropped, total, topic, stream.drop_reason)
