"""A scenario: terrain, zones, objectives, a turn limit and home-made specials, as data and in sentences."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from companion.engine.squares import NEIGHBOURS, SQUARES
from companion.engine.values import SIDES, Name, Side, Text

MAX_RANGE = 5
MAX_TURN_LIMIT = 1000
MAX_HOME_MADE = 12

Effect = Literal["push", "down", "stand", "swap", "slay"]
_DEEDS: dict[Effect, str] = {
    "push": "push {} one square away, or knock it down if it has nowhere to go",
    "down": "knock down {}",
    "stand": "stand up {}",
    "swap": "change squares with {}",
    "slay": "slay {}, with no save",
}


class Special(Struct, frozen=True, forbid_unknown_fields=True):
    """A strike that costs a special and allows no save."""

    name: Name
    target: Literal["enemy", "friend"]
    range: Annotated[int, Meta(ge=1, le=MAX_RANGE)]
    needs: Annotated[int, Meta(ge=1, le=6)]
    """The lowest die on which it works. With 1, no die is rolled."""
    effect: Effect

    def works(self, die: int) -> bool:
        return die >= self.needs

    def sentence(self) -> str:
        """As in "Bolas: on a 3+, knock down an enemy within 3 squares." """
        if self.range == 1:
            whom = f"an adjacent {self.target}"
        else:
            whom = f"{'an' if self.target == 'enemy' else 'a'} {self.target} within {self.range} squares"
            whom += "," if self.effect == "push" else ""
        die = {1: "with no die", 6: "on a 6"}.get(self.needs, f"on a {self.needs}+")
        return f"{self.name}: {die}, {_DEEDS[self.effect].format(whom)}."


KNOCKDOWN = Special("Knockdown", "enemy", range=1, needs=4, effect="down")


class Scenario(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: Name | None = None
    about: Text = ""
    blocked: tuple[Name, ...] = ()
    cover: tuple[Name, ...] = ()
    zones: "Zones | None" = None
    objectives: tuple[Name, ...] = ()
    turns: Annotated[int, Meta(ge=1, le=MAX_TURN_LIMIT)] | None = None
    specials: Annotated[tuple[Special, ...], Meta(max_length=MAX_HOME_MADE)] = ()

    def __post_init__(self) -> None:
        for field in ("blocked", "cover", "objectives"):
            structs.force_setattr(self, field, _squares(getattr(self, field)))
        names = [special.name.casefold() for special in self.specials]
        if twice := next((each.name for each in self.specials if names.count(each.name.casefold()) > 1), None):
            raise ValueError(f"Two specials are called {twice}")
        for square in self.objectives:
            if square in self.blocked:
                raise ValueError(f"The objective on {square} is blocked, so nobody could stand on it")
        self.check_room(dict.fromkeys(SIDES, 1), {side: f"side {side}" for side in SIDES})
        if walled := sorted(set(self.objectives) - self._reachable()):
            raise ValueError(f"The objective on {walled[0]} is walled off from both zones")

    def zone(self, side: Side) -> tuple[str, ...]:
        """The squares on which a side may deploy, which are never blocked."""
        zone: tuple[str, ...] | None = getattr(self.zones, side, None)
        return tuple(square for square in (SQUARES if zone is None else zone) if square not in self.blocked)

    def special(self, name: str) -> Special | None:
        return next((special for special in self.specials if special.name == name), None)

    def sentences(self) -> list[str]:
        """Every way in which it differs from the plain game, a sentence to each."""
        said = []
        if self.zones and (self.zones.A or self.zones.B):
            said.append("A side with a zone deploys inside it.")
        if self.blocked:
            said.append(f"Nobody may enter {_listed(self.blocked, 'or')}, but attacks pass over.")
        if self.cover:
            said.append(f"Cover adds 1 to each save on {_listed(self.cover, 'and')}.")
        if self.objectives:
            said.append(f"As each turn ends, a mini standing on {_listed(self.objectives, 'or')} scores a point.")
        if self.turns:
            decider = "more points wins, and then more minis" if self.objectives else "more minis wins"
            said.append(f"After turn {self.turns}, {decider}.")
        elif self.objectives:
            said.append("With no turn limit, points decide nothing.")
        return [*said, *(special.sentence() for special in self.specials)]

    def check_room(self, sizes: Mapping[Side, int], names: Mapping[Side, str]) -> None:
        """Raises ValueError unless warbands of these sizes can both deploy."""
        for side in SIDES:
            if (room := len(self.zone(side))) < sizes[side]:
                raise ValueError(f"The zone of {names[side]} has {_room(room, sizes[side])}")
        if (room := len({*self.zone("A"), *self.zone("B")})) < sum(sizes.values()):
            raise ValueError(f"Between them, the two zones have {_room(room, sum(sizes.values()))}")

    def _reachable(self) -> set[str]:
        frontier = [*self.zone("A"), *self.zone("B")]
        for square in frontier:
            frontier += [step for step in NEIGHBOURS[square] if step not in frontier and step not in self.blocked]
        return set(frontier)


class Zones(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A side with no zone deploys anywhere."""

    A: tuple[Name, ...] | None = None
    B: tuple[Name, ...] | None = None

    def __post_init__(self) -> None:
        for side in SIDES:
            if zone := getattr(self, side):
                structs.force_setattr(self, side, _squares(zone))


def _squares(written: Iterable[str]) -> tuple[str, ...]:
    squares = tuple(dict.fromkeys(square.strip().lower() for square in written))
    for square in squares:
        if square not in NEIGHBOURS:
            raise ValueError(f"{square!r} is not a square: they run from a1 to f6")
    return squares


def _listed(squares: tuple[str, ...], conjunction: str) -> str:
    *others, last = sorted(squares)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def _room(squares: int, minis: int) -> str:
    if not squares:
        return "no open square"
    return f"{squares} open square{'s' * (squares > 1)}, too few for {minis} minis"


PLAIN = Scenario()
"""The game as its author wrote it."""
