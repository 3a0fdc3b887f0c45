"""What the players choose before a match: two warbands and the house rules."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from companion.games.values import SIDES, USUAL_COLOURS, Name, Side
from companion.squares import MAX_BASES_A_SIDE

ATTACKS = range(1, 6)
SPEEDS = range(2, 7)
MAX_MINIS = MAX_BASES_A_SIDE


class Recruit(Struct, frozen=True):
    id: Name
    attack: Annotated[int, Meta(ge=ATTACKS[0], le=ATTACKS[-1])]
    speed: Annotated[int, Meta(ge=SPEEDS[0], le=SPEEDS[-1])]


class Warband(Struct, frozen=True, omit_defaults=True):
    name: Name | None = None
    colour: Name | None = None
    minis: Annotated[tuple[Recruit, ...], Meta(min_length=1, max_length=MAX_MINIS)] | None = None
    """None if the stats will be given as each mini is placed."""
    size: Annotated[int, Meta(ge=1, le=MAX_MINIS)] = 5
    """How many minis that will be."""


class Sides(Struct, frozen=True):
    A: Warband
    B: Warband


class Switches(Struct, frozen=True, forbid_unknown_fields=True):
    tie: Literal["reroll", "swap"] = "reroll"
    dash: Literal["free", "once"] = "free"
    six_saves: bool = False


class Solo(Struct, frozen=True):
    """The side that the companion plays, and how well."""

    side: Side = "B"
    strength: Literal["easy", "fair", "hard"] = "fair"


class Setup(Struct, frozen=True, omit_defaults=True):
    sides: Sides
    switches: Switches = Switches()
    solo: Solo | None = None

    def __post_init__(self) -> None:
        ids = [mini for side in SIDES for mini in self.ids(side)]
        if twice := next((mini for mini in ids if ids.count(mini) > 1), None):
            raise ValueError(f"Two minis have the id {twice}")

    def warband(self, side: Side) -> Warband:
        return self.sides.A if side == "A" else self.sides.B

    def ids(self, side: Side) -> list[str]:
        warband = self.warband(side)
        return [mini.id for mini in warband.minis or ()] or [f"{side}{n + 1}" for n in range(warband.size)]

    def colour(self, side: Side) -> str:
        return self.warband(side).colour or USUAL_COLOURS[SIDES.index(side)]

    def name(self, side: Side) -> str:
        return self.warband(side).name or self.colour(side).capitalize()
