"""From lists to a battle's setup, and back. Whatever no list gives is left for the guided set-up."""

import textwrap
from collections.abc import Mapping

import msgspec
from msgspec import Struct

from companion.games.narrative.lists.formats import Army, Battlefield, Fighter
from companion.games.narrative.rules.setup import STAGES, Force, Recruit, Setup, Sides, Stage, Switches
from companion.games.narrative.rules.state import State
from companion.games.values import SIDES, Side, other


class Entrant(Struct, frozen=True):
    """What one side comes with."""

    army: Army | None = None
    name: str | None = None
    colour: str | None = None


def battle(
    entrants: Mapping[Side, Entrant],
    field: Battlefield | None,
    switches: Switches | None = None,
    guided: bool = False,
    free: bool = False,
) -> Setup:
    """`guided` plays out objectives and deployment even when lists give all the rest.

    Unguided, the sides start at opposite ends of the battlefield's list of areas.
    """
    guide = _guide([entrant.army for entrant in entrants.values()], field, guided)
    ends: dict[Side, str] = {"A": field.areas[0].id, "B": field.areas[-1].id} if field and not guide else {}
    forces = [_force(side, entrants[side], entrants[other(side)], ends.get(side)) for side in SIDES]
    if forces[0].name and forces[0].name == forces[1].name:
        forces[1] = msgspec.structs.replace(forces[1], name=f"Rival {forces[0].name}"[:100])
    switches = switches or Switches(map="large" if field and field.is_large else "small")
    ground = (field.terrain, field.atmosphere) if field else ("", "")
    return Setup(Sides(*forces), field.areas if field else (), switches, *ground, guide, free)


def _guide(armies: list[Army | None], field: Battlefield | None, guided: bool) -> tuple[Stage, ...]:
    if all(armies) and field and not guided:
        return ()
    skipped = {
        *(["count"] if any(armies) else []),
        *(["strengths", "advantages"] if all(armies) else []),
        *(["terrain", "atmosphere", "areas"] if field else []),
    }
    return tuple(stage for stage in STAGES if stage not in skipped)


def _force(side: Side, entrant: Entrant, opponent: Entrant, area: str | None) -> Force:
    """A side with no list has as many plain units as its opponent."""
    tokens = opponent.army.owes if opponent.army else 0
    if not (army := entrant.army):
        number = len(opponent.army.units) if opponent.army else 0
        units = tuple(Recruit(f"{side}{n}", f"{(entrant.name or 'Unit')[:90]} {n}") for n in range(1, number + 1))
        return Force(entrant.name, entrant.colour, tokens, units=units)
    units = tuple(Recruit(f"{side}{n}", unit.name, area, unit.traits) for n, unit in enumerate(army.units, 1))
    return Force(entrant.name or army.name, entrant.colour, tokens, army.traits, units)


def army_of(state: State, side: Side) -> Army:
    """A side as a list, so that what was built at the table can fight again."""
    units = tuple(Fighter(unit.name, unit.traits) for unit in state.army(side))
    return Army(state.name(side), units, state.factions[side].traits)


def battlefield_of(state: State) -> Battlefield:
    name = textwrap.shorten(state.terrain, 40, placeholder="…").rstrip(".") or ", ".join(state.areas)[:40]
    return Battlefield(name, tuple(state.areas.values()), state.terrain, state.atmosphere)
