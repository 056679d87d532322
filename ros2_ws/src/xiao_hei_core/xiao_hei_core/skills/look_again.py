"""Go and see whether things that were seen some time ago are still there."""

from collections.abc import Callable, Iterable

from xiao_hei_core.perception import evidence
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.skills.approach import THING_GAP_M, approach
from xiao_hei_core.skills.control import Control, Steps, attempted
from xiao_hei_core.skills.furniture import FURNITURE_GAP_M
from xiao_hei_core.skills.identify import identify
from xiao_hei_core.skills.look import look_at, viewing_gap
from xiao_hei_core.skills.verify import verify

MOST_THINGS = 8


def look_again(control: Control, things: Callable[[], Iterable[SceneObject]]) -> Steps[None]:
    """At those of `things` that are not fresh. It is asked anew each time, as another may take a lost one's place."""
    world, tried = control.world, set[int]()
    while len(tried) < MOST_THINGS:
        stale = [each for each in things() if not world.is_fresh(each) and each.object_id not in tried]
        if not stale:
            return
        thing = min(stale, key=lambda each: world.pose.distance_to(each.position))
        tried.add(thing.object_id)
        control.trace.add("looking_again", object_id=thing.object_id, label=thing.label)
        yield from attempted(_see(control, thing))


def _see(control: Control, thing: SceneObject) -> Steps[None]:
    """The way there settles most."""
    world, objects = control.world, control.world.objects
    is_small = objects.is_portable(thing)
    yield from approach(control, thing, viewing_gap(control, thing.box, THING_GAP_M if is_small else FURNITURE_GAP_M))
    if (now := objects.all().get(thing.object_id)) is None or (world.is_fresh(now) and now.label == thing.label):
        return
    if not thing.corrected:
        found = yield from identify(control, thing)
        if found is None and not is_small:
            objects.forget(thing)  # and not merely misnamed
        elif found is not None and found.label != thing.label:
            objects.call(found, None)
    elif is_small:  # the detector will not know it by that name, so its shape must do
        yield from verify(control, thing)
    elif evidence.is_taken((yield from look_at(control, thing.box)).view, thing.box):
        objects.note_seen(thing)
