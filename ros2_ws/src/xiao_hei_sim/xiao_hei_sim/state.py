"""A world's whole state as a file, from which it can be taken up again or graded."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import write_atomically
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.keys import fault_text
from xiao_hei_core.settings import Settings
from xiao_hei_core.text_files import read_limited
from xiao_hei_sim.faults import Event, Faults
from xiao_hei_sim.furniture import Library, prepare
from xiao_hei_sim.furniture.catalogue import entries
from xiao_hei_sim.furniture.library import DRAWN
from xiao_hei_sim.homes import Doorway, Home, Piece, RoomPlan
from xiao_hei_sim.homes.model import Slab
from xiao_hei_sim.world import World

MAX_BYTES = 50_000_000  # a day's driving


class WorldState(BaseModel):
    """It needs neither the home's generator nor its YAML file. An open door shows in its piece's `model`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    format: Literal["xiao_hei.world"] = "xiao_hei.world"
    version: Literal[1] = 1
    name: str
    seed: int = Field(ge=0)
    robot: str
    rooms: tuple[RoomPlan, ...] = Field(min_length=1)
    doorways: tuple[Doorway, ...]
    slabs: tuple[Slab, ...] = ()
    first_pieces: tuple[Piece, ...]
    pieces: tuple[Piece, ...]
    held: Piece | None = None
    path: tuple[Pose2D, ...] = Field(min_length=1)  # true poses: the first is the start, and the last the present
    time: float = Field(0.0, ge=0)
    contacts: int = 0
    faults: Faults = Faults()
    events: tuple[Event, ...] = ()

    @field_validator("first_pieces", "pieces")
    @classmethod
    def _are_in_the_catalogue(cls, pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
        for piece in pieces:
            if piece.model not in entries() and not (piece.called and re.fullmatch(f"{DRAWN}[0-9a-f]+", piece.model)):
                raise ValueError(f"there is no model {piece.model[:40]!r}")
        return pieces

    @classmethod
    def of(cls, world: World) -> "WorldState":
        home = world.home
        return cls(
            name=home.name,
            seed=world.seed,
            robot=world.body.name,
            rooms=home.rooms,
            doorways=home.doorways,
            slabs=home.slabs,
            first_pieces=world.first_home.pieces,
            pieces=home.pieces,
            held=world.held,
            path=tuple(world.path),
            time=world.time,
            contacts=world.contacts,
            faults=world.faults,
            events=tuple(world.events),
        )

    def home(self, library: Library) -> Home:
        """As it is now, starting where the base stands. This is quick, since nothing is rendered."""
        return Home(self.name, self.rooms, self.doorways, self.pieces, self.path[-1], library, self.slabs)

    def world(self, settings: Settings) -> World:
        """Odometry starts afresh and the camera is at rest, as after a robot's restart."""
        home = self.home(prepare(settings))
        world = World(home, self.robot, self.seed, earlier_path=self.path[:-1])
        world.first_home = replace(home, pieces=self.first_pieces, start=self.path[0])
        world.held, world.time, world.contacts = self.held, self.time, self.contacts
        world.faults, world.events = self.faults, list(self.events)
        return world


def save_world(world: World, path: Path) -> None:
    write_atomically(path, WorldState.of(world).model_dump_json())


def read_state(path: Path) -> WorldState:
    try:
        return WorldState.model_validate_json(read_limited(path, MAX_BYTES))
    except ValidationError as error:
        raise InputError(f"{path} is no saved world of version 1 ({fault_text(error)}); save it again") from None


def load_world(path: Path, settings: Settings) -> World:
    return read_state(path).world(settings)
