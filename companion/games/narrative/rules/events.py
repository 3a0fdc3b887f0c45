"""The narrative game's events. `reducer` says how each changes the state."""

from typing import Annotated, Literal

from msgspec import Meta

from companion.engine.values import Event, Side, Winner
from companion.games.narrative.rules.counters import Counter
from companion.games.narrative.rules.setup import Area, Stage, Topic
from companion.games.narrative.rules.state import Chit, Hazard, Holder, Journey, Outcome, Phase, Question, Term, Trial
from companion.games.narrative.rules.traits import Trait

Face = Annotated[int, Meta(ge=1, le=6)]
Count = Annotated[int, Meta(ge=-(10**6), le=10**6)]


class Act(Event, frozen=True, tag="act"):
    """An event that a player causes. A Flaw must come straight after its die, so any of these rules one out."""


class GambitDeclared(Act, frozen=True, tag="gambit-declared"):
    side: Side


class RolledOff(Act, frozen=True, tag="rolled-off"):
    side: Side
    value: Face


class MoveDeclared(Act, frozen=True, tag="move-declared"):
    journey: Journey


class Slowed(Act, frozen=True, tag="slowed"):
    unit: str
    reason: str = ""


class Declared(Act, frozen=True, tag="declared"):
    trial: Trial


class Adjusted(Act, frozen=True, tag="adjusted"):
    term: Term


class Rolled(Act, frozen=True, tag="rolled"):
    value: Face
    modified: Face
    outcome: Outcome
    terms: tuple[Term, ...] = ()
    boon: str | None = None
    """The Boon's words, if it stood in for the die."""


class Flawed(Act, frozen=True, tag="flawed"):
    """Takes back all that came of the last die."""

    words: str


class Answered(Act, frozen=True, tag="answered"):
    """The first of the open questions is settled, by the events that follow."""


class TurfLaid(Act, frozen=True, tag="turf-laid"):
    side: Side


class Done(Act, frozen=True, tag="done"):
    pass


class Corrected(Act, frozen=True, tag="corrected"):
    pass


class Finished(Act, frozen=True, tag="finished"):
    winner: Winner
    conceded: bool = False


class Began(Event, frozen=True, tag="began"):
    """A side's part of a phase, or of a step of the set-up."""

    turn: Count
    phase: Phase
    side: Side | None = None
    stage: Stage | None = None


class WentFirst(Event, frozen=True, tag="went-first"):
    side: Side


class Tied(Event, frozen=True, tag="tied"):
    pass


class Moved(Event, frozen=True, tag="moved"):
    """A unit changes area, which breaks all its links."""

    unit: str
    to: str


class Linked(Event, frozen=True, tag="linked"):
    unit: str
    target: str


class Unlinked(Event, frozen=True, tag="unlinked"):
    unit: str
    target: str


class MoveDropped(Event, frozen=True, tag="move-dropped"):
    unit: str
    why: str


class ChitChanged(Event, frozen=True, tag="chit-changed"):
    """A unit gains or loses chits. Dead also clears what death clears, and losing Slowed drops its move."""

    unit: str
    chit: Chit
    by: Count
    action: str = ""


class DeadChitAdded(Event, frozen=True, tag="dead-chit-added"):
    """In the free tracker Dead is only a chit, and clears nothing."""

    unit: str


class TokensChanged(Event, frozen=True, tag="tokens-changed"):
    side: Side
    by: Count
    why: str


class TraitGained(Event, frozen=True, tag="trait-gained"):
    holder: Holder
    id: str
    trait: Trait


class TraitLost(Event, frozen=True, tag="trait-lost"):
    """A holder loses a trait. A unit that does not hold it itself loses its share in its faction's."""

    holder: Holder
    id: str
    trait: Trait


class Lent(Event, frozen=True, tag="lent"):
    unit: str
    trait: Trait


class Threatened(Event, frozen=True, tag="threatened"):
    hazard: Hazard


class Struck(Event, frozen=True, tag="struck"):
    """A Special Weakness or turf event acts."""

    unit: str
    name: str


class Asked(Event, frozen=True, tag="asked"):
    question: Question


class DieDropped(Event, frozen=True, tag="die-dropped"):
    withdrawn: bool = False
    """Whether its declaration is taken back too, so that the unit may make another."""


class Redeclared(Event, frozen=True, tag="redeclared"):
    """A correction has changed the range or the chits of the awaited die."""

    trial: Trial


class Spared(Event, frozen=True, tag="spared"):
    """A correction has removed a hazard that was still to be rolled against."""

    hazard: Hazard


class MoveWithdrawn(Event, frozen=True, tag="move-withdrawn"):
    """A correction has made a declared move impossible. `index` is its place among all that are declared."""

    unit: str
    index: Annotated[int, Meta(ge=0)]
    why: str


class Allowed(Event, frozen=True, tag="allowed"):
    """What follows was agreed, though the rules refuse it."""


class RefereeChanged(Event, frozen=True, tag="referee-changed"):
    free: bool


class Narrated(Event, frozen=True, tag="narrated"):
    text: str
    about: Count | None = None


class Renamed(Event, frozen=True, tag="renamed"):
    holder: Literal["unit", "side"]
    id: str
    name: str


class Painted(Event, frozen=True, tag="painted"):
    squares: dict[str, tuple[str, ...]]


class Enlisted(Event, frozen=True, tag="enlisted"):
    unit: str
    side: Side
    name: str


class Dismissed(Event, frozen=True, tag="dismissed"):
    unit: str


class DebtChanged(Event, frozen=True, tag="debt-changed"):
    side: Side
    by: Count


class Warned(Event, frozen=True, tag="warned"):
    text: str


class Described(Event, frozen=True, tag="described"):
    topic: Topic
    text: str
    side: Side | None = None


class Surveyed(Event, frozen=True, tag="surveyed"):
    area: Area


class Deployed(Event, frozen=True, tag="deployed"):
    unit: str
    to: str
    asked: bool = False


class Defined(Event, frozen=True, tag="defined"):
    counter: Counter


class Retired(Event, frozen=True, tag="retired"):
    counter: str


class Tallied(Event, frozen=True, tag="tallied"):
    unit: str
    counter: str
    by: Count


CounterEvent = Defined | Retired | Tallied
SetUpEvent = Enlisted | Dismissed | DebtChanged | Described | Surveyed | Deployed | Renamed | Painted
UnitEvent = Moved | Linked | Unlinked | ChitChanged | DeadChitAdded | Slowed | Lent | TraitGained | TraitLost
TurnEvent = (
    Began | RolledOff | Tied | WentFirst | MoveDeclared | MoveWithdrawn | TurfLaid | Done | Finished | RefereeChanged
)
DieEvent = Declared | Redeclared | Adjusted | Rolled | Flawed | DieDropped | Threatened | Spared | Asked | Answered
LogOnlyEvent = GambitDeclared | MoveDropped | Struck | Corrected | Allowed | Narrated | Warned
"""Events that are told, but change nothing themselves."""
NarrativeEvent = SetUpEvent | CounterEvent | UnitEvent | TurnEvent | DieEvent | TokensChanged | LogOnlyEvent
