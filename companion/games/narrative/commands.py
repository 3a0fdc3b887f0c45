"""What a player of the narrative skirmish can ask for. docs/narrative-reference.md lists them."""

from typing import Annotated, Literal

from msgspec import Meta

from companion.games.narrative.setup import MOST_AREAS, Area, Topic
from companion.games.narrative.state import Chit
from companion.games.narrative.traits import Effect, Trait
from companion.games.words import Command, Concede, Draw, Name, Roll, Side, Text, Winner

Change = Annotated[int, Meta(ge=-99, le=99)]


class Muster(Command, frozen=True):
    """Settles how many units each side has."""

    count: int


class Take(Command, frozen=True):
    """An advantage for a `side`'s whole faction, or for one `unit`."""

    trait: Trait
    side: Side | None = None
    unit: Name | None = None


class Impose(Command, frozen=True):
    """Answers an advantage with a disadvantage on that `side`'s faction, or on one `unit` of it."""

    trait: Trait
    side: Side | None = None
    unit: Name | None = None


class Claim(Command, frozen=True):
    """Answers an advantage with a token for `side`."""

    side: Side


class Describe(Command, frozen=True):
    """The words for the terrain, the atmosphere, or a `side`'s objective or its complication."""

    text: Text
    side: Side | None = None
    topic: Topic | None = None
    """None for the current step's. Words that name their topic may come at any later time."""


class Survey(Command, frozen=True):
    """Adds an area to the battlefield."""

    area: Area


class Deploy(Command, frozen=True):
    unit: Name
    to: Name
    asked: bool = False
    """Whether the opponent asked for it to be moved there."""


class Gambit(Command, frozen=True):
    """`side` declares; the rest is what the other side takes for it."""

    side: Side
    take: Literal["token", "boon", "flaw"]
    unit: Name | None = None
    name: Name | None = None
    text: Text = ""


class Move(Command, frozen=True):
    unit: Name
    to: Name


class Engage(Command, frozen=True):
    unit: Name
    target: Name


class Slow(Command, frozen=True):
    unit: Name
    reason: Text = ""


class Special(Command, frozen=True):
    unit: Name
    trait: Name
    target: Name | None = None
    """None for the unit itself."""


class Attempt(Command, frozen=True):
    """Anything that both players agree on, in place of an ability."""

    unit: Name
    name: Name
    target: Name | None = None
    effect: Effect | None = None


class Resist(Command, frozen=True):
    unit: Name
    trait: Name


class Attack(Command, frozen=True):
    unit: Name
    target: Name


class Adjust(Command, frozen=True):
    """Adds to the awaited die, for a trait that only the players can judge."""

    by: Literal[-1, 1]
    trait: Name | None = None


class Boon(Command, frozen=True):
    trait: Name | None = None
    """Which one is cited, if there are several."""


class Flaw(Command, frozen=True):
    trait: Name | None = None


class Forfeit(Command, frozen=True):
    unit: Name
    trait: Name


class Shove(Command, frozen=True):
    """Where the shoved unit goes: `to` an area, into melee with a `target`, or with neither, out of melee."""

    to: Name | None = None
    target: Name | None = None


class Turf(Command, frozen=True):
    area: Name
    trait: Trait


class Done(Command, frozen=True):
    pass


class Finish(Command, frozen=True):
    winner: Winner


class Narrate(Command, frozen=True):
    text: Text
    about: Annotated[int, Meta(ge=1, le=10**9)] | None = None
    """The number of the standing command that it tells of; None for the latest."""


class Rename(Command, frozen=True):
    name: Name
    side: Side | None = None
    unit: Name | None = None


class Paint(Command, frozen=True):
    """Lays the areas out on the board for the camera. An area that is left out has no squares."""

    squares: Annotated[dict[Name, tuple[Name, ...]], Meta(max_length=MOST_AREAS)]


Waivable = Move | Engage | Special | Attempt | Attack | Boon | Flaw | Turf


class Correct(Command, frozen=True):
    """What both players agree on. `corrections.correct` says which fields go together."""

    unit: Name | None = None
    side: Side | None = None
    area: Name | None = None
    chit: Chit | None = None
    by: Change | None = None
    action: Name | None = None
    to: Name | None = None
    target: Name | None = None
    linked: bool | None = None
    tokens: Change | None = None
    gain: Trait | None = None
    lose: Name | None = None
    free: bool | None = None
    allow: Waivable | None = None


Preparation = Muster | Take | Impose | Claim | Describe | Survey | Deploy
Play = Waivable | Gambit | Slow | Resist | Adjust | Forfeit | Shove | Roll | Done
NarrativeCommand = Preparation | Play | Narrate | Rename | Paint | Correct | Finish | Concede | Draw
