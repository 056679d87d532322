"""What the app publishes: answers, the scene, the map and its own health."""

import colorsys
import json
import zlib
from collections.abc import Sequence

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from geometry_msgs.msg import Point, Vector3
from nav_msgs.msg import OccupancyGrid as GridMessage
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.publisher import Publisher
from std_msgs.msg import ColorRGBA, Header, Int32, String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from xiao_hei_app.nodes.messages import LATCHED, to_grid, to_pose, to_transform
from xiao_hei_core.geometry import Array, invert
from xiao_hei_core.language.answer import Answer
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.sensing.placement import Placement

DELIVERY_S = 1.0  # for subscribers to confirm the answer before the node exits
SELECTED_COLOR = ColorRGBA(r=0.1, g=0.4, b=1.0, a=0.6)
KEEP_OUT_COLOR = ColorRGBA(r=0.9, g=0.55, b=0.05, a=1.0)
TEXT_HEIGHT_M, FENCE_M = 0.12, 0.04
THINNEST_M = 0.001  # RViz refuses a marker with no extent


class Outputs:
    def __init__(self, node: Node) -> None:
        self._node = node
        # Latched, which also serves the challenge's plain subscribers: a late listener still gets the answer.
        self._selected = node.create_publisher(Marker, "selected_object_marker", LATCHED)
        self._count = node.create_publisher(Int32, "numerical_response", LATCHED)
        self._answer = node.create_publisher(String, "xiao_hei/answer", LATCHED)
        self._scene = node.create_publisher(String, "xiao_hei/scene_graph", LATCHED)
        self._objects = node.create_publisher(MarkerArray, "xiao_hei/objects", LATCHED)
        self._map = node.create_publisher(GridMessage, "xiao_hei/map", LATCHED)
        self._diagnostics = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._static: Publisher | None = None

    def answer(self, answer: Answer, header: Header) -> None:
        if answer.count is not None:
            self._count.publish(Int32(data=answer.count))
        elif answer.box and answer.label and answer.object_id is not None:
            self._selected.publish(_cube(header, answer.label, answer.object_id, answer.box, SELECTED_COLOR))
        self.aside(answer)

    def aside(self, answer: Answer) -> None:
        self._answer.publish(String(data=json.dumps(answer.to_json())))

    def refusal(self, reason: str) -> None:
        self._answer.publish(String(data=json.dumps({"error": reason})))

    def world(self, scene: Scene, grid: OccupancyGrid, placement: Placement, header: Header) -> None:
        """The scene as it is reported, and the grid in the working frame."""
        if placement.levelled:
            self._level(placement, header)
        self._scene.publish(String(data=scene.model_dump_json()))
        if self._objects.get_subscription_count():  # markers are slow to make, and only a viewer wants them
            markers = [marker for thing in scene.objects for marker in _markers(header, thing)]
            markers += [
                _fence(header, *each, placement.offset)
                for each in enumerate(grid.keep_out.outlines if grid.keep_out else ())
            ]
            self._objects.publish(MarkerArray(markers=[Marker(header=header, action=Marker.DELETEALL), *markers]))
        cells = grid.cells()
        if cells.size:
            corner = grid.origin + placement.offset[:2]
            self._map.publish(to_grid(header, cells, corner, grid.resolution, scene.floor_z))

    def health(self, problem: str | None, values: dict[str, str], header: Header) -> None:
        status = DiagnosticStatus(
            level=DiagnosticStatus.WARN if problem else DiagnosticStatus.OK,
            name=self._node.get_name(),
            message=problem or values["phase"],
            hardware_id=self._node.get_namespace(),
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        self._diagnostics.publish(DiagnosticArray(header=header, status=[status]))

    def flush(self) -> None:
        for publisher in (self._selected, self._count, self._answer):
            publisher.wait_for_all_acked(Duration(seconds=DELIVERY_S / 3))

    def _level(self, placement: Placement, header: Header) -> None:
        """Hang the levelled frame under the robot's own, so that others can use what is published in it."""
        self._static = self._static or self._node.create_publisher(TFMessage, "/tf_static", LATCHED)
        edge = to_transform(0.0, placement.fixed_frame, placement.reported_frame, invert(placement.matrix))
        edge.header.stamp = header.stamp
        self._static.publish(TFMessage(transforms=[edge]))


def _cube(header: Header, name: str, number: int, box: Box, color: ColorRGBA) -> Marker:
    x, y, z = box.position
    length, width, height = (max(float(side), THINNEST_M) for side in box.size)
    pose, scale = to_pose(x, y, box.yaw, z), Vector3(x=length, y=width, z=height)
    return Marker(header=header, ns=name, id=number, type=Marker.CUBE, pose=pose, scale=scale, color=color)


def _fence(header: Header, number: int, outline: Array, offset: Sequence[float]) -> Marker:
    points = [
        Point(x=x + offset[0], y=y + offset[1], z=FENCE_M + offset[2])
        for x, y in outline[[*range(len(outline)), 0]].tolist()
    ]
    drawn = {"type": Marker.LINE_STRIP, "points": points, "scale": Vector3(x=FENCE_M), "color": KEEP_OUT_COLOR}
    return Marker(header=header, ns="keep_out_zones", id=number, **drawn)


def _markers(header: Header, thing: SceneObject) -> tuple[Marker, Marker]:
    red, green, blue = colorsys.hsv_to_rgb(zlib.crc32(thing.label.encode()) % 360 / 360, 0.7, 0.9)
    label = Marker(
        header=header,
        ns="labels",
        id=thing.object_id,
        type=Marker.TEXT_VIEW_FACING,
        text=thing.label,
        pose=to_pose(thing.position[0], thing.position[1], 0.0, thing.box.top + TEXT_HEIGHT_M),
        scale=Vector3(z=TEXT_HEIGHT_M),
        color=ColorRGBA(r=red, g=green, b=blue, a=1.0),
    )
    return _cube(header, "boxes", thing.object_id, thing.box, ColorRGBA(r=red, g=green, b=blue, a=0.4)), label
