"""What the players bring to a battle: two factions, a battlefield and the house rules."""

import collections
from collections.abc import Iterable
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct, structs

from companion.engine.jpeg import strip_metadata
from companion.engine.squares import SQUARES
from companion.engine.values import Name, Side, Text
from companion.games.narrative.rules.counters import MAX_HELD, Counters, Held, counters_problem
from companion.games.narrative.rules.traits import MAX_TRAITS, Traits

Stage = Literal[
    "count", "strengths", "advantages", "terrain", "atmosphere", "areas", "objectives", "complications", "deployment"
]
STAGES: tuple[Stage, ...] = get_args(Stage)
"""The steps of the guided set-up, in the order of the rule sheet."""
Topic = Literal["terrain", "atmosphere", "objective", "complication"]

MAX_UNITS = 50
MAX_AREAS = 36
MAX_TOKENS = 9999
MAX_BATTLES = 9999
MAX_PICTURE_BYTES = 300_000

Injuries = Annotated[int, Meta(ge=0, le=MAX_HELD)]
Forfeited = Annotated[tuple[Name, ...], Meta(max_length=MAX_TRAITS)]
"""The names of its faction's advantages that one unit has lost."""
Battles = Annotated[int, Meta(ge=0, le=MAX_BATTLES)]
Picture = Annotated[bytes, Meta(max_length=MAX_PICTURE_BYTES)]
"""A battlefield's map, as a JPEG; empty if it has none."""
Percent = Annotated[int, Meta(ge=0, le=100)]


class Recruit(Struct, frozen=True, omit_defaults=True):
    id: Name
    name: Name | None = None
    area: Name | None = None
    """None if it is to be deployed in the guided set-up."""
    traits: Traits = ()
    injury: Injuries = 0
    maimed: bool = False
    counters: Held = {}
    forfeited: Forfeited = ()


class Force(Struct, frozen=True, omit_defaults=True):
    name: Name | None = None
    colour: Name | None = None
    tokens: Annotated[int, Meta(ge=0, le=MAX_TOKENS)] = 0
    traits: Traits = ()
    units: Annotated[tuple[Recruit, ...], Meta(max_length=MAX_UNITS)] = ()
    objective: Text = ""
    complication: Text = ""
    fallen: Annotated[tuple[Recruit, ...], Meta(max_length=MAX_UNITS)] = ()
    """Its dead of earlier battles. They take no part, but stay on its list."""
    battles: Battles = 0
    """How many it has fought before this one."""
    named_for_list: bool = False
    """Whether `name` is its army's, since its player gave none."""
    army: Name | None = None
    """The name of the list that it came from."""
    text: Text = ""
    """What that list says of it."""


class Sides(Struct, frozen=True):
    A: Force
    B: Force


class Area(Struct, frozen=True, omit_defaults=True):
    id: Name
    traits: Traits = ()
    text: Text = ""
    region: Name | None = None
    """It counts only on a large map."""
    squares: Annotated[tuple[Name, ...], Meta(max_length=len(SQUARES))] = ()
    """Where it is painted on the board, for the camera."""
    at: tuple[Percent, Percent] | None = None
    """Where it lies on the picture, from the left and from the top."""


Areas = Annotated[tuple[Area, ...], Meta(max_length=MAX_AREAS)]


class Switches(Struct, frozen=True, forbid_unknown_fields=True):
    map: Literal["small", "large"] = "small"
    environment: bool = False
    plus_one: Literal["spent", "accumulates"] = "spent"
    finish: Literal["modified", "natural"] = "modified"
    boon: Literal["all", "injuries"] = "all"


class Setup(Struct, frozen=True, omit_defaults=True):
    sides: Sides
    areas: Areas = ()
    switches: Switches = Switches()
    terrain: Text = ""
    atmosphere: Text = ""
    guide: tuple[Stage, ...] = ()
    """The steps of the set-up that are still to be played out. With none, the battle opens at the first gambit."""
    free: bool = False
    """Whether the companion only keeps count, and referees nothing."""
    counters: Counters = ()
    picture: Picture = b""
    battlefield: Name | None = None
    """The name of the list that its areas came from."""

    def __post_init__(self) -> None:
        structs.force_setattr(self, "picture", strip_metadata(self.picture))
        units = (*self.sides.A.units, *self.sides.B.units)
        if twice := find_repeated(unit.id for unit in units):
            raise ValueError(f"Two units have the id {twice}")
        held = ((unit.name or unit.id, unit.counters) for unit in (*units, *self.sides.A.fallen, *self.sides.B.fallen))
        if problem := map_problem(self.areas) or picture_problem(self.picture) or counters_problem(self.counters, held):
            raise ValueError(problem)
        if not (self.areas or "areas" in self.guide):
            raise ValueError("The battlefield has no areas")
        if not ((self.sides.A.units and self.sides.B.units) or "count" in self.guide):
            raise ValueError("Each side needs at least one unit")
        if "deployment" not in self.guide and ("count" in self.guide or not all(unit.area for unit in units)):
            raise ValueError("Every unit needs an area, unless the guide includes deployment")

    def force(self, side: Side) -> Force:
        return self.sides.A if side == "A" else self.sides.B


def find_repeated(names: Iterable[str]) -> str | None:
    return next((name for name, count in collections.Counter(names).items() if count > 1), None)


def picture_problem(picture: bytes) -> str | None:
    return "The map's picture is not a JPEG" if picture and not picture.startswith(b"\xff\xd8\xff") else None


def map_problem(areas: tuple[Area, ...]) -> str | None:
    """Why these areas cannot make one battlefield, if they cannot."""
    squares = [square for area in areas for square in area.squares]
    if twice := find_repeated(area.id for area in areas):
        return f"Two areas are called {twice}"
    if stray := next((square for square in squares if square not in SQUARES), None):
        return f"{stray} is not a square of the board, which runs from a1 to f6"
    if twice := find_repeated(squares):
        return f"The square {twice} is painted twice"
    return None
