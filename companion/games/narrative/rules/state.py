"""The state of a battle."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct, structs

from companion.engine.values import SIDES, USUAL_COLOURS, Side, Winner, other, rival_name
from companion.games.narrative.rules.counters import Counter
from companion.games.narrative.rules.setup import STAGES, Area, Force, Recruit, Setup, Stage, Switches
from companion.games.narrative.rules.traits import Effect, Kind, Range, Trait, without

Phase = Literal["set-up", "gambit", "movement", "special", "battle", "environment"]
Waiting = Literal["choice", "roll", "forfeit", "shove", "over"]
Chit = Literal["injury", "defense", "plus-one", "slowed", "maimed", "dead"]
Holder = Literal["unit", "side", "area"]
Outcome = Literal["miss", "defend", "injure", "maim", "kill", "fail", "plus-one", "success"]


class Unit(Struct, frozen=True):
    id: str
    side: Side
    name: str
    area: str | None = None
    traits: tuple[Trait, ...] = ()
    forfeited: tuple[Trait, ...] = ()
    """Its faction's advantages that it alone has lost."""
    lent: tuple[Trait, ...] = ()
    engaged: tuple[str, ...] = ()
    injury: int = 0
    defense: int = 0
    plus_one: tuple[str, ...] = ()
    """The name of an action for each +1 chit."""
    slowed: bool = False
    maimed: bool = False
    dead: bool = False
    counters: dict[str, int] = {}
    """How many it has of each of the players' own, by name. Death clears none."""

    @property
    def able(self) -> bool:
        return not (self.maimed or self.dead)

    def count(self, chit: Chit) -> int:
        return len(self.plus_one) if chit == "plus-one" else int(getattr(self, chit))


class Faction(Struct, frozen=True):
    name: str
    colour: str
    tokens: int
    traits: tuple[Trait, ...]
    objective: str
    complication: str
    debt: int = 0
    """In set-up, the points of advantage that are not yet answered. A correction can leave it in credit."""

    @property
    def owes(self) -> int:
        """How many choices the opponent still has to make."""
        return max(0, self.debt)


class Journey(Struct, frozen=True, omit_defaults=True):
    """A declared move: `to` an area, or into melee with a `target`."""

    unit: str
    to: str | None = None
    target: str | None = None


class Term(Struct, frozen=True):
    """One part of a die's sum."""

    by: int
    why: str


class Trial(Struct, frozen=True, omit_defaults=True):
    """What a unit's die is rolled for."""

    kind: Literal["attack", "attempt", "resist"]
    unit: str
    target: str
    action: str = ""
    """The name that its +1 chits go by; empty for an attack."""
    effect: Effect | None = None
    range: Range | None = None
    terms: tuple[Term, ...] = ()
    """The chits that count on it, and what the players agreed to add."""


class Result(Struct, frozen=True):
    """The die that was just rolled, with the state before it, which a Flaw goes back to."""

    trial: Trial
    outcome: Outcome
    boon: bool
    before: "State"


class Hazard(Struct, frozen=True):
    """A Special Weakness or turf event that a unit has yet to roll against."""

    unit: str
    trait: Trait


class Question(Struct, frozen=True):
    """What a side must settle about a unit before play goes on."""

    kind: Literal["forfeit", "shove"]
    unit: str
    side: Side


class State(Struct, frozen=True):
    switches: Switches
    factions: Mapping[Side, Faction]
    units: Mapping[str, Unit]
    areas: Mapping[str, Area]
    terrain: str
    atmosphere: str
    guide: tuple[Stage, ...]
    free: bool
    turn: int = 1
    phase: Phase = "gambit"
    stage: Stage | None = None
    side: Side | None = None
    first: Side | None = None
    gambit_die: int | None = None
    """Side A's, while B's is awaited."""
    journeys: tuple[Journey, ...] = ()
    """In the order declared. Those of slowed units stay here until the next movement phase."""
    trials: tuple[Trial, ...] = ()
    """All that have been declared in this side's part of the phase."""
    trial: Trial | None = None
    adjustments: tuple[Term, ...] = ()
    """The last of the awaited trial's terms: those that the players agreed to add."""
    result: Result | None = None
    hazards: tuple[Hazard, ...] = ()
    faced: tuple[Hazard, ...] = ()
    """The hazards that a roll has been declared against in this side's part of the phase."""
    questions: tuple[Question, ...] = ()
    turfed: bool = False
    obliged: tuple[str, ...] = ()
    """The units that were deployed elsewhere at the opponent's request."""
    winner: Winner | None = None
    counters: tuple[Counter, ...] = ()
    has_picture: bool = False

    @property
    def waiting(self) -> Waiting:
        if self.winner:
            return "over"
        if self.questions:
            return self.questions[0].kind
        return "roll" if self.trial or self.gambit_die else "choice"

    def name(self, side: Side) -> str:
        return rival_name(self.factions["B"].name, self.factions["A"].name) if side == "B" else self.factions["A"].name

    def tokens(self, side: Side) -> int:
        return self.factions[side].tokens

    def army(self, side: Side) -> list[Unit]:
        return [unit for unit in self.units.values() if unit.side == side]

    def enemies(self, unit: Unit) -> list[Unit]:
        """Lists a unit's enemies that are not dead."""
        return [enemy for enemy in self.army(other(unit.side)) if not enemy.dead]

    def places(self) -> list[str]:
        """Everywhere that a unit can be: the areas and, on a large map, the edge of each region."""
        regions = (self.region(area) for area in self.areas)
        return list(dict.fromkeys([*self.areas, *regions]))

    def region(self, place: str) -> str:
        """Where one must be to step into a place. An area with no region is its own."""
        area = self.areas.get(place)
        return area.region if area and area.region and self.switches.map == "large" else place

    def journeys_of(self, unit: Unit) -> list[Journey]:
        return [journey for journey in self.journeys if journey.unit == unit.id]

    def heading(self, unit: Unit) -> str:
        """Where a deployed unit will be once its declared moves are carried out."""
        assert unit.area
        return next((journey.to for journey in reversed(self.journeys_of(unit)) if journey.to), unit.area)

    def own_traits(self, unit: Unit) -> tuple[Trait, ...]:
        """Its own traits, and those of its faction that it has not forfeited."""
        shared = self.factions[unit.side].traits
        for trait in unit.forfeited:
            shared = without(shared, trait)
        return unit.traits + shared

    def traits(self, unit: Unit, *kinds: Kind) -> list[Trait]:
        """Lists the traits that apply to a unit where it stands, or only those of some kinds."""
        turf = self.areas[unit.area].traits if unit.area and unit.area in self.areas else ()
        return [trait for trait in (*self.own_traits(unit), *turf, *unit.lent) if not kinds or trait.kind in kinds]

    def advantages(self, unit: Unit) -> list[Trait]:
        """Lists the advantages that a unit could forfeit."""
        return [trait for trait in self.own_traits(unit) if trait.is_advantage]

    def find_hazard(self, unit: str, name: str) -> Hazard | None:
        return next((hazard for hazard in self.hazards if (hazard.unit, hazard.trait.name) == (unit, name)), None)

    def counters_on(self, unit: Unit) -> list[tuple[Counter, int]]:
        return [(counter, unit.counters[counter.name]) for counter in self.counters if counter.name in unit.counters]

    def held_by(self, holder: Holder, name: str) -> tuple[Trait, ...]:
        if holder == "side":
            return self.factions[as_side(name)].traits
        return self.units[name].traits if holder == "unit" else self.areas[name].traits

    def but(self, **changes: Any) -> "State":
        return structs.replace(self, **changes)

    def with_unit(self, unit: str, **changes: Any) -> "State":
        return self.but(units={**self.units, unit: structs.replace(self.units[unit], **changes)})

    def with_faction(self, side: Side, **changes: Any) -> "State":
        return self.but(factions={**self.factions, side: structs.replace(self.factions[side], **changes)})

    def with_area(self, area: str, **changes: Any) -> "State":
        return self.but(areas={**self.areas, area: structs.replace(self.areas[area], **changes)})


def as_side(name: str) -> Side:
    return SIDES[SIDES.index(name)]


def first_speaker(stage: Stage) -> Side | None:
    """Who speaks first in a step of the set-up; None if both do at once."""
    if stage in ("count", "strengths", "advantages"):
        return None
    return "B" if stage in ("atmosphere", "complications") else "A"


def enlist(recruit: Recruit, side: Side, force: Force) -> Unit:
    """A unit as it comes to the battle, with whatever earlier ones left on it."""
    shared = {trait.name: trait for trait in force.traits}
    forfeited = tuple(shared[name] for name in recruit.forfeited if name in shared)
    unit = Unit(recruit.id, side, recruit.name or recruit.id, recruit.area, recruit.traits, forfeited)
    return structs.replace(unit, injury=recruit.injury, maimed=recruit.maimed, counters=recruit.counters)


def start(setup: Setup) -> State:
    factions: dict[Side, Faction] = {}
    units: dict[str, Unit] = {}
    for side, usual_colour in zip(SIDES, USUAL_COLOURS, strict=True):
        force = setup.force(side)
        colour = force.colour or usual_colour
        name = force.name or colour.capitalize()
        factions[side] = Faction(name, colour, force.tokens, force.traits, force.objective, force.complication)
        units |= {each.id: enlist(each, side, force) for each in force.units}
    areas = {area.id: area for area in setup.areas}
    guide = tuple(stage for stage in STAGES if stage in setup.guide)
    state = State(setup.switches, factions, units, areas, setup.terrain, setup.atmosphere, guide, setup.free)
    state = state.but(counters=setup.counters, has_picture=bool(setup.picture))
    return state.but(turn=0, phase="set-up", stage=guide[0], side=first_speaker(guide[0])) if guide else state
