"""Among all that a camera's driver publishes, the depth stream and the colour stream that it belongs to."""

import re
from collections.abc import Callable
from os.path import commonprefix

from xiao_hei_app.sensors.headers import frame_of
from xiao_hei_app.sensors.images import check_encoding, image_kind
from xiao_hei_app.sensors.kinds import BUNDLES, CLOUD, INFO, PICTURES
from xiao_hei_app.sensors.lens import named_rectified
from xiao_hei_app.sensors.survey import TRANSPORTS, Survey, TopicChoice, listed, named, namespace_of, shared_namespace
from xiao_hei_app.sensors.video import is_video
from xiao_hei_core.errors import InputError

# These share their encodings with depth and colour, so only their names tell them apart.
_NOT_DEPTH = re.compile(r"(?<![a-z])(conf|confidence|disparity|amplitude|intensity|mask|labels?)(?![a-z])")
_INFRARED = re.compile(r"(?<![a-z])(ir|infra|infrared|thermal)(?![a-z])")
_DERIVED = re.compile(r"to_depth|colou?ri[sz]ed|disparity|confidence|debug|overlay|annotated|segment|mask|passthrough")


def choose_pair(survey: Survey, choice: TopicChoice, option: Callable[[str], str]) -> tuple[str, str]:
    """The colour and depth topics, which are one where its messages hold both."""
    kinds = {topic: image_kind(survey.first[topic]) for topic in survey.heard(*PICTURES)}
    pictures = [topic for topic, kind in kinds.items() if kind != "depth"]
    images, bundles = [topic for topic in kinds if topic not in pictures], survey.heard(*BUNDLES)
    clouds = [topic for topic in survey.heard(CLOUD) if survey.first[topic].height > 1]
    if not (pictures or bundles):
        raise InputError(f"no camera: no colour image or video among {listed(survey.types)}; record one too")
    colors = [topic for topic in pictures if not _DERIVED.search(topic.lower())] or pictures
    colors = [topic for topic in colors if kinds[topic] == "color"] or colors
    depths = [topic for topic in images if _named_like_depth(topic)] or ([] if bundles else clouds)
    if not (colors and depths):
        colors, depths = bundles or colors, bundles
    if choice.color_topic:
        colors = [named("colour", choice.color_topic, pictures + bundles, option("color_topic"))]
    if choice.depth_topic:
        depths = [named("depth", choice.depth_topic, images + clouds + bundles, option("depth_topic"))]
    if choice.color_topic and colors[0] in bundles:
        return colors[0], colors[0]
    if choice.depth_topic and depths[0] in bundles:
        return depths[0], depths[0]
    if not depths:
        cure = "the point cloud must be organised" if survey.heard(CLOUD) else "record one too"
        raise InputError(f"no depth: no depth image or organised point cloud among {listed(survey.types)}; {cure}")
    if depths == bundles:
        return _one_camera([(topic, topic) for topic in bundles], survey, option)
    colors = [topic for topic in colors if topic not in bundles] or pictures
    if not colors:
        raise InputError(f"no colour image goes with {listed(depths)}; leave out {option('depth_topic')}")
    # Each depth stream keeps the colour streams that are nearest to it, and registered pairs come before all others.
    pairs = [
        (color, depth) for depth in depths for color in _best(colors, lambda c, d=depth: _pairing_rank(c, d, survey))
    ]
    return _one_camera(_best(pairs, lambda pair: _pairing_rank(pair[0], pair[1], survey)[:2]), survey, option)


def info_for(image: str, survey: Survey) -> str:
    """The `CameraInfo` beside an image topic, or else one for the same optical frame."""
    frame = frame_of(survey.first[image])

    def fit(info: str) -> tuple[bool, bool, int]:
        beside = namespace_of(info) == namespace_of(image)
        return frame_of(survey.first[info]) == frame, beside, len(commonprefix([info, image]))  # noqa: RUF071

    best = max(survey.heard(INFO), key=fit, default=None)
    if best is None or not any(fit(best)[:2]):
        raise InputError(
            f"no CameraInfo for {image} (frame {frame!r}) among {listed(survey.heard(INFO))}; "
            f"{namespace_of(image)}/camera_info is needed"
        )
    return best


def _named_like_depth(topic: str) -> bool:
    topic = topic.lower()
    return not _NOT_DEPTH.search(topic) and ("depth" in topic.removesuffix("depth") or not _INFRARED.search(topic))


def _best(items: list, key: Callable[..., tuple]) -> list:
    top = max(map(key, items))
    return [item for item in items if key(item) == top]


def _usable(color: str, survey: Survey) -> bool:
    try:
        check_encoding(survey.first[color], "color")
        info_for(color, survey)
    except InputError:
        return False
    return True


def _pairing_rank(color: str, depth: str, survey: Survey) -> tuple[bool, bool, bool, bool]:
    registered = frame_of(survey.first[color]) == frame_of(survey.first[depth])
    second_eye = "right" in color and not registered
    return _usable(color, survey), registered, shared_namespace(color, depth) > 0, not second_eye


def _one_camera(pairs: list[tuple[str, str]], survey: Survey, option: Callable[[str], str]) -> tuple[str, str]:
    """The best of the pairs, if they are all one camera's."""
    best: dict[str, tuple[str, str]] = {}
    for color, depth in sorted(pairs, key=lambda pair: _stream_rank(pair[0], pair[1], survey)):
        frame = frame_of(survey.first[color])
        # Two robots may give their cameras' frames the same name.
        best.setdefault(
            f"{frame} {color.strip('/').partition('/')[0] if shared_namespace(color, depth) else ''}", (color, depth)
        )
    if len(best) > 1:
        rivals = listed(color for color, _ in best.values())
        raise InputError(f"several colour topics: {rivals}; pick one with {option('color_topic')}")
    return next(iter(best.values()))


def _stream_rank(color: str, depth: str, survey: Survey) -> tuple:
    """Least for the whole, rectified, uncompressed pictures of a camera's main output."""
    first = survey.first[color]
    return (
        "preview" in color,
        "gray" in color or "mono" in color,
        is_video(first),
        -shared_namespace(color, depth),
        "depth" not in depth.removesuffix("Depth"),
        not named_rectified(color),
        not named_rectified(depth),
        [_transport(color), _transport(depth)],
        -getattr(first, "width", 0),
        not re.search("rgb|color", namespace_of(color)),
        color,
        depth,
    )


def _transport(topic: str) -> int:
    return next((rank for rank, ending in enumerate(TRANSPORTS, 1) if topic.endswith(ending)), 0)
