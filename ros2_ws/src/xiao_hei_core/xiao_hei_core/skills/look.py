"""Take a picture now, and wait until the world holds what it shows."""

import math
from collections.abc import Sequence

from xiao_hei_core.geometry import wrap_angle
from xiao_hei_core.perception.pipeline import Picture
from xiao_hei_core.scene.box import Box
from xiao_hei_core.sensing.camera import Panorama
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.sensing.views import cut_view
from xiao_hei_core.skills.control import Control, Steps, attempted
from xiao_hei_core.skills.drive import drive
from xiao_hei_core.world.coverage import Lens

MAX_PAN = math.radians(75)  # further round, the base turns instead of the camera


def fresh_frame(control: Control, towards: Box | None = None) -> Steps[Frame]:
    """One taken from now on, in the working frame as it is now. Of a panorama, the view ahead or `towards` a box."""
    robot, world, asked = control.robot, control.world, control.robot.now()
    yield from control.until(lambda: (frame := robot.frame()) is not None and frame.stamp >= asked, "no picture comes")
    frame = robot.frame()
    assert frame is not None
    if frame.settled is not None:
        world.perception.atlas.follow(frame.settled)
    world.frame = frame = world.perception.atlas.current(frame)
    if isinstance(frame.camera, Panorama):
        frame = cut_view(frame, world.pose.bearing_to(towards.position) if towards else world.pose.yaw)
    world.lens = world.lens or Lens.of(frame)
    return frame


def look(control: Control, subject: Box | None = None, describing: bool = False) -> Steps[Picture]:
    """What is found in the `subject`'s place gets a second opinion."""
    world, perception = control.world, control.world.perception
    control.actions += 1
    perception.request((yield from fresh_frame(control, subject)), subject, describing)
    world.take_in(None, None)  # in lockstep no tick need pass
    yield from control.until(lambda: perception.picture)  # the detector has a deadline of its own
    assert perception.picture is not None
    return perception.picture


def look_at(control: Control, subject: Box, describing: bool = False) -> Steps[Picture]:
    yield from turn_to(control, subject.position)
    return (yield from look(control, subject, describing))


def turn_to(control: Control, point: Sequence[float]) -> Steps[None]:
    """The camera if it can, and else the base."""
    world = control.world
    if world.lens is None or world.frame is None:
        yield from fresh_frame(control)
    assert world.lens is not None and world.frame is not None
    if isinstance(camera := world.frame.camera, Panorama):
        return
    if abs(wrap_angle(world.pose.bearing_to(point) - world.pose.yaw)) > MAX_PAN / (1 if control.can("aim") else 4):
        yield from attempted(drive(control, world.pose._replace(yaw=world.pose.bearing_to(point)), "turning"))
    pose, at_rest = world.pose, math.atan(camera.height / 2 / camera.fy) - world.lens.steepest
    tilt = math.atan2(point[2] - world.lens.height, pose.distance_to(point)) - at_rest
    yield from control.aim(float(wrap_angle(pose.bearing_to(point) - pose.yaw)), tilt)


def viewing_gap(control: Control, box: Box, gap_m: float) -> float:
    """`gap_m`, or for a fixed camera as much more as keeps a low thing in the image."""
    lens = control.world.lens
    return gap_m if control.can("aim") or lens is None else max(gap_m, lens.nearest(box.position[2]) + 0.2)
