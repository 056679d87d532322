"""A scenario for robouse's table top while it is being composed, with the moves that solve it. All is in metres."""

import random
from dataclasses import dataclass, field
from typing import Any

from xiao_hei_core.user_files import Json

HALF_M = 0.02  # of a block
CARRY_M, OPEN, SHUT = 0.17, -0.6, 1
COLORS = ("red", "blue", "green", "yellow", "orange", "purple", "cyan", "pink", "teal")
Spot = tuple[float, float]


@dataclass
class Table:
    rng: random.Random
    scenario: Json = field(default_factory=lambda: {"objects": [], "fixtures": [], "goals": [], "constraints": []})
    moves: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._colors = self.rng.sample(COLORS, len(COLORS))
        self._spots = self.rng.sample([(x, y) for x in (-0.2, 0.0, 0.2) for y in (-0.14, 0.08)], 6)
        self._held_at = 0.0  # above the bottom of what is in the hand

    def spot(self) -> Spot:
        """A free one, with room round it for a bowl or the open fingers."""
        x, y = self._spots.pop()
        return round(x + self.rng.uniform(-0.02, 0.02), 3), round(y + self.rng.uniform(-0.02, 0.02), 3)

    def keep_clear(self, *columns: float) -> None:
        self._spots = [each for each in self._spots if each[0] not in columns]

    def add(self, part: str, noun: str, kind: str, at: Spot | None, **fields: Any) -> Json:
        color = fields.pop("color", None) or self._colors.pop()
        entry = {"name": f"{color}_{noun}", "kind": kind, "color": color, "pos": list(at or self.spot()), **fields}
        self.scenario[part].append(entry)
        return entry

    def block(self, at: Spot | None = None, half: float = HALF_M, height: float = 0.0, **fields: Any) -> Json:
        return self.add("objects", "block", "box", at, size=[half, half, height / 2 or half], **fields)

    def peg(self, at: Spot | None = None) -> Json:
        return self.add("objects", "peg", "cyl", at, size=[0.015, 0.035])

    def fixture(self, kind: str, at: Spot | None = None, **fields: Any) -> Json:
        return self.add("fixtures", kind, kind, at, **fields)

    def goal(self, kind: str, **fields: Any) -> None:
        self.scenario["goals"].append({"type": kind, **_named(fields)})

    def constraint(self, kind: str, **fields: Any) -> None:
        self.scenario["constraints"].append({"type": kind, **_named(fields)})

    def move(self, at: Any, z: float, grip: float) -> None:
        self.moves.append(f"robo move-to {at[0]:.4f} {at[1]:.4f} {z:.4f} --grip {grip} --tol 0.003")

    def grip(self, grip: float) -> None:
        self.moves.append(f"robo grip {grip} --steps 14")

    def take(self, at: Any, bottom: float, height: float) -> None:
        """What stands with its bottom so far above the table, by its middle."""
        self._held_at = max(height / 2, 0.012 - bottom)
        self.move(at, CARRY_M, OPEN)
        self.move(at, bottom + self._held_at, OPEN)
        self.grip(SHUT)
        self.move(at, CARRY_M, SHUT)

    def leave(self, at: Any, surface: float = 0.0, gently: bool = False) -> None:
        self.move(at, CARRY_M, SHUT)
        if gently:  # 2 mm a step, until it stands
            steps = round((CARRY_M - surface - self._held_at) / 0.002) + 2
            self.moves += [f"robo act 0 0 -0.2 1 --repeat {min(50, steps - done)}" for done in range(0, steps, 50)]
        else:
            self.move(at, surface + self._held_at + 0.003, SHUT)
        self.grip(OPEN)
        self.move(at, CARRY_M, OPEN)

    def carry(self, thing: Json, to: Any, surface: float = 0.0, gently: bool = False) -> None:
        self.take(thing["pos"], 0.0, 2 * thing["size"][-1])
        self.leave(to, surface, gently)


def the(entry: Json) -> str:
    return "the " + entry["name"].replace("_", " ")


def _named(fields: Json) -> Json:
    """Objects and fixtures by their names."""

    def name(value: Any) -> Any:
        return (
            list(map(name, value))
            if isinstance(value, list)
            else value.get("name", value)
            if isinstance(value, dict)
            else value
        )

    return {key: name(value) for key, value in fields.items()}
