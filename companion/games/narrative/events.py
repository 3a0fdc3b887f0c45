"""What can happen in a battle. These are stored for good; `applying` says what each does to the state."""

from typing import Annotated, Literal

from msgspec import Meta

from companion.games.narrative.setup import Area, Stage, Topic
from companion.games.narrative.state import Chit, Hazard, Holder, Journey, Outcome, Phase, Question, Term, Trial
from companion.games.narrative.traits import Trait
from companion.games.words import Event, Side, Winner

Face = Annotated[int, Meta(ge=1, le=6)]
Count = Annotated[int, Meta(ge=-(10**6), le=10**6)]


class Act(Event, frozen=True):
    """Something that a player did. A Flaw must be the very next thing, so any act lets the last die stand."""


class GambitDeclared(Act, frozen=True):
    side: Side


class RolledOff(Act, frozen=True):
    side: Side
    value: Face


class MoveDeclared(Act, frozen=True):
    journey: Journey


class Slowed(Act, frozen=True):
    unit: str
    reason: str = ""


class Declared(Act, frozen=True):
    trial: Trial


class Adjusted(Act, frozen=True):
    term: Term


class Rolled(Act, frozen=True):
    value: Face
    modified: Face
    outcome: Outcome
    terms: tuple[Term, ...] = ()
    boon: str | None = None
    """The Boon's words, if it stood in for the die."""


class Flawed(Act, frozen=True):
    """Takes back all that came of the last die."""

    words: str


class Answered(Act, frozen=True):
    """The first of the open questions is settled, by the events that follow."""


class TurfLaid(Act, frozen=True):
    side: Side


class Done(Act, frozen=True):
    pass


class Corrected(Act, frozen=True):
    pass


class Finished(Act, frozen=True):
    winner: Winner
    conceded: bool = False


class Began(Event, frozen=True):
    """A side's part of a phase, or of a step of the set-up."""

    turn: Count
    phase: Phase
    side: Side | None = None
    stage: Stage | None = None


class WentFirst(Event, frozen=True):
    side: Side


class Tied(Event, frozen=True):
    pass


class Moved(Event, frozen=True):
    """It breaks all the unit's links."""

    unit: str
    to: str


class Linked(Event, frozen=True):
    unit: str
    target: str


class Unlinked(Event, frozen=True):
    unit: str
    target: str


class MoveDropped(Event, frozen=True):
    unit: str
    why: str


class ChitChanged(Event, frozen=True):
    """Dead comes with all that death clears, and Slowed goes with its move."""

    unit: str
    chit: Chit
    by: Count
    action: str = ""


class DeadChitAdded(Event, frozen=True):
    """In the free tracker Dead is only a chit, and clears nothing."""

    unit: str


class TokensChanged(Event, frozen=True):
    side: Side
    by: Count
    why: str


class TraitGained(Event, frozen=True):
    holder: Holder
    id: str
    trait: Trait


class TraitLost(Event, frozen=True):
    """A unit that does not hold the trait itself loses its share in its faction's."""

    holder: Holder
    id: str
    trait: Trait


class Lent(Event, frozen=True):
    unit: str
    trait: Trait


class Threatened(Event, frozen=True):
    hazard: Hazard


class Struck(Event, frozen=True):
    """A Special Weakness or turf event acts."""

    unit: str
    name: str


class Asked(Event, frozen=True):
    question: Question


class DieDropped(Event, frozen=True):
    withdrawn: bool = False
    """Whether its declaration is taken back too, so that the unit may make another."""


class Redeclared(Event, frozen=True):
    """A correction has changed the range or the chits of the awaited die."""

    trial: Trial


class Spared(Event, frozen=True):
    """A correction has removed a hazard that was still to be rolled against."""

    hazard: Hazard


class MoveWithdrawn(Event, frozen=True):
    """A correction has made a declared move impossible. `index` is its place among all that are declared."""

    unit: str
    index: Annotated[int, Meta(ge=0)]
    why: str


class Allowed(Event, frozen=True):
    """What follows was agreed, though the rules refuse it."""


class RefereeChanged(Event, frozen=True):
    free: bool


class Narrated(Event, frozen=True):
    text: str
    about: Count | None = None


class Renamed(Event, frozen=True):
    holder: Literal["unit", "side"]
    id: str
    name: str


class Painted(Event, frozen=True):
    squares: dict[str, tuple[str, ...]]


class Enlisted(Event, frozen=True):
    unit: str
    side: Side
    name: str


class Dismissed(Event, frozen=True):
    unit: str


class DebtChanged(Event, frozen=True):
    side: Side
    by: Count


class Warned(Event, frozen=True):
    text: str


class Described(Event, frozen=True):
    topic: Topic
    text: str
    side: Side | None = None


class Surveyed(Event, frozen=True):
    area: Area


class Deployed(Event, frozen=True):
    unit: str
    to: str
    asked: bool = False


SetUpEvent = Enlisted | Dismissed | DebtChanged | Described | Surveyed | Deployed | Renamed | Painted
UnitEvent = Moved | Linked | Unlinked | ChitChanged | DeadChitAdded | Slowed | Lent | TraitGained | TraitLost
TurnEvent = (
    Began | RolledOff | Tied | WentFirst | MoveDeclared | MoveWithdrawn | TurfLaid | Done | Finished | RefereeChanged
)
DieEvent = Declared | Redeclared | Adjusted | Rolled | Flawed | DieDropped | Threatened | Spared | Asked | Answered
Remark = GambitDeclared | MoveDropped | Struck | Corrected | Allowed | Narrated | Warned
"""Events that are told, but change nothing themselves."""
NarrativeEvent = SetUpEvent | UnitEvent | TurnEvent | DieEvent | TokensChanged | Remark
