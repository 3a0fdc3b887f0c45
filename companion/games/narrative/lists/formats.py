"""An army list and a battlefield, as they are stored and shared. docs/narrative-reference.md gives the formats."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from companion.errors import Malformed
from companion.games.narrative.lists.catalogue import ready_trait
from companion.games.narrative.rules.setup import MAX_AREAS, MAX_UNITS, Area, map_problem
from companion.games.narrative.rules.traits import Trait, Traits
from companion.games.values import Name, Text
from companion.parsing import check, check_format

FORMAT = 1


class Fighter(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: Name
    traits: Traits = ()


class _List(Struct, frozen=True, kw_only=True, tag_field="kind", forbid_unknown_fields=True):
    format: int = FORMAT


class Army(_List, frozen=True, tag="army"):
    name: Name
    units: Annotated[tuple[Fighter, ...], Meta(min_length=1, max_length=MAX_UNITS)]
    traits: Traits = ()
    text: Text = ""

    @property
    def all_traits(self) -> tuple[Trait, ...]:
        return (*self.traits, *(trait for unit in self.units for trait in unit.traits))

    @property
    def owes(self) -> int:
        """The points of advantage that no disadvantage answers. The opponent starts with that many tokens."""
        return max(0, sum(trait.cost for trait in self.all_traits))


class Battlefield(_List, frozen=True, tag="battlefield"):
    name: Name
    areas: Annotated[tuple[Area, ...], Meta(min_length=1, max_length=MAX_AREAS)]
    terrain: Text = ""
    atmosphere: Text = ""

    def __post_init__(self) -> None:
        if problem := map_problem(self.areas):
            raise ValueError(problem)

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
