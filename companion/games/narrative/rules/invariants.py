"""Invariants of a battle's state. Play never breaks one, but an edited record might."""

from companion.engine.values import SIDES
from companion.games.narrative.rules.counters import counters_problem
from companion.games.narrative.rules.setup import MAX_AREAS, MAX_UNITS, map_problem
from companion.games.narrative.rules.state import State, Unit
from companion.games.narrative.rules.turns import phases


def check_invariants(state: State) -> str | None:
    """Describes the first invariant that the state breaks, or returns None."""
    if any(faction.tokens < 0 for faction in state.factions.values()):
        return "A side has fewer than no tokens."
    if len(state.areas) > MAX_AREAS or any(len(state.army(side)) > MAX_UNITS for side in SIDES):
        return "There are too many areas or units."
    held = ((unit.id, unit.counters) for unit in state.units.values())
    if problem := map_problem(tuple(state.areas.values())) or counters_problem(state.counters, held):
        return f"{problem}."
    places = state.places()
    faults = (_check_unit(state, unit, places) for unit in state.units.values())
    return next(filter(None, faults), None) or _check_turn(state) or _check_waiting(state, places)


def _check_unit(state: State, unit: Unit, places: list[str]) -> str | None:
    if unit.area not in places and (unit.area or not state.stage):
        return f"{unit.id} is in {unit.area or 'no area'}, which is not on the battlefield."
    if unit.injury < 0 or unit.defense < 0:
        return f"{unit.id} has fewer than no chits."
    if unit.dead and not state.free and any((unit.maimed, unit.slowed, unit.defense, unit.plus_one, unit.engaged)):
        return f"{unit.id} is dead, yet keeps what death clears."
    for enemy in (state.units[name] for name in unit.engaged):
        if enemy.side == unit.side or enemy.area != unit.area:
            return f"{unit.id} cannot be in melee with {enemy.id}."
    return None


def _check_turn(state: State) -> str | None:
    if state.free and state.waiting not in ("choice", "over"):
        return "The free tracker waits for nothing."
    if state.stage == "deployment" and not state.areas:
        return "There is nowhere to deploy."
    if state.phase == "set-up":
        in_order = state.turn == 0 and state.stage in state.guide and (state.side or state.stage != "deployment")
        return None if in_order and state.waiting in ("choice", "over") else "There is no such step of the set-up."
    if state.turn < 1 or state.stage or state.phase not in phases(state) or not all(map(state.army, SIDES)):
        return "There is no such turn or phase."
    if (state.phase == "gambit") != (state.side is None) or (state.side and (state.gambit_die or not state.first)):
        return "Nobody is awaited."
    return None


def _check_waiting(state: State, places: list[str]) -> str | None:
    named = [each.unit for each in state.hazards] + [each.unit for each in state.questions]
    named += [state.trial.unit, state.trial.target] if state.trial else []
    for journey in state.journeys:
        if (journey.to is None) == (journey.target is None) or journey.to not in (None, *places):
            return "A declared move leads nowhere."
        named += filter(None, [journey.unit, journey.target])
    if any(name not in state.units for name in named):
        return "Play is waiting for a unit that does not exist."
    if state.waiting == "forfeit" and not state.advantages(state.units[state.questions[0].unit]):
        return "A unit with no advantage is asked to forfeit one."
    return None
