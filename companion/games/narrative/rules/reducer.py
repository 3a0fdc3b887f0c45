"""How each event changes the state. Applying an event never judges it."""

from typing import assert_never

from msgspec import structs

from companion.engine.values import Refusal
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.events import NarrativeEvent
from companion.games.narrative.rules.state import Hazard, Holder, Result, State, Unit, as_side
from companion.games.narrative.rules.traits import Trait, without

Decision = list[NarrativeEvent] | Refusal


class EventBuilder:
    """Collects a command's events, and keeps the state that they have led to so far."""

    def __init__(self, state: State, *events: NarrativeEvent) -> None:
        self.state = state
        self.events: list[NarrativeEvent] = []
        self.add(*events)

    def add(self, *events: NarrativeEvent) -> None:
        for event in events:
            self.state = apply(self.state, event)
            self.events.append(event)


def apply(state: State, event: NarrativeEvent) -> State:
    """Returns the state after one event."""
    if isinstance(event, did.Act) and not isinstance(event, did.Flawed):
        state = state.but(result=None)
    if isinstance(event, did.LogOnlyEvent):
        return state
    if isinstance(event, did.TokensChanged):
        return state.with_faction(event.side, tokens=state.tokens(event.side) + event.by)
    if isinstance(event, did.UnitEvent):
        return _apply_to_units(state, event)
    if isinstance(event, did.TurnEvent):
        return _apply_to_turn(state, event)
    if isinstance(event, did.DieEvent):
        return _apply_to_die(state, event)
    if state.result:  # a name, a painting or a counter is no result of the die, so it must outlast a Flaw
        state = state.but(result=structs.replace(state.result, before=apply(state.result.before, event)))
    return _apply_to_counters(state, event) if isinstance(event, did.CounterEvent) else _apply_to_set_up(state, event)


def _apply_to_turn(state: State, event: did.TurnEvent) -> State:
    match event:
        case did.Began(turn, phase, side, stage):
            if turn != state.turn:
                units = {name: structs.replace(unit, lent=()) for name, unit in state.units.items()}
                state = state.but(units=units, first=None)
            return state.but(turn=turn, phase=phase, side=side, stage=stage, trials=(), faced=(), turfed=False)
        case did.RolledOff(side, value):
            return state.but(gambit_die=value) if side == "A" else state
        case did.Tied():
            return state.but(gambit_die=None)
        case did.WentFirst(side):
            return state.but(first=side, gambit_die=None)
        case did.MoveDeclared(journey):
            return state.but(journeys=(*state.journeys, journey))
        case did.MoveWithdrawn(_, index):
            return state.but(journeys=state.journeys[:index] + state.journeys[index + 1 :])
        case did.TurfLaid():
            return state.but(turfed=True)
        case did.Done():
            return state.but(journeys=tuple(journey for journey in state.journeys if state.units[journey.unit].slowed))
        case did.Finished(winner):
            return state.but(winner=winner)
        case did.RefereeChanged(free):
            return state.but(free=free, trial=None, gambit_die=None, hazards=(), questions=())
    assert_never(event)


def _apply_to_die(state: State, event: did.DieEvent) -> State:
    match event:
        case did.Declared(trial):
            if trial.kind == "resist":
                hazard = state.find_hazard(trial.unit, trial.action)
                assert hazard
                state = _without_hazard(state, hazard).but(faced=(*state.faced, hazard))
            return state.but(trial=trial, trials=(*state.trials, trial), adjustments=())
        case did.Redeclared(trial):
            assert state.trial
            return state.but(trial=trial, trials=(*state.trials[:-1], trial))
        case did.Adjusted(term):
            assert state.trial
            trial = structs.replace(state.trial, terms=(*state.trial.terms, term))
            return state.but(trial=trial, adjustments=(*state.adjustments, term))
        case did.Rolled(outcome=outcome, boon=boon):
            assert state.trial
            before = state.but(trial=None)
            return before.but(result=Result(state.trial, outcome, boon is not None, before))
        case did.Flawed():
            assert state.result
            return state.result.before
        case did.DieDropped(withdrawn=True):
            assert state.trial
            if state.trial.kind == "resist":
                state = state.but(hazards=(state.faced[-1], *state.hazards), faced=state.faced[:-1])
            return state.but(trial=None, trials=state.trials[:-1])
        case did.DieDropped():
            return state.but(trial=None)
        case did.Threatened(hazard):
            return state.but(hazards=(*state.hazards, hazard))
        case did.Spared(hazard):
            return _without_hazard(state, hazard)
        case did.Asked(question):
            return state.but(questions=(*state.questions, question))
        case did.Answered():
            return state.but(questions=state.questions[1:])
    assert_never(event)


def _without_hazard(state: State, hazard: Hazard) -> State:
    index = state.hazards.index(hazard)
    return state.but(hazards=state.hazards[:index] + state.hazards[index + 1 :])


def _apply_to_units(state: State, event: did.UnitEvent) -> State:
    match event:
        case did.Moved(unit, to):
            return _out_of_melee(state, unit).with_unit(unit, area=to)
        case did.Linked(unit, target) | did.Unlinked(unit, target):
            return _with_link(state, unit, target, isinstance(event, did.Linked))
        case did.ChitChanged():
            return _with_chit(state, state.units[event.unit], event)
        case did.DeadChitAdded(unit):
            return state.with_unit(unit, dead=True)
        case did.Slowed(unit):
            return state.with_unit(unit, slowed=True)
        case did.Lent(unit, trait):
            return state.with_unit(unit, lent=(*state.units[unit].lent, trait))
        case did.TraitGained(holder, name, trait):
            return _with_traits(state, holder, name, (*state.held_by(holder, name), trait))
        case did.TraitLost(holder, name, trait):
            if holder == "unit" and trait not in state.units[name].traits:
                return state.with_unit(name, forfeited=(*state.units[name].forfeited, trait))
            return _with_traits(state, holder, name, without(state.held_by(holder, name), trait))
    assert_never(event)


def _with_link(state: State, one: str, another: str, linked: bool) -> State:
    for unit, target in ((one, another), (another, one)):
        links = set(state.units[unit].engaged)
        state = state.with_unit(unit, engaged=tuple(sorted(links | {target} if linked else links - {target})))
    return state


def _out_of_melee(state: State, unit: str) -> State:
    for target in state.units[unit].engaged:
        state = _with_link(state, unit, target, linked=False)
    return state


def _without_journeys(state: State, unit: str) -> State:
    return state.but(journeys=tuple(journey for journey in state.journeys if journey.unit != unit))


def _with_chit(state: State, unit: Unit, event: did.ChitChanged) -> State:
    match event.chit:
        case "injury" | "defense":
            return state.with_unit(unit.id, **{event.chit: unit.count(event.chit) + event.by})
        case "plus-one":
            others = [action for action in unit.plus_one if action != event.action]
            these = [event.action] * (unit.plus_one.count(event.action) + event.by)
            return state.with_unit(unit.id, plus_one=tuple(sorted(others + these)))
        case "dead" if event.by > 0:
            return _dead(state, unit.id)
        case "slowed" if event.by < 0:
            return _without_journeys(state, unit.id).with_unit(unit.id, slowed=False)
    return state.with_unit(unit.id, **{event.chit: event.by > 0})


def _dead(state: State, unit: str) -> State:
    state = _without_journeys(_out_of_melee(state, unit), unit)
    return state.with_unit(unit, dead=True, maimed=False, slowed=False, defense=0, plus_one=()).but(
        hazards=tuple(hazard for hazard in state.hazards if hazard.unit != unit),
        questions=tuple(question for question in state.questions if question.unit != unit),
    )


def _with_traits(state: State, holder: Holder, name: str, traits: tuple[Trait, ...]) -> State:
    if holder == "side":
        return state.with_faction(as_side(name), traits=traits)
    return state.with_unit(name, traits=traits) if holder == "unit" else state.with_area(name, traits=traits)


def _apply_to_counters(state: State, event: did.CounterEvent) -> State:
    match event:
        case did.Defined(counter):
            return state.but(counters=tuple({each.name: each for each in (*state.counters, counter)}.values()))
        case did.Retired(name):
            return state.but(counters=tuple(each for each in state.counters if each.name != name))
        case did.Tallied(unit, name, by):
            held = state.units[unit].counters
            held = held | {name: held.get(name, 0) + by}
            return state.with_unit(unit, counters={name: number for name, number in held.items() if number})
    assert_never(event)


def _apply_to_set_up(state: State, event: did.SetUpEvent) -> State:
    match event:
        case did.Enlisted(unit, side, name):
            return state.but(units={**state.units, unit: Unit(unit, side, name)})
        case did.Dismissed(unit):
            state = _out_of_melee(state, unit)
            return state.but(units={name: each for name, each in state.units.items() if name != unit})
        case did.DebtChanged(side, by):
            return state.with_faction(side, debt=state.factions[side].debt + by)
        case did.Described(topic, text, side):
            return state.with_faction(side, **{topic: text}) if side else state.but(**{topic: text})
        case did.Surveyed(area):
            return state.but(areas={**state.areas, area.id: area})
        case did.Deployed(unit, to, asked):
            state = _out_of_melee(state, unit).with_unit(unit, area=to)
            return state.but(obliged=(*state.obliged, unit)) if asked else state
        case did.Renamed(holder, who, name):
            return state.with_unit(who, name=name) if holder == "unit" else state.with_faction(as_side(who), name=name)
        case did.Painted(squares):
            areas = {name: structs.replace(area, squares=squares.get(name, ())) for name, area in state.areas.items()}
            return state.but(areas=areas)
    assert_never(event)
