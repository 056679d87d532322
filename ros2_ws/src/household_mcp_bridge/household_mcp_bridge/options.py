"""The bridge node's parameters. They need no ROS, so that a launch can check them before it starts."""

from pathlib import Path

from pydantic import Field

from household_mcp_bridge.contract import DEFAULT_LANE, Goal, Lane, Preset, Profile
from xiao_hei_app.options import AppOptions, Options, RosName
from xiao_hei_core.errors import InputError
from xiao_hei_core.navigation.map_file import load_map
from xiao_hei_core.settings import Settings
from xiao_hei_core.world.base_map import load_rooms
from xiao_hei_core.world.destinations import load_destinations


class BridgeOptions(Options):
    preset: Preset | None = Field(None, description="For mode:=mcp: cleanup or map-build; unset, open-ended.")
    goal: str | None = Field(None, description="For mode:=mcp: the operator's goal, which the agent is told.")
    lane: Lane = Field(DEFAULT_LANE, description="For mode:=mcp: who names what the camera shows.")
    mcp_profile: Profile | None = Field(None, description="For mode:=mcp: long-horizon adds its skills' tools.")
    mcp_host: str = Field("127.0.0.1", description="Where MCP is served; any but loopback needs XIAO_HEI_MCP_TOKEN.")
    mcp_port: int = Field(8765, ge=0, le=65535, description="The MCP server's port; 0 is any free one.")
    destinations: Path | None = Field(None, description="For mode:=mcp: a YAML file of where things belong.")
    base_map: Path | None = Field(None, description="For mode:=mcp: a saved map's YAML file, in place of map_topic.")
    map_topic: RosName = Field("map", description="For mode:=mcp: the base map. If there is none, the robot explores.")
    rooms: Path | None = Field(None, description="For mode:=mcp: a YAML file that names the base map's rooms.")

    def check(self, app: AppOptions, settings: Settings) -> Goal:
        """Raise `InputError` for whatever would keep the node from starting."""
        from household_mcp_bridge.serving.transports import check_serving

        check_serving(self.mcp_host, settings.mcp_token)
        if app.question is not None:
            raise InputError("mode:=mcp takes no question; give goal:=TEXT, or use the tool ask")
        if app.explore:
            raise InputError("mode:=mcp moves only at a client's call; leave explore out")
        if app.profile == "challenge":
            raise InputError("mode:=mcp needs a depth camera and NavigateToPose; use profile:=nav2")
        if self.lane == "world-public-labels" and settings.detector != "sim-labels":
            raise InputError("lane:=world-public-labels needs the simulator's labels; use another lane on a robot")
        load_destinations(self.destinations)
        load_rooms(self.rooms)
        if self.base_map is not None:
            load_map(self.base_map.expanduser())
        return Goal.of(self.goal, self.preset, self.lane, self.mcp_profile)
