"""What the players choose before a match: two warbands, the house rules and perhaps a scenario."""

from collections import Counter
from typing import Annotated, Literal

from msgspec import Meta, Struct

from companion.engine.squares import MAX_BASES_A_SIDE
from companion.engine.values import SIDES, USUAL_COLOURS, Name, Side, other, rival_name
from companion.games.teeny.rules.scenario import Scenario

ATTACKS = range(1, 6)
SPEEDS = range(2, 7)
MAX_MINIS = MAX_BASES_A_SIDE
MAX_LOOKS = 8

Attack = Annotated[int, Meta(ge=ATTACKS[0], le=ATTACKS[-1])]
Speed = Annotated[int, Meta(ge=SPEEDS[0], le=SPEEDS[-1])]
Strength = Literal["easy", "fair", "hard"]
Key = Annotated[str, Meta(pattern=r"\A[0-9a-f]{12}\Z")]
Look = Annotated[tuple[Annotated[int, Meta(ge=-1000, le=1000)], ...], Meta(min_length=1, max_length=256)]
Looks = Annotated[tuple[Look, ...], Meta(max_length=MAX_LOOKS)]


class Recruit(Struct, frozen=True, omit_defaults=True):
    id: Name
    attack: Attack
    speed: Speed
    name: Annotated[str, Meta(max_length=100)] | None = None
    veteran: Key | None = None
    """Which mini of a saved warband this is. It links the match to that mini's portrait and service record."""
    looks: Looks = ()
    """What its figure looked like in a line-up, by which the camera can name it as it is placed."""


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
    strength: Strength = "fair"


class Setup(Struct, frozen=True, omit_defaults=True):
    sides: Sides
    switches: Switches = Switches()
    solo: Solo | None = None
    scenario: Scenario | None = None

    def __post_init__(self) -> None:
        ids = [mini for side in SIDES for mini in self.ids(side)]
        if twice := next((mini for mini in ids if ids.count(mini) > 1), None):
            raise ValueError(f"Two minis have the id {twice}")
        if self.scenario:
            sizes = {side: len(self.ids(side)) for side in SIDES}
            self.scenario.check_room(sizes, {side: self.name(side) for side in SIDES})

    def warband(self, side: Side) -> Warband:
        return self.sides.A if side == "A" else self.sides.B

    def ids(self, side: Side) -> list[str]:
        warband = self.warband(side)
        return [mini.id for mini in warband.minis or ()] or [f"{side}{n + 1}" for n in range(warband.size)]

    @property
    def alike(self) -> bool:
        """Whether the sides' bases look the same. Sides with neither colours nor names are Red and Blue."""
        a, b = self.sides.A, self.sides.B
        if a.colour and b.colour:
            return a.colour.casefold() == b.colour.casefold()
        return not (a.colour or b.colour) and bool(a.name or b.name)

    def colour(self, side: Side) -> str:
        """The colour of the side's bases. If the bases are alike, it is only the colour that the side is drawn in."""
        return USUAL_COLOURS[SIDES.index(side)] if self.alike else self._given_colour(side)

    def name(self, side: Side) -> str:
        return rival_name(self.given_name("B"), self.given_name("A")) if side == "B" else self.given_name("A")

    def given_name(self, side: Side) -> str:
        """The name that the players gave, or else the colour. Both sides may have been given the same."""
        return self.warband(side).name or self._given_colour(side).capitalize()

    def mini_names(self) -> dict[str, str]:
        """What each mini is called all match, by id: `Grik`, or its colour and number, `Red 3`, if it has no name.

        Namesakes are told apart by number within a side, `Goblin 2`, and by colour across the board, `Red Goblin`.
        """
        by_side = {side: self._names_within(side) for side in SIDES}
        return {
            mini: f"{self._colour_word(side)} {name}" if name in by_side[other(side)].values() else name
            for side in SIDES
            for mini, name in by_side[side].items()
        }

    def _names_within(self, side: Side) -> dict[str, str]:
        given = {mini.id: " ".join((mini.name or "").split()) for mini in self.warband(side).minis or ()}
        counts = Counter(given.values())
        return {
            mini: name if (name := given.get(mini)) and counts[name] == 1 else f"{name or self._colour_word(side)} {n}"
            for n, mini in enumerate(self.ids(side), 1)
        }

    def _colour_word(self, side: Side) -> str:
        colour, theirs = (self._given_colour(each).capitalize() for each in (side, other(side)))
        return colour if colour.isalpha() and colour != theirs else f"Side {side}"

    def _given_colour(self, side: Side) -> str:
        return self.warband(side).colour or USUAL_COLOURS[SIDES.index(side)]
