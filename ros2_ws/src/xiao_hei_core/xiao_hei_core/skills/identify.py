"""Go up to something, and settle from new pictures what it is and where. The world then holds it so."""

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.perception import evidence
from xiao_hei_core.perception.measuring import NearView, measured, near_view
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.skills.approach import THING_GAP_M, approach
from xiao_hei_core.skills.control import Control, Failure, Steps, attempted
from xiao_hei_core.skills.furniture import NAMED, PICTURES, SUPPORT_GAP_M, check_furniture
from xiao_hei_core.skills.look import look_at, viewing_gap
from xiao_hei_core.world.leads import is_a_glimpse
from xiao_hei_core.world.objects import SURE
from xiao_hei_core.world.tidiness import MAY_BE_IN_PLACE, has_a_place, homely_supports, on_the_floor, supports


def identify(control: Control, thing: SceneObject) -> Steps[SceneObject | None]:
    """A small thing under its true name, which may be another; furniture only if it is what it was taken for."""
    objects = control.world.objects
    if thing.corrected:
        return thing
    found = yield from (_small(control, thing) if objects.is_portable(thing) else check_furniture(control, thing))
    if found is None:
        objects.reject(thing)
        return None
    same = [*filter(None, [objects.all().get(thing.object_id)]), *objects.at(found)]
    if earlier := [each for each in same[1:] if objects.is_confirmed(each)]:  # it was known already, by another id
        same = [*earlier[:1], *same]
    return objects.confirm(found, control.world.pose, same)


def identify_support(control: Control, thing: SceneObject) -> Steps[None]:
    """Where that decides whether a thing is in its place."""
    world = control.world
    if not has_a_place(world, thing.label) or on_the_floor(thing):
        return
    if not any(each.confidence >= SURE / 2 for each in supports(world, thing)) and not (
        yield from attempted(approach(control, thing, SUPPORT_GAP_M))
    ):
        x, y, z = thing.position
        yield from look_at(control, Box((x, y, z / 2), (0.8, 0.8, z)))
    for share, support in homely_supports(world, thing)[:1]:
        if MAY_BE_IN_PLACE <= share < NAMED:
            yield from attempted(identify(control, support))


def _small(control: Control, thing: SceneObject) -> Steps[SceneObject | None]:
    views, tried, found, misses = list[NearView](), list[Pose2D](), None, 0
    for number in range(PICTURES):
        aimed_at = found or thing
        failure = yield from attempted(approach(control, aimed_at, viewing_gap(control, thing.box, THING_GAP_M), tried))
        if failure and number:
            break
        if failure:
            raise failure
        picture = yield from look_at(control, aimed_at.box)
        view = near_view(picture, aimed_at)
        if view and (better := measured(thing, [*views, view])):
            views, found = [*views, view], better
            if found.label_scores[found.label] >= NAMED:
                break
        elif found is None and view and picture.findings.is_solid:  # another side of it may say more
            views.append(view)
        elif not views:
            faint = thing.confidence < SURE / 2
            misses += faint + evidence.in_plain_view(picture.view, thing.box)
            if misses >= 2:
                break
    is_solid = len(views) >= (1 if on_the_floor(thing) else 2)  # furniture has bumps of its own
    if found is None and is_solid and not is_a_glimpse(control.world.objects, thing):
        return measured(thing, views, solid=True)
    if found is None and not (misses or views):
        raise Failure(f"the robot could get no view of the {thing.label}", "unreachable", thing=thing)
    return found
