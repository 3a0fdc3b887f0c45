"""Injuries, death and revival, and the effects of abilities and hazards."""

from companion.engine.values import Side
from companion.games.narrative.rules import crunch
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.reducer import EventBuilder
from companion.games.narrative.rules.state import Chit, Question, Unit
from companion.games.narrative.rules.traits import Effect, Trait


def possible_change(unit: Unit, chit: Chit, by: int) -> int:
    """Clamps a change of chits: no count goes below zero, and Slowed, Maimed and Dead do not stack."""
    count = max(0, unit.count(chit) + by)
    return (min(1, count) if chit in ("slowed", "maimed", "dead") else count) - unit.count(chit)


def change_chit(builder: EventBuilder, name: str, chit: Chit, by: int) -> None:
    """Adds or removes a chit, with any death or revival that follows."""
    unit = builder.state.units[name]
    by = possible_change(unit, chit, by)
    if not by or (unit.dead and chit != "dead"):
        return
    builder.add(did.ChitChanged(name, chit, by))
    if chit == "injury" and by > 0 and unit.injury + by >= crunch.stat(builder.state, unit, "toughness"):
        builder.add(did.ChitChanged(name, "dead", 1))
    if chit == "dead" and by < 0:
        _pay_for_revival(builder, unit)


def _pay_for_revival(builder: EventBuilder, unit: Unit) -> None:
    max_injuries = crunch.stat(builder.state, unit, "toughness") - 1
    if unit.injury > max_injuries:
        builder.add(did.ChitChanged(unit.id, "injury", max_injuries - unit.injury))
    if builder.state.advantages(unit):
        builder.add(did.Asked(Question("forfeit", unit.id, unit.side)))


def revives(effect: Effect | None) -> bool:
    return effect is not None and effect.on == "dead" and effect.by < 0


def take_effect(builder: EventBuilder, name: str, action: str, effect: Effect | None, chooser: Side) -> None:
    """Applies the ability or hazard called `action` to a unit. `chooser` says where a shove sends it."""
    unit = builder.state.units[name]
    if not effect or (unit.dead and not revives(effect)):
        return
    match effect.on:
        case "injury":
            for _ in range(effect.by):  # one at a time, since the dead take no more
                change_chit(builder, name, "injury", 1)
            change_chit(builder, name, "injury", min(0, effect.by))
        case "defense" | "maimed" | "slowed" | "dead":
            change_chit(builder, name, effect.on, effect.by)
        case "tokens":
            if by := max(effect.by, -builder.state.tokens(unit.side)):
                builder.add(did.TokensChanged(unit.side, by, f"{action} on {unit.name}"))
        case "shove":
            builder.add(did.Asked(Question("shove", name, chooser)))
        case "lend":
            builder.add(did.Lent(name, Trait(action, "strength" if effect.helps else "weakness", effect.lent)))
