"""A chore's aims against the world as it was left. Their words are resolved in the home as it was at the start."""

from collections.abc import Sequence

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.language.aims import AWAY, FLOOR, HOME, MOVING, NO_OBJECT, START, Aim
from xiao_hei_core.language.things import described, quantity, room_of
from xiao_hei_core.tolerances import AT_POINT_M, NEAR_M, SEEN_FROM_M
from xiao_hei_sim.arm import REACH_M
from xiao_hei_sim.grading.questions import CannotJudge, meant
from xiao_hei_sim.grading.routes import near
from xiao_hei_sim.homes import Home
from xiao_hei_sim.homes.tidiness import BELONGS, REFRIGERATORS, misplaced, portable
from xiao_hei_sim.world import World


class Chore:
    """Raises `CannotJudge`, or `Unclear` for words that describe nothing."""

    def __init__(self, aims: Sequence[Aim], world: World) -> None:
        self._world, self._truth = world, world.first_home.truth()
        self.asked: set[int] = set()  # the objects that it was right to move, or to leave open
        self.met = [self._is_met(aim, aims[at + 1 :]) for at, aim in enumerate(aims)]

    def _is_met(self, aim: Aim, later: Sequence[Aim]) -> bool:
        """What a later aim undoes is judged by what the arm did, or by where the base has been."""
        world = self._world
        if aim.verb in ("go", "wait", "find"):
            return self._visited(aim, np.array(world.path if later or aim.verb == "find" else world.path[-1:])[:, :2])
        if aim.verb in ("open", "close"):
            doors = self._named(aim.place)
            if any(each.verb in ("open", "close") and each.place == aim.place for each in later):
                return self._done_to(doors, aim.verb)
            self.asked |= doors if aim.verb == "open" else set()
            states = [piece.kind == "open refrigerator" for piece in world.home.pieces if piece.object_id in doors]
            return any(states) == (aim.verb == "open")
        if aim.verb == "tidy":
            mess = {
                piece.object_id for piece in misplaced(world.first_home.pieces) if self._is_in(aim.place, piece.base)
            }
            self.asked |= mess
            return mess <= self._placed(world.home, Aim("put", place=AWAY))
        if aim.verb == "clear":
            return self._cleared(aim.place)
        if aim.verb == "free":
            return world.held is None or any(each.verb in MOVING for each in later)
        if aim.verb not in MOVING:
            raise CannotJudge
        return self._moved(aim, later)

    def _cleared(self, place: str) -> bool:
        """Of all that could be carried. Of several that fit "the table", one that had something on it will do."""
        first = self._world.first_home
        loose = {piece.object_id for piece in first.pieces if portable(piece)}
        loads = [loose & first.carried_by(each) - {each} for each in self._named(place)]
        self.asked.update(*loads)
        left = self._placed(self._world.home, Aim("put", place=place, preposition="on"))
        return any(load and load.isdisjoint(left) for load in loads) or not any(loads)

    def _moved(self, aim: Aim, later: Sequence[Aim]) -> bool:
        world, wanted = self._world, quantity(aim.thing)
        things = self._named(aim.thing, several=wanted != 1)
        self.asked |= things
        if aim.verb != "put":
            if any(each.verb in (*MOVING, "tidy", "free") for each in later):
                return self._done_to(things, "pick")
            brought = aim.verb == "hold" or world.true_pose.distance_to(world.path[0]) <= AT_POINT_M
            return brought and world.held is not None and world.held.object_id in things
        if any(each.verb in MOVING and each.thing == aim.thing for each in later):
            return self._done_to(things, "put")
        if aim.place == AWAY and any(self._truth.by_id[each].label not in BELONGS for each in things):
            raise CannotJudge
        # With one cup in the sink and one on the table, "the cup" that is to go into the sink is the second.
        elsewhere = things - self._placed(world.first_home, aim)
        things = elsewhere if wanted is not None and len(elsewhere) >= wanted else things
        return len(things & self._placed(world.home, aim)) >= (wanted or len(things))

    def _placed(self, home: Home, aim: Aim) -> set[int]:
        """All that is where the aim puts things."""
        pieces = home.pieces
        if aim.place == AWAY:
            return {piece.object_id for piece in pieces} - {piece.object_id for piece in misplaced(pieces)}
        if aim.place == FLOOR:
            return {piece.object_id for piece in pieces if piece.on is None}
        if aim.place == START:
            start = self._world.path[0]
            return {piece.object_id for piece in pieces if start.distance_to(piece.base) <= AT_POINT_M + REACH_M}
        if room_of(aim.place):
            return {piece.object_id for piece in pieces if self._is_in(aim.place, piece.base)}
        if aim.preposition not in ("in", "on"):
            raise CannotJudge
        places = self._named(aim.place)
        return {
            each
            for place in (piece for piece in pieces if piece.object_id in places)
            for each in home.carried_by(place.object_id) - {place.object_id}
            if place.kind not in REFRIGERATORS
            or (home.piece(each).box.top < place.box.top) == (aim.preposition == "in")
        }

    def _visited(self, aim: Aim, path: Array) -> bool:
        if aim.place == START:
            return bool(np.linalg.norm(path - self._world.path[0].xy, axis=1).min() <= AT_POINT_M)
        if aim.place and room_of(aim.place):
            return any(self._is_in(aim.place, xy) for xy in path)
        reach, wanted = (SEEN_FROM_M, quantity(aim.thing)) if aim.verb == "find" else (NEAR_M, 1)
        things = self._named(aim.place or aim.thing, several=wanted != 1)
        reached = sum(near(self._truth.by_id[each], path, self._truth, reach).any() for each in things)
        return bool(reached >= (wanted or len(things)))

    def _is_in(self, place: str, point: Sequence[float]) -> bool:
        rooms = [room for room in self._world.home.rooms if place == HOME or room.name == room_of(place)]
        if not rooms:  # "this room", or a studio's kitchen
            raise CannotJudge
        return any(room.holds(*point[:2]) for room in rooms)

    def _named(self, phrase: str, several: bool = False) -> set[int]:
        if phrase in NO_OBJECT:
            raise CannotJudge
        return {thing.object_id for thing in meant(described(phrase), self._truth, several)}

    def _done_to(self, things: set[int], act: str) -> bool:
        return any(event.kind == act and event.object_id in things for event in self._world.events)
