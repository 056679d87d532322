"""The base map of a robot on ROS: a saved one, or the latest on its map topic."""

import logging
import time
from functools import partial
from pathlib import Path

import numpy as np
from nav_msgs.msg import OccupancyGrid as GridMessage
from pydantic import ValidationError
from std_msgs.msg import String

from xiao_hei_app.nodes.messages import LATCHED
from xiao_hei_app.nodes.process import Process
from xiao_hei_app.wire import ROOMS
from xiao_hei_core.navigation.grid import FREE, OCCUPIED, UNKNOWN, OccupancyGrid
from xiao_hei_core.navigation.map_file import load_map
from xiao_hei_core.sensing.placement import Placement
from xiao_hei_core.user_files import first_fault
from xiao_hei_core.world.base_map import BaseMap, RoomsFile, load_rooms, with_rooms

DELIVERY_S = 20.0  # for a publisher that exists to hand over what it has latched
FREE_UP_TO, OCCUPIED_FROM = 25, 65  # Nav2's map saver's thresholds, in percent

logger = logging.getLogger(__name__)


class Maps:
    def __init__(self, process: Process, topic: str, saved: Path | None, rooms: Path | None) -> None:
        self._process, self._topic, self._saved, self._rooms = process, topic, saved, rooms
        self._heard: dict[str, GridMessage | String] = {}
        self._subscriptions = {
            topic: process.node.create_subscription(kind, topic, partial(self._heard.__setitem__, topic), LATCHED)
            for kind, topic in ((GridMessage, self._topic), (String, ROOMS))
        }

    def base_map(self, placement: Placement) -> BaseMap | None:
        if placement.levelled or any(placement.offset[:2]):
            logger.warning(
                "no base map is used, since %s is tilted or far away; waypoints will come from exploring",
                placement.fixed_frame,
            )
            return None
        self._process.spin(time.monotonic() + DELIVERY_S, self._all_delivered)
        message = self._heard.get(self._topic)
        if self._saved is not None:
            grid = load_map(self._saved.expanduser())
        elif message is None or (fault := _fault(message, placement.fixed_frame)):
            cause = "nothing is latched there" if message is None else fault
            logger.warning("no base map from %s (%s); waypoints will come from exploring", self._topic, cause)
            return None
        else:
            info, values = message.info, np.array(message.data, np.int8).reshape(message.info.height, -1)
            cells = np.select(
                [values >= OCCUPIED_FROM, (values >= 0) & (values <= FREE_UP_TO)], [OCCUPIED, FREE], UNKNOWN
            )
            origin = np.array([info.origin.position.x, info.origin.position.y])
            grid = OccupancyGrid.from_cells(cells, origin, round(info.resolution, 6))
        named = load_rooms(self._rooms)
        if not named and ROOMS in self._heard:
            try:
                named = RoomsFile.model_validate_json(self._heard[ROOMS].data).rooms
            except ValidationError as error:
                logger.warning("%s is not understood (%s); the rooms stay unnamed", ROOMS, first_fault(error))
        return with_rooms(grid, named)

    def _all_delivered(self) -> bool:
        return all(
            topic in self._heard or not each.get_publisher_count() for topic, each in self._subscriptions.items()
        )


def _fault(message: GridMessage, frame: str) -> str | None:
    info = message.info
    if message.header.frame_id.lstrip("/") != frame:
        return f"it is in the frame {message.header.frame_id!r}, not {frame!r}"
    if abs(info.origin.orientation.z) > 1e-4:
        return "its origin is turned"
    if not message.data or len(message.data) != info.width * info.height or not info.resolution > 0:
        return "its size does not fit its cells"
    return None
