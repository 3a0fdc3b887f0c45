"""Traits: what sets a faction, a unit or an area apart."""

from collections.abc import Iterable
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from companion.engine.values import Name, Text

Kind = Literal["strength", "ability", "boon", "weakness", "special-weakness", "flaw"]
ADVANTAGES: tuple[Kind, ...] = ("strength", "ability", "boon")

Crunch = Literal[
    "attack", "attacked", "attack-table", "attacked-table", "special", "special-table", "toughness", "grit", "finish",
    "reach", "moves", "attacks", "defend", "crowd", "boon-cost", "flaw-cost", "slowed-gain",
]  # fmt: skip
"""A number of the rules that a trait changes for as long as it is held."""

Impact = Literal["injury", "defense", "maimed", "slowed", "dead", "tokens", "shove", "lend"]
"""What an ability does on success, or a Special Weakness when it strikes."""

Range = Literal["melee", "ranged"]

CRUNCHES: tuple[Crunch, ...] = get_args(Crunch)
IMPACTS: tuple[Impact, ...] = get_args(Impact)
BY_RANGE: tuple[Crunch, ...] = ("attack", "attacked", "attack-table", "attacked-table")
BY_FACE: tuple[Crunch, ...] = ("attack-table", "attacked-table", "special-table")
BETTER_LOWER = ("attacked", "attacked-table", "crowd", "boon-cost", "injury", "maimed", "slowed", "dead")
"""The mechanics of which whoever is affected would rather have less."""
MAX_BY = 9
MAX_TRAITS = 40


class Effect(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    on: Literal[Crunch, Impact]
    by: Annotated[int, Meta(ge=-MAX_BY, le=MAX_BY)] = 1
    only: Range | None = None
    face: Annotated[int, Meta(ge=1, le=6)] | None = None
    """The modified roll whose result a table effect changes; None for all six."""
    crunch: Crunch | None = None
    """What `lend` lends."""

    def __post_init__(self) -> None:
        if self.crunch and self.on != "lend":
            raise ValueError(f"`crunch` goes with lend, not with {self.on}")
        if self.only and self.mechanic not in BY_RANGE:
            raise ValueError(f"`only` goes with {', '.join(BY_RANGE)}, not with {self.mechanic}")
        if self.face and self.mechanic not in BY_FACE:
            raise ValueError(f"`face` goes with {', '.join(BY_FACE)}, not with {self.mechanic}")

    @property
    def mechanic(self) -> Crunch | Impact:
        """The part of the rules that it touches."""
        return (self.crunch or "attack") if self.on == "lend" else self.on

    @property
    def helps(self) -> bool:
        return (self.by < 0) == (self.mechanic in BETTER_LOWER)

    @property
    def lent(self) -> "Effect":
        """The one point of Crunch that a `lend` gives."""
        return Effect(self.mechanic, -1 if self.by < 0 else 1, self.only, self.face)


class Trait(Struct, frozen=True, omit_defaults=True):
    name: Name
    kind: Kind
    effect: Effect | None = None
    text: Text = ""
    resist: bool = False
    """Whether a special roll can hold off a Special Weakness or turf event."""

    @property
    def is_advantage(self) -> bool:
        return self.kind in ADVANTAGES

    @property
    def points(self) -> int:
        """What it counts for in set-up: one for each step that it makes."""
        return max(1, abs(self.effect.by)) if self.effect else 1

    @property
    def cost(self) -> int:
        """What it adds to its side's debt; a disadvantage pays some off."""
        return self.points if self.is_advantage else -self.points

    @property
    def words(self) -> str:
        """What a player cites when a token is spent on it."""
        return f"{self.name}: {self.text.removesuffix('.')}" if self.text else self.name


Traits = Annotated[tuple[Trait, ...], Meta(max_length=MAX_TRAITS)]


def find_trait(traits: Iterable[Trait], name: str | None) -> Trait | None:
    """Returns the first trait of that name, or the first of all if no name is given."""
    return next((trait for trait in traits if name in (None, trait.name)), None)


def without(traits: tuple[Trait, ...], trait: Trait) -> tuple[Trait, ...]:
    """The traits less one copy of this one: effects add up, so a second copy is a trait in its own right."""
    if trait not in traits:
        return traits
    place = traits.index(trait)
    return traits[:place] + traits[place + 1 :]


def warn_of(trait: Trait, others: Iterable[Trait]) -> str | None:
    """Returns a warning if a trait works against its kind, or may override one of the advantages in `others`."""
    return mislabelled(trait) or _warn_of_clash(trait, others)


def mislabelled(trait: Trait) -> str | None:
    """Returns a warning if a disadvantage does its holder no harm, or a Strength does it no good."""
    effect = trait.effect
    if not effect or effect.on == "shove" or trait.kind == "ability":  # these may be aimed to help or to harm
        return None
    if effect.by and effect.helps == trait.is_advantage:
        return None
    does = "changes nothing" if not effect.by else "helps its holder" if effect.helps else "harms its holder"
    return f"{trait.name} {does}, yet counts as {'an advantage' if trait.is_advantage else 'a disadvantage'}."


def _warn_of_clash(trait: Trait, others: Iterable[Trait]) -> str | None:
    if trait.is_advantage or not (effect := trait.effect):
        return None
    for held in others:
        if held.is_advantage and held.effect and held.effect.on == effect.on:
            ranges, faces = {held.effect.only, effect.only}, {held.effect.face, effect.face}
            if len(ranges - {None}) < 2 and len(faces - {None}) < 2:
                return f"{trait.name} touches the same mechanic as {held.name}, and may not override it."
    return None
