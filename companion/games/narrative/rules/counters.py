"""The players' own chits and counters, such as Pinned or Experience. No rule gives or takes one: the players do."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from companion.engine.values import Name
from companion.games.narrative.rules.traits import MAX_BY

Rolls = Literal["rolls", "attack", "special", "attacked"]
"""Which dice a counter modifies: all of its holder's, its attacks, its special rolls, or attacks against it."""
ROLLS: tuple[Rolls, ...] = get_args(Rolls)

MAX_COUNTERS = 24
"""How many kinds a battle may have."""
MAX_HELD = 999
_BUILT_IN = ("injury", "defense", "defence", "+1", "slowed", "maimed", "dead")


class Counter(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: Name
    by: Annotated[int, Meta(ge=-MAX_BY, le=MAX_BY)] = 0
    on: Rolls = "rolls"
    every: Annotated[int, Meta(ge=1, le=MAX_HELD)] = 1
    """How many of it a unit needs for each `by`."""
    stacks: bool = True
    """False for a chit, which a unit either has or has not."""

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise ValueError("A counter needs a name")
        if self.name.strip().casefold() in _BUILT_IN:
            raise ValueError(f"{self.name} is one of the game's own chits, so yours needs another name")
        if self.every > self.max_held:
            raise ValueError(f"{self.name} does not stack, so nobody could hold {self.every} of it")

    @property
    def max_held(self) -> int:
        return MAX_HELD if self.stacks else 1

    def modifier(self, held: int) -> int:
        return self.by * (held // self.every)

    def label(self, held: int) -> str:
        """As in "Pinned" and "Experience 3"."""
        return f"{self.name} {held}" if self.stacks else self.name


Counters = Annotated[tuple[Counter, ...], Meta(max_length=MAX_COUNTERS)]
Held = Annotated[dict[Name, Annotated[int, Meta(ge=1, le=MAX_HELD)]], Meta(max_length=MAX_COUNTERS)]
"""How many of each counter a unit has, by name."""


def find_counter(counters: Iterable[Counter], name: str) -> Counter | None:
    """Finds a counter by its name, in any letter case."""
    return next((counter for counter in counters if counter.name.casefold() == name.casefold()), None)


def counters_problem(counters: tuple[Counter, ...], holders: Iterable[tuple[str, Mapping[str, int]]]) -> str | None:
    """Says what is wrong with the counters, or with what a unit holds. `holders` has each unit's name and counts."""
    if len(counters) > MAX_COUNTERS:
        return f"There is room for {MAX_COUNTERS} kinds of counter"
    for index, counter in enumerate(counters):
        if find_counter(counters[:index], counter.name):
            return f"Two counters are called {counter.name}"
    limits = {counter.name: counter.max_held for counter in counters}
    for unit, held in holders:
        for name, number in held.items():
            if name not in limits:
                return f"{unit} has {name}, which is not among the counters"
            if not 0 < number <= limits[name]:
                return f"{unit} cannot have {number} of {name}"
    return None
