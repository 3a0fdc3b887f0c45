"""From lists to a battle's setup, and back. Whatever no list gives is left for the guided set-up."""

import textwrap
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from companion.engine.errors import Refused
from companion.engine.values import SIDES, Side, other
from companion.games.narrative.lists.formats import Army, Battlefield, Fighter, ListedArea
from companion.games.narrative.lists.ready import READY, ReadyBattle
from companion.games.narrative.rules.counters import MAX_COUNTERS, MAX_HELD, Counter, find_counter
from companion.games.narrative.rules.setup import MAX_BATTLES, STAGES, Force, Recruit, Setup, Sides, Stage, Switches
from companion.games.narrative.rules.state import State, Unit, enlist


class Entrant(Struct, frozen=True):
    """What one side comes with."""

    army: Army | None = None
    name: str | None = None
    colour: str | None = None
    objective: str = ""
    complication: str = ""


def battle(
    entrants: Mapping[Side, Entrant],
    field: Battlefield | None,
    switches: Switches | None = None,
    guided: bool = False,
    free: bool = False,
) -> Setup:
    """Sets up a battle from lists. `guided` plays out objectives and deployment even when they give all the rest.

    Unguided, the sides start at opposite ends of the battlefield's list of areas. Raises Refused.
    """
    entrants, counters = _pool_counters(entrants)
    guide = _guide([entrant.army for entrant in entrants.values()], field, guided)
    ends: dict[Side, str] = {"A": field.areas[0].id, "B": field.areas[-1].id} if field and not guide else {}
    forces = [_force(side, entrants[side], entrants[other(side)], ends.get(side)) for side in SIDES]
    switches = switches or Switches(map="large" if field and field.is_large else "small")
    if not field:
        return Setup(Sides(*forces), switches=switches, guide=guide, free=free, counters=counters)
    areas, ground = tuple(area.fielded() for area in field.areas), (field.terrain, field.atmosphere)
    return Setup(Sides(*forces), areas, switches, *ground, guide, free, counters, field.picture, field.name)


def ready_battle(
    ready: ReadyBattle, players: Mapping[Side, Entrant], switches: Switches | None = None, free: bool = False
) -> Setup:
    """Sets up a ready battle. `players` give only names and colours. A field with regions is always a large map."""
    entrants = {
        side: replace(players.get(side, Entrant()), **asdict(cause))
        for side, cause in zip(SIDES, (ready.A, ready.B), strict=True)
    }
    if switches and ready.field.is_large:
        switches = replace(switches, map="large")
    return battle(entrants, ready.field, switches, free=free)


def _pool_counters(entrants: Mapping[Side, Entrant]) -> tuple[Mapping[Side, Entrant], tuple[Counter, ...]]:
    """Both armies' counters as one set. Where they mean different things by one name, side B's gets a number."""
    first, second = (army.counters if (army := entrants[side].army) else () for side in SIDES)
    pooled, names = list(first), {}
    for own in second:
        spellings = (own.name, *(f"{own.name[:95]} ({n})" for n in range(2, 2 * MAX_COUNTERS + 2)))
        for name in spellings:
            known = find_counter(pooled, name)
            if not known:
                pooled.append(known := replace(own, name=name))
            if known == replace(own, name=known.name):
                names[own.name] = known.name
                break
    if len(pooled) > MAX_COUNTERS:
        raise Refused(f"Between them the armies have {len(pooled)} kinds of counter, and the limit is {MAX_COUNTERS}.")
    if army := entrants["B"].army:
        units = (replace(unit, counters={names[name]: n for name, n in unit.counters.items()}) for unit in army.units)
        army = replace(army, units=tuple(units), counters=tuple(pooled))
    return {"A": entrants["A"], "B": replace(entrants["B"], army=army)}, tuple(pooled)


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
    """Musters a side in `area`. One with no list has as many plain units as its opponent."""
    tokens = opponent.army.owes if opponent.army else 0
    if not (army := entrant.army):
        number = len(opponent.army.living) if opponent.army else 0
        units = tuple(Recruit(f"{side}{n}", f"{(entrant.name or 'Unit')[:90]} {n}") for n in range(1, number + 1))
        return Force(entrant.name, entrant.colour, tokens, units=units)
    if not army.living:
        raise Refused(f"Everybody in {army.name} is dead. Add a unit to its list, or bring one back.")
    numbered = {f"{side}{n}": unit for n, unit in enumerate(army.units, 1)}
    return Force(
        name=entrant.name or army.name,
        colour=entrant.colour,
        tokens=tokens,
        traits=army.traits,
        units=tuple(_recruit(id, unit, area) for id, unit in numbered.items() if not unit.dead),
        objective=entrant.objective,
        complication=entrant.complication,
        fallen=tuple(_recruit(id, unit, area) for id, unit in numbered.items() if unit.dead),
        battles=army.battles,
        named_for_list=not entrant.name,
        army=army.name,
        text=army.text,
    )


def _recruit(id: str, unit: Fighter, area: str | None) -> Recruit:
    return Recruit(id, unit.name, area, unit.traits, unit.injury, unit.maimed, unit.counters, unit.forfeited)


def is_person(setup: Setup, side: Side) -> bool:
    """Whether a side goes by its player's name. Older battles do not say, so a ready army's name counts as nobody's."""
    force = setup.force(side)
    factions = {each.name for each in READY.values()}
    return bool(force.name) and not force.named_for_list and (force.name or "").removeprefix("Rival ") not in factions


def army_of(setup: Setup, state: State, side: Side, fought: bool = False) -> Army:
    """A side as a list, with all that lasts from one battle to the next. `fought` counts this one among its battles."""
    force = setup.force(side)
    fallen = (replace(enlist(recruit, side, force), dead=True) for recruit in force.fallen)
    units = tuple(_fighter(state, unit) for unit in (*state.army(side), *fallen))
    battles = min(MAX_BATTLES, force.battles + fought)
    faction = state.factions[side]
    name = force.army if force.army and not force.named_for_list else faction.name
    return Army(name, units, faction.traits, force.text, state.counters, battles)


def _fighter(state: State, unit: Unit) -> Fighter:
    held = {counter.name: min(number, counter.max_held) for counter, number in state.counters_on(unit)}
    forfeited = tuple(trait.name for trait in unit.forfeited if trait in state.factions[unit.side].traits)
    maimed = unit.maimed and not unit.dead
    return Fighter(unit.name, unit.traits, min(unit.injury, MAX_HELD), maimed, unit.dead, held, forfeited)


def battlefield_of(setup: Setup, state: State) -> Battlefield:
    name = textwrap.shorten(state.terrain, 40, placeholder="…").rstrip(".") or ", ".join(state.areas)[:40]
    areas = tuple(ListedArea(*astuple(area)) for area in state.areas.values())
    return Battlefield(setup.battlefield or name, areas, state.terrain, state.atmosphere, setup.picture)
