"""What a player of the narrative skirmish can ask for. docs/narrative-reference.md lists them."""

from typing import Annotated, Literal

from msgspec import Meta

from companion.engine.values import Command, Concede, Draw, Name, Roll, Side, Text, Winner
from companion.games.narrative.rules.counters import Counter
from companion.games.narrative.rules.setup import MAX_AREAS, Area, Topic
from companion.games.narrative.rules.state import Chit
from companion.games.narrative.rules.traits import Effect, Trait

Change = Annotated[int, Meta(ge=-99, le=99)]


class Muster(Command, frozen=True, tag="muster"):
    """Settles how many units each side has."""

    count: int


class Take(Command, frozen=True, tag="take"):
    """An advantage for a `side`'s whole faction, or for one `unit`."""

    trait: Trait
    side: Side | None = None
    unit: Name | None = None


class Impose(Command, frozen=True, tag="impose"):
    """Answers an advantage with a disadvantage on that `side`'s faction, or on one `unit` of it."""

    trait: Trait
    side: Side | None = None
    unit: Name | None = None


class Claim(Command, frozen=True, tag="claim"):
    """Answers an advantage with a token for `side`."""

    side: Side


class Describe(Command, frozen=True, tag="describe"):
    """The words for the terrain, the atmosphere, or a `side`'s objective or its complication."""

    text: Text
    side: Side | None = None
    topic: Topic | None = None
    """None for the current step's. Words that name their topic may come at any later time."""


class Survey(Command, frozen=True, tag="survey"):
    """Adds an area to the battlefield."""

    area: Area


class Deploy(Command, frozen=True, tag="deploy"):
    unit: Name
    to: Name
    asked: bool = False
    """Whether the opponent asked for it to be moved there."""


class Gambit(Command, frozen=True, tag="gambit"):
    """`side` declares; the rest is what the other side takes for it."""

    side: Side
    take: Literal["token", "boon", "flaw"]
    unit: Name | None = None
    name: Name | None = None
    text: Text = ""


class Move(Command, frozen=True, tag="move"):
    unit: Name
    to: Name


class Engage(Command, frozen=True, tag="engage"):
    unit: Name
    target: Name


class Slow(Command, frozen=True, tag="slow"):
    unit: Name
    reason: Text = ""


class Special(Command, frozen=True, tag="special"):
    unit: Name
    trait: Name
    target: Name | None = None
    """None for the unit itself."""


class Attempt(Command, frozen=True, tag="attempt"):
    """Anything that both players agree on, in place of an ability."""

    unit: Name
    name: Name
    target: Name | None = None
    effect: Effect | None = None


class Resist(Command, frozen=True, tag="resist"):
    unit: Name
    trait: Name


class Attack(Command, frozen=True, tag="attack"):
    unit: Name
    target: Name


class Adjust(Command, frozen=True, tag="adjust"):
    """Adds to the awaited die, for a trait that only the players can judge."""

    by: Literal[-1, 1]
    trait: Name | None = None


class Boon(Command, frozen=True, tag="boon"):
    trait: Name | None = None
    """Which one is cited, if there are several."""


class Flaw(Command, frozen=True, tag="flaw"):
    trait: Name | None = None


class Forfeit(Command, frozen=True, tag="forfeit"):
    unit: Name
    trait: Name


class Shove(Command, frozen=True, tag="shove"):
    """Where the shoved unit goes: `to` an area, into melee with a `target`, or with neither, out of melee."""

    to: Name | None = None
    target: Name | None = None


class Turf(Command, frozen=True, tag="turf"):
    area: Name
    trait: Trait


class Done(Command, frozen=True, tag="done"):
    pass


class Finish(Command, frozen=True, tag="finish"):
    winner: Winner


class Narrate(Command, frozen=True, tag="narrate"):
    text: Text
    about: Annotated[int, Meta(ge=1, le=10**9)] | None = None
    """The number of the standing command that it tells of; None for the latest."""


class Rename(Command, frozen=True, tag="rename"):
    name: Name
    side: Side | None = None
    unit: Name | None = None


class Paint(Command, frozen=True, tag="paint"):
    """Lays the areas out on the board for the camera. An area that is left out has no squares."""

    squares: Annotated[dict[Name, tuple[Name, ...]], Meta(max_length=MAX_AREAS)]


class Define(Command, frozen=True, tag="define"):
    """Brings in a chit or counter of the players' own, or changes the one of that name."""

    counter: Counter


class Retire(Command, frozen=True, tag="retire"):
    """Takes one of the players' counters out of the battle, and off every unit."""

    counter: Name


class Tally(Command, frozen=True, tag="tally"):
    """Adds to one of the players' counters on a unit, or takes from it."""

    unit: Name
    counter: Name
    by: Change = 1


Declaration = Attack | Special | Attempt | Resist
Counting = Define | Retire | Tally
Waivable = Move | Engage | Special | Attempt | Attack | Boon | Flaw | Turf


class Correct(Command, frozen=True, tag="correct"):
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
    allow: Waivable | Take | Impose | Survey | None = None


Preparation = Muster | Take | Impose | Claim | Describe | Survey | Deploy
Play = Waivable | Gambit | Slow | Resist | Adjust | Forfeit | Shove | Roll | Done
NarrativeCommand = Preparation | Play | Counting | Narrate | Rename | Paint | Correct | Finish | Concede | Draw
