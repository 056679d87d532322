"""Settle from new pictures whether some furniture is what it was taken for, and measure it."""

import math
from collections import Counter
from collections.abc import Mapping

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.perception import evidence
from xiao_hei_core.perception.measuring import plain_shares
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import family_share, kind_of
from xiao_hei_core.skills.approach import approach
from xiao_hei_core.skills.control import Control, Failure, Steps, attempted
from xiao_hei_core.skills.look import look_at, viewing_gap
from xiao_hei_core.world.objects import SAME_FURNITURE_IOU, SURE

PICTURES = 3  # at most
NAMED = 0.9  # the share of a label that needs no further picture
FURNITURE_GAP_M, SUPPORT_GAP_M = 1.0, 1.4  # from where a unit shows whole, and what a thing lies on
CENTRED_M = 0.25  # a box that moves less than this was seen from in front
LONG_M = 1.1  # of what is longer, one picture shows only a part
AGREEING_IOU, STEADY_IOU = 0.7, 0.85
FRAMED, RULED_OUT = 0.15, 0.01  # a detection this strong is of one whole thing; a label with less is not its name
STILL_LIKELY, LIKELIEST = 0.1, 0.4  # shares of a label: in a new picture, and in that or in all so far


def check_furniture(control: Control, thing: SceneObject) -> Steps[SceneObject | None]:
    found = yield from _measure(control, thing)
    return None if found is None or _is_only_akin(found) or _is_seen_through_a_chair(control, found) else found


def _measure(control: Control, thing: SceneObject) -> Steps[SceneObject | None]:
    """It is measured anew from in front, since views from aside run a unit into its neighbours."""
    objects, best, tried, shown = control.world.objects, None, list[Pose2D](), False
    if _has_chairs(thing):
        thing = yield from _from_all_sides(control, thing)
    for _ in range(PICTURES):
        gap_m = viewing_gap(control, thing.box, FURNITURE_GAP_M)
        failure = yield from attempted(approach(control, best or thing, gap_m, [] if best else tried, square=True))
        if failure and not (best or shown):
            raise failure
        picture = yield from look_at(control, (best or thing).box)
        shown |= evidence.is_taken(picture.view, thing.box)
        known = objects.all().get(thing.object_id) or next(iter(objects.at(thing)), None)
        share = family_share(known.label_scores, thing.label) if known else 0.0
        known = known and known.changed(label=thing.label)
        # Sizes mislead where a box takes in what stands on the furniture, so the models' own word counts too.
        subject = picture.findings.subject
        said = plain_shares(subject) if subject and subject.second_opinion and subject.strength >= FRAMED else {}
        if said and family_share(said, thing.label) < RULED_OUT and _is_furniture(said):
            continue
        if shown and known and _is_long(known) and min(known.confidence, share) >= SURE and known.box.iou(thing.box):
            return known
        alike = [
            each.changed(label_scores=_mean_shares(each.label_scores, said or each.label_scores))
            for each in evidence.afresh(picture.view, picture.findings.detections)
            if _may_be(each, thing, share, said.get(thing.label, 0))
        ]
        if not alike:
            continue
        fresh = min(alike, key=lambda each: math.dist(each.position, thing.position))
        if known and share >= LIKELIEST and (known.box.iou(fresh.box) >= AGREEING_IOU or _is_long(fresh)):
            return known
        shift = math.dist(fresh.position[:2], (best or thing).position[:2])
        best = thing.changed(fresh.box, label_scores=_mean_shares((best or thing).label_scores, fresh.label_scores))
        if shift <= CENTRED_M:
            break
    if best is None and shown and known and min(known.confidence, share) >= SURE:  # many earlier views outweigh these
        return known
    if best is None and not shown and not evidence.in_plain_view(picture.view, thing.box):
        raise Failure(f"the robot could get no view of the {thing.label}", "unreachable", thing=thing)
    return best


def _from_all_sides(control: Control, table: SceneObject) -> Steps[SceneObject]:
    """From one side, a table with chairs round it is mapped as its near end and a chair."""
    tried = list[Pose2D]()
    for number in range(PICTURES):
        if (yield from attempted(approach(control, table, SUPPORT_GAP_M, tried))):
            break
        yield from look_at(control, table.box)
        before, known = table, control.world.objects.all().get(table.object_id)
        table = known.changed(label=table.label) if known else table
        if number and table.box.iou(before.box) > STEADY_IOU:
            break
    return table


def _mean_shares(one: Mapping[str, float], other: Mapping[str, float]) -> dict[str, float]:
    return {label: round(share / 2, 3) for label, share in (Counter(one or other) + Counter(other)).most_common()}


def _is_only_akin(thing: SceneObject) -> bool:
    """A coffee table is of a desk's family, yet no desk."""
    return bool(thing.label_scores) and thing.label_scores.get(thing.label, 0) < STILL_LIKELY


def _is_seen_through_a_chair(control: Control, thing: SceneObject) -> bool:
    """The box of what stands behind a chair may be lifted to the chair itself."""
    objects, kind = control.world.objects, kind_of(thing.label)
    others = (each for each in objects.all().values() if each.object_id != thing.object_id and objects.is_sure(each))
    chairs = (each for each in others if kind_of(each.label).tucks_under and kind_of(each.label).family != kind.family)
    return (
        kind.is_furniture and not _has_chairs(thing) and any(o.box.iou(thing.box) > SAME_FURNITURE_IOU for o in chairs)
    )


def _is_furniture(shares: Mapping[str, float]) -> bool:
    return sum(share for label, share in shares.items() if kind_of(label).is_furniture) >= NAMED


def _is_long(thing: SceneObject) -> bool:
    """Or one picture may give the chair in front of it for the whole."""
    return max(thing.size[:2]) > LONG_M or _has_chairs(thing)


def _has_chairs(thing: SceneObject) -> bool:
    return thing.label in kind_of("chair").tucks_under


def _may_be(found: SceneObject, thing: SceneObject, earlier_share: float, said_share: float) -> bool:
    share = max(found.label_scores.get(thing.label, 0), said_share * (found.box.iou(thing.box) > SAME_FURNITURE_IOU))
    named = share >= STILL_LIKELY and max(share, earlier_share) >= LIKELIEST
    gap = found.box.footprint.distance(thing.box.footprint)
    return named and gap <= CENTRED_M and (earlier_share >= LIKELIEST or found.box.iou(thing.box) > STILL_LIKELY)
