"""Finding a robot's topics and fixed frame by type, from the first message of each."""

from collections.abc import Callable

from xiao_hei_app.sensors.bundles import unbundle
from xiao_hei_app.sensors.headers import frame_of
from xiao_hei_app.sensors.images import check_encoding
from xiao_hei_app.sensors.kinds import CLOUD, REALSENSE, SCAN, TF
from xiao_hei_app.sensors.lens import named_rectified
from xiao_hei_app.sensors.pairing import choose_pair, info_for
from xiao_hei_app.sensors.poses import choose_poses
from xiao_hei_app.sensors.rgbd import RgbdTopics
from xiao_hei_app.sensors.survey import Survey, TopicChoice, is_static, listed, named, namespace_of
from xiao_hei_core.errors import InputError


def as_flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def choose_topics(survey: Survey, choice: TopicChoice, option: Callable[[str], str] = as_flag) -> RgbdTopics:
    """The topics to read. `option` spells a field of `TopicChoice` as the user would type it."""
    color, depth = choose_pair(survey, choice, option)
    scan = _laser(survey, choice.scan_topic, option("scan_topic"))
    bundled, cloud = color == depth, survey.types[depth] == CLOUD
    bundle = unbundle(survey.first[color]) if bundled else None
    color_image, depth_image = (bundle.color, bundle.depth) if bundle else (survey.first[color], survey.first[depth])
    try:
        topic = color
        check_encoding(color_image, "color")
        topic = depth
        if not cloud:
            check_encoding(depth_image, "depth")
    except InputError as error:
        raise InputError(f"{topic}: {error}") from None
    color_info = color if bundled else info_for(color, survey)
    depth_info = depth if bundled or cloud else info_for(depth, survey)
    camera = frame_of(color_image) or frame_of(bundle.color_info if bundle else survey.first[color_info])
    tf, tf_static = (_transform_topics(survey, color, static) for static in (False, True))
    fixed, poses = choose_poses(survey, camera, color, choice, option)
    # RTAB-Map takes only rectified images. Registered depth is as its colour image is, unless its name says otherwise.
    rectified = survey.types[color] != REALSENSE if bundled else named_rectified(color)
    follows = frame_of(depth_image) == frame_of(color_image) and ("raw" not in depth or depth_info == color_info)
    both = rectified, named_rectified(depth) or (rectified and (follows or bundled))
    return RgbdTopics(color, color_info, depth, depth_info, scan, tf, tf_static, fixed, camera, poses, both)


def _laser(survey: Survey, asked: str | None, option: str) -> str | None:
    scans = survey.heard(SCAN)
    if asked:
        return named("laser", asked, scans, option)
    if len(scans) > 1:
        raise InputError(f"several laser topics: {listed(scans)}; pick one with {option}")
    return next(iter(scans), None)


def _transform_topics(survey: Survey, camera: str, static: bool) -> tuple[str, ...]:
    """Those whose namespace holds the camera, so that a second robot's frames of the same names stay out."""
    topics = [topic for topic in survey.of_type(TF) if is_static(topic) == static]
    return tuple([topic for topic in topics if camera.startswith(namespace_of(topic) + "/")] or topics)
