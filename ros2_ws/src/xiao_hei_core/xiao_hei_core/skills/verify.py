"""Say from new pictures alone whether a thing is where it is thought to be."""

import math
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np
import shapely

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.perception import evidence
from xiao_hei_core.perception.fuse import NEW_TRACK_SCORE
from xiao_hei_core.perception.measuring import measured, near_view
from xiao_hei_core.perception.pipeline import Picture
from xiao_hei_core.scene.box import Box, Vector
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import family_share
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.skills.approach import THING_GAP_M, approach, face_from
from xiao_hei_core.skills.control import Control, Failure, Steps, attempted
from xiao_hei_core.skills.identify import identify
from xiao_hei_core.skills.look import look, look_at, turn_to, viewing_gap
from xiao_hei_core.world.tidiness import on_the_floor, supports

NEAR_M = 1.1  # from a footprint: no need to drive before the first look
CLOSE_STANCES, APART_M = 4, 0.3  # places to look from, and how far apart they are
PLAIN_VIEWS = 2  # that miss a thing, before it counts as absent
NAMED_SHARE = 0.3  # of the evidence from near, for a thing whose kind is only someone's word
CLEARLY_OTHER = 0.8  # a detection this strong, with no share for a known thing's label, is of another
FLOOR_PANS, FLOOR_LOOK_M = (0.0, 1.1, -1.1), 0.55  # three pictures take in the floor ahead and to both sides
FALLEN_M, SAME_PLACE_M = 1.2, 0.15  # from the base: as far as a dropped thing gets


class Verdict(NamedTuple):
    status: Literal["seen", "absent", "hidden"]
    thing: SceneObject | None = None  # as the world now has it; if `absent`, what is there instead
    fallen_to: Vector | None = None


def verify(control: Control, thing: SceneObject, known: bool = True, search_floor: bool = False) -> Steps[Verdict]:
    """A `known` thing was put there or named from near, so its shape will do. Any other must be named too."""
    objects, world = control.world.objects, control.world
    remembered = objects.at(thing)
    if objects.is_portable(thing):
        return (yield from _small(control, thing, remembered, known, search_floor))
    if remembered and objects.is_confirmed(remembered[0]) and world.gap_to(thing) <= NEAR_M + APART_M:
        picture = yield from look_at(control, thing.box)
        if evidence.is_taken(picture.view, thing.box, evidence.PROUD_M) or remembered[0].object_id in picture.shown:
            return Verdict("seen", remembered[0])
    try:
        found = yield from identify(control, remembered[0] if remembered else thing.changed(object_id=-1))
    except Failure:
        return Verdict("hidden")
    return Verdict("seen", found) if found else Verdict("absent")


def _small(
    control: Control, thing: SceneObject, remembered: list[SceneObject], known: bool, search_floor: bool
) -> Steps[Verdict]:
    world, objects, plain_views, other = control.world, control.world.objects, 0, None
    others = [each for each in world.scene().objects if objects.is_portable(each) and each not in remembered]
    beside = (each for each in others if math.dist(each.position, thing.position) <= max(thing.size[:2]))
    rivals = {each.label for each in beside if objects.is_confirmed(each)} - {thing.label}
    tried, perhaps, placed = list[Pose2D](), None, search_floor
    for number in range(CLOSE_STANCES + 1):
        if not (yield from _stand(control, thing, remembered, number, tried)):
            continue
        picture = yield from look_at(control, thing.box)
        regions = [
            each for each in (*picture.findings.detections, *picture.findings.regions) if each.label not in rivals
        ]
        if any(not _is_another(each, thing) for each in evidence.showing(picture.view, regions, thing.box)):
            view = None if known else near_view(picture, thing)
            other = measured(thing, [view]) if view else None
            if known or (other and family_share(other.label_scores, thing.label) >= NAMED_SHARE):
                colour = {"color_rgb": other.color_rgb, "color": other.color} if other else {}
                same = [each for each in remembered if each.object_id in objects.all()] + objects.at(thing)
                return Verdict("seen", objects.confirm(thing.changed(None, **colour), world.pose, same))
        if not placed and (again := _named_again(picture, thing, others)):
            return Verdict("seen", objects.confirm(again, world.pose, objects.at(thing)))
        plain_views += evidence.in_plain_view(picture.view, thing.box)
        if search_floor:
            search_floor, (perhaps, named) = False, (yield from _where_fallen(control, thing, picture, others))
            if named:
                break
        if plain_views >= (1 if perhaps else PLAIN_VIEWS):
            break
    if not (plain_views or perhaps):
        return Verdict("hidden")
    _forget(control, thing, remembered)
    return Verdict("absent", next((each for each in remembered if each.label != thing.label), other), perhaps)


def _named_again(picture: Picture, thing: SceneObject, others: list[SceneObject]) -> SceneObject | None:
    """Where its box was a little off. `others` of its kind are not it."""
    view = near_view(picture, thing)
    found = measured(thing, [view]) if view and view.detection.label == thing.label else None
    if found is None or found.label != thing.label:
        return None
    alike = (each for each in others if each.label == thing.label and each.confidence == 1)
    apart = math.dist(found.position, thing.position)
    return found if all(math.dist(found.position, each.position) > apart for each in alike) else None


def _forget(control: Control, thing: SceneObject, remembered: list[SceneObject]) -> None:
    for each in remembered:
        if each.label == thing.label:
            control.world.objects.forget(each)


def _is_another(region: Detection, thing: SceneObject) -> bool:
    return region.score >= CLEARLY_OTHER and thing.label not in (*region.scores, *region.second_opinion)


def _stand(
    control: Control, thing: SceneObject, remembered: list[SceneObject], number: int, tried: list[Pose2D]
) -> Steps[bool]:
    """First where it was last seen from. Then ever nearer, since only so does the camera see over the rim of a tub."""
    world, objects = control.world, control.world.objects
    if not number:
        earlier = [objects.seen_from.get(each.object_id) for each in remembered if objects.is_confirmed(each)]
        if earlier and earlier[0] and (yield from face_from(control, earlier[0], thing)):
            return True
        if world.gap_to(thing) <= NEAR_M and control.can("aim"):
            return True
    if not number or not control.can("aim"):
        gap_m = viewing_gap(control, thing.box, THING_GAP_M) + number * APART_M
        return not (yield from attempted(approach(control, thing, gap_m, tried if number else None)))
    points, room = Paths(world.grids()[0], world.pose, world.radius).points, world.room_at(thing.position)
    away = np.linalg.norm(points - thing.position[:2], axis=1)
    usable = (away <= NEAR_M) & (away > max(thing.size[:2]) / 2 + APART_M)  # where it would lie is no place to stand
    for pose in tried:
        usable &= np.linalg.norm(points - pose.xy, axis=1) > APART_M
    if room is not None and world.base_map is not None:
        usable &= shapely.contains_xy(shapely.Polygon(room.outline), *points.T)
    if not usable.any():
        return False
    points, steepness = points[usable], 1 / away[usable]
    for tub in supports(world, thing)[:1]:  # the line of sight must clear the rim, so the far side is the better
        lines = shapely.linestrings(np.stack(np.broadcast_arrays(points, thing.position[:2]), axis=1))
        steepness *= shapely.length(shapely.intersection(lines, tub.box.footprint)) if on_the_floor(thing) else 1
    tried.append(Pose2D(*points[steepness.argmax()].tolist()))
    return (yield from face_from(control, tried[-1], thing))


def _where_fallen(
    control: Control, thing: SceneObject, picture: Picture, others: list[SceneObject]
) -> Steps[tuple[Vector | None, bool]]:
    """Where it may have fallen to, and whether the detector names it there. `others` lay there already.

    The look comes before the base moves, since that cannot sense a flat thing in its way.
    """
    objects, pose, unnamed = control.world.objects, control.world.pose, None
    furniture = [each for each in control.world.scene().objects if objects.is_fixture(each)]
    for pan in (None, *FLOOR_PANS * control.can("aim")):
        if pan is not None:
            turn = pose.yaw + pan
            yield from turn_to(
                control, (pose.x + FLOOR_LOOK_M * math.cos(turn), pose.y + FLOOR_LOOK_M * math.sin(turn), 0)
            )
            picture = yield from look(control)
        found = sorted(chain(picture.findings.detections, picture.findings.regions), key=lambda each: -each.strength)
        for region in found:
            place = evidence.fallen_to(picture.view, region, thing.size)
            if place is None or pose.distance_to(place) > FALLEN_M or evidence.could_be_part_of(place, thing.box):
                continue
            if all(math.dist(place, each.position) > max(SAME_PLACE_M, *np.divide(each.size, 2)) for each in others):
                free = all(each.box.gap_to(place) > evidence.SLACK_M for each in furniture)
                if thing.label == region.label and region.strength >= NEW_TRACK_SCORE:
                    return place, True
                if free and not objects.destinations.is_fixture(region.label):
                    unnamed = place if thing.label in region.scores else unnamed or place
    return unnamed, False


def fallen(thing: SceneObject, place: Vector) -> SceneObject:
    return thing.changed(Box(place, thing.size, thing.yaw))
