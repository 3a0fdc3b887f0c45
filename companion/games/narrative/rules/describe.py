"""The state as JSON, for scripts and for the page."""

from typing import Any

import msgspec

from companion.engine.game import Outline
from companion.engine.values import SIDES, Side
from companion.games.narrative.rules import crunch, guide
from companion.games.narrative.rules.pins import Pin, pins
from companion.games.narrative.rules.state import Journey, State, Unit
from companion.games.narrative.rules.turns import phases
from companion.games.narrative.rules.wording import counter_sentence, describe_trait


def describe(state: State) -> dict[str, Any]:
    trial, pinned = state.trial, pins(state)
    return {
        "turn": state.turn,
        "phase": state.phase,
        "side": state.side,
        "waiting": state.waiting,
        "winner": state.winner,
        "tokens": {side: state.tokens(side) for side in SIDES},
        "units": {unit.id: _unit(state, unit) for unit in state.units.values()},
        "sides": {side: _faction(state, side) for side in SIDES},
        "areas": [_place(state, place, pinned.get(place)) for place in state.places()],
        "terrain": state.terrain,
        "atmosphere": state.atmosphere,
        "first": state.first,
        "phases": list(phases(state)),
        "stage": state.stage,
        "guide": [{"stage": stage, "title": guide.TITLES[stage]} for stage in state.guide],
        "to_do": guide.still_to_do(state) if state.stage else None,
        "rolling": trial and {"kind": trial.kind, "unit": trial.unit, "target": trial.target},
        "free": state.free,
        "counters": [msgspec.structs.asdict(each) | {"sentence": counter_sentence(each)} for each in state.counters],
        "has_picture": state.has_picture,
        "switches": msgspec.to_builtins(state.switches),
    }


def _unit(state: State, unit: Unit) -> dict[str, Any]:
    return {
        "area": unit.area,
        "engaged": list(unit.engaged),
        "injury": unit.injury,
        "defense": unit.defense,
        "plus_one": list(unit.plus_one),
        "slowed": unit.slowed,
        "maimed": unit.maimed,
        "dead": unit.dead,
        "counters": unit.counters,
        "name": unit.name,
        "side": unit.side,
        "toughness": crunch.stat(state, unit, "toughness"),
        "traits": [describe_trait(trait) for trait in unit.traits],
        "lent": [describe_trait(trait) for trait in unit.lent],
        "forfeited": [trait.name for trait in unit.forfeited],
        "moves": [_move(state, journey) for journey in state.journeys_of(unit)],
    }


def _move(state: State, journey: Journey) -> str:
    return f"engage {state.units[journey.target].name}" if journey.target else f"move to {journey.to}"


def _faction(state: State, side: Side) -> dict[str, Any]:
    faction = state.factions[side]
    return {
        "name": state.name(side),
        "colour": faction.colour,
        "traits": [describe_trait(trait) for trait in faction.traits],
        "objective": faction.objective,
        "complication": faction.complication,
        "owes": faction.owes,
    }


def _place(state: State, place: str, pin: Pin | None) -> dict[str, Any]:
    area = state.areas.get(place)
    return {
        "id": place,
        "region": state.region(place),
        "edge": area is None,
        "text": area.text if area else "",
        "traits": [describe_trait(trait) for trait in area.traits] if area else [],
        "squares": list(area.squares) if area else [],
        "at": pin,
    }


def outline(state: State) -> Outline:
    names = {side: state.name(side) for side in SIDES}
    return Outline(names, {side: state.factions[side].colour for side in SIDES}, state.turn, state.winner)
