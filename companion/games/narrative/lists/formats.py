"""An army list and a battlefield, as they are stored and shared. docs/narrative-reference.md gives the formats."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, Struct, field, structs

from companion.engine.errors import Malformed
from companion.engine.jpeg import strip_metadata
from companion.engine.parsing import check, check_format
from companion.engine.revisions import Id
from companion.engine.values import Name, Text
from companion.games.narrative.lists.catalogue import ready_trait
from companion.games.narrative.rules.counters import Counters, Held, counters_problem
from companion.games.narrative.rules.setup import (
    MAX_AREAS,
    MAX_UNITS,
    Area,
    Battles,
    Forfeited,
    Injuries,
    Picture,
    map_problem,
    picture_problem,
)
from companion.games.narrative.rules.traits import Trait, Traits

FORMAT = 3
"""Format 2 added what battles leave on an army, and a battlefield's picture. Format 3 adds the ids."""


class Fighter(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: Name
    traits: Traits = ()
    injury: Injuries = 0
    maimed: bool = False
    dead: bool = False
    counters: Held = {}
    forfeited: Forfeited = ()
    uid: Id | None = None

    @property
    def is_fresh(self) -> bool:
        """Whether no battle has left anything on it."""
        return self == Fighter(self.name, self.traits, uid=self.uid)


class ListedArea(Area, frozen=True):
    uid: Id | None = None
    """It stays the same when the area is renamed, which changes its `id`."""

    def fielded(self) -> Area:
        return Area(self.id, self.traits, self.text, self.region, self.squares, self.at)


class _List(Struct, frozen=True, kw_only=True, tag_field="kind", omit_defaults=True, forbid_unknown_fields=True):
    """Format 1 writes its fields even when they are empty. A default that comes from a lambda is never omitted."""

    format: int = 0
    id: Id | None = None


class Army(_List, frozen=True, tag="army"):
    name: Name
    units: Annotated[tuple[Fighter, ...], Meta(min_length=1, max_length=MAX_UNITS)]
    traits: Traits = field(default_factory=lambda: ())
    text: Text = field(default_factory=lambda: "")
    counters: Counters = ()
    battles: Battles = 0

    def __post_init__(self) -> None:
        if problem := counters_problem(self.counters, ((unit.name, unit.counters) for unit in self.units)):
            raise ValueError(problem)
        structs.force_setattr(self, "format", FORMAT if self.id else 1 if self.is_fresh else 2)

    @property
    def is_fresh(self) -> bool:
        """Whether it has nothing that only a campaign gives."""
        return not (self.counters or self.battles) and all(unit.is_fresh for unit in self.units)

    @property
    def members(self) -> list[tuple[str, str | None]]:
        return [(unit.name, unit.uid) for unit in self.units]

    def with_ids(self, own: str | None, members: Sequence[str | None]) -> Self:
        units = (structs.replace(unit, uid=uid) for unit, uid in zip(self.units, members, strict=True))
        return structs.replace(self, id=own, units=tuple(units))

    @property
    def living(self) -> list[Fighter]:
        return [unit for unit in self.units if not unit.dead]

    @property
    def title(self) -> str:
        """Its name, told apart from the same army at another point of its campaign."""
        return f"{self.name}, after battle {self.battles}" if self.battles else self.name

    @property
    def all_traits(self) -> tuple[Trait, ...]:
        """Those that it would bring to a battle."""
        return (*self.traits, *(trait for unit in self.living for trait in unit.traits))

    @property
    def owes(self) -> int:
        """The points of advantage that no disadvantage answers. The opponent starts with that many tokens."""
        return max(0, sum(trait.cost for trait in self.all_traits))


class Battlefield(_List, frozen=True, tag="battlefield"):
    name: Name
    areas: Annotated[tuple[ListedArea, ...], Meta(min_length=1, max_length=MAX_AREAS)]
    terrain: Text = field(default_factory=lambda: "")
    atmosphere: Text = field(default_factory=lambda: "")
    picture: Picture = b""

    def __post_init__(self) -> None:
        if problem := map_problem(self.areas) or picture_problem(self.picture):
            raise ValueError(problem)
        structs.force_setattr(self, "picture", strip_metadata(self.picture))
        structs.force_setattr(self, "format", FORMAT if self.id else 2 if self.is_mapped else 1)

    @property
    def is_mapped(self) -> bool:
        return bool(self.picture or any(area.at for area in self.areas))

    @property
    def members(self) -> list[tuple[str, str | None]]:
        return [(area.id, area.uid) for area in self.areas]

    def with_ids(self, own: str | None, members: Sequence[str | None]) -> Self:
        areas = (structs.replace(area, uid=uid) for area, uid in zip(self.areas, members, strict=True))
        return structs.replace(self, id=own, areas=tuple(areas))

    @property
    def is_large(self) -> bool:
        return any(area.region for area in self.areas)


List = Army | Battlefield


class _Version(Struct):
    format: Annotated[int, Meta(ge=1)] = FORMAT
    areas: Any = None
    game: Any = None


def as_list(plain: Any, what: str = "The list") -> List:
    """An army list or a battlefield from plain JSON. `kind` may be left out, and a ready trait given by its name."""
    head: _Version = check(plain, _Version, what)
    if head.game:
        raise Malformed(f"{what} is the record of a match, not an army list or a battlefield.")
    check_format(head.format, FORMAT, what)
    found: List = check(_with_traits_in_full(plain, what), Army if head.areas is None else Battlefield, what)
    return found


def _with_traits_in_full(plain: Any, what: str) -> Any:
    if isinstance(plain, list):
        return [_with_traits_in_full(each, what) for each in plain]
    if not isinstance(plain, dict):
        return plain
    return {
        key: [_in_full(trait, what) for trait in value]
        if key.lower() == "traits" and isinstance(value, list)
        else _with_traits_in_full(value, what)
        for key, value in plain.items()
    }


def _in_full(trait: Any, what: str) -> Any:
    if not isinstance(trait, str):
        return trait
    if not (ready := ready_trait(trait)):
        raise Malformed(f"{what} names {trait[:40]!r}, which is not a ready trait. Write it out with its kind.")
    return msgspec.to_builtins(ready)


def written(saved: List) -> bytes:
    return msgspec.json.format(msgspec.json.encode(saved)) + b"\n"
