"""A client cannot give a bridge keep-out zones, so it checks that the bridge has its own."""

import logging
from collections.abc import Sequence

from xiao_hei_core.errors import InputError
from xiao_hei_core.remote.client import Connection
from xiao_hei_core.zones import Outline, log_zones, read_zones

RESOURCE = "xiao-hei://keep_out_zones.json"

logger = logging.getLogger(__name__)


def check_zones(connection: Connection, wanted: Sequence[Outline]) -> None:
    """Log the bridge's zones, or refuse a bridge that is not known to have each of those `wanted`."""
    try:
        in_force = read_zones(connection.read(RESOURCE))
    except (ConnectionError, ValueError):  # that of a task offers no resources
        in_force = None
    for zone in wanted:
        if zone not in (in_force or ()):
            raise InputError(
                f"the bridge does not list the zone {[list(corner) for corner in zone]!s:.200} of "
                "XIAO_HEI_KEEP_OUT_ZONES; start the bridge with it"
            )
    if in_force is None:
        logger.info("Keep-out zones in force: the bridge does not say")
    else:
        log_zones(in_force)
