"""Moves: declared, perhaps slowed, and carried out. A shove is a move that somebody else chooses."""

from collections.abc import Iterable

from companion.engine.values import Refusal
from companion.games.narrative.rules import crunch
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.commands import Engage, Move, Shove, Slow
from companion.games.narrative.rules.legality import cannot_act, no_enemy, no_such_area, not_now, out_of_phase
from companion.games.narrative.rules.reducer import Decision, EventBuilder
from companion.games.narrative.rules.state import Journey, State, Unit


def declare(state: State, command: Move | Engage, agreed: bool) -> Decision:
    """Declares a move. One that both players agree on is carried out at once, in any phase."""
    unit = state.units[command.unit]
    journey = Journey(unit.id, command.to) if isinstance(command, Move) else Journey(unit.id, target=command.target)
    if agreed:
        return _move_by_agreement(state, unit, journey)
    return not_now(state) or _cannot_declare(state, unit, journey) or [did.MoveDeclared(journey)]


def _cannot_declare(state: State, unit: Unit, journey: Journey) -> Refusal | None:
    if refusal := cannot_act(state, unit, "movement"):
        return refusal
    if unit.slowed:
        return Refusal(f"{unit.name} is slowed, and stays where it is.")
    if len(state.journeys_of(unit)) >= crunch.stat(state, unit, "moves"):
        return Refusal(f"{unit.name} has no move left.")
    return _not_one_step(state, unit, state.heading(unit), journey)


def withdraw_impossible(builder: EventBuilder) -> None:
    """Takes back each declared move that could not be declared as things now stand."""
    index = 0
    for journey in builder.state.journeys:
        earlier = builder.state.but(journeys=builder.state.journeys[:index])
        unit = earlier.units[journey.unit]
        if unit.slowed:  # whether it is maimed, and where its enemy is, matter only when it arrives
            refusal = _not_one_step(earlier, unit, earlier.heading(unit), journey) if journey.to else None
        else:
            refusal = _cannot_declare(earlier, unit, journey)
        if refusal:
            builder.add(did.MoveWithdrawn(unit.id, index, refusal.why))
        else:
            index += 1


def _move_by_agreement(state: State, unit: Unit, journey: Journey) -> Decision:
    if journey.to:
        return no_such_area(journey.to, state.places()) or [did.Corrected(), did.Moved(unit.id, journey.to)]
    assert journey.target
    target = state.units[journey.target]
    if refusal := no_enemy(unit, target):
        return refusal
    if unit.dead:
        return Refusal(f"{unit.name} is dead.")
    assert target.area
    return [did.Corrected(), did.Moved(unit.id, target.area), did.Linked(unit.id, target.id)]


def _not_one_step(state: State, unit: Unit, start: str, journey: Journey) -> Refusal | None:
    """Why the journey is not one step from `start`."""
    if journey.target:
        target = state.units[journey.target]
        elsewhere = Refusal(f"{unit.name} must reach {target.area} before it can engage {target.name}.")
        return no_enemy(unit, target) or (elsewhere if target.area != start else None)
    assert journey.to
    if refusal := no_such_area(journey.to, state.places()):
        return refusal
    if journey.to == start:
        return Refusal(f"{unit.name} is in {start} already.")
    if (region := state.region(journey.to)) not in (journey.to, state.region(start)):
        return Refusal(f"{journey.to} is in {region}, and entering that region takes a move of its own.")
    return None


def slow(state: State, command: Slow) -> Decision:
    """Slows a unit, which holds back all that it has declared and earns its side a token."""
    unit = state.units[command.unit]
    if refusal := not_now(state) or out_of_phase(state, "movement"):
        return refusal
    if unit.slowed:
        return Refusal(f"{unit.name} is slowed already.")
    if not state.journeys_of(unit):
        return Refusal(f"{unit.name} has no declared move to slow.")
    gain = crunch.stat(state, unit, "slowed-gain")
    payment = [did.TokensChanged(unit.side, gain, f"{unit.name} was slowed")] if gain else []
    return [did.Slowed(unit.id, command.reason), *payment]


def carry_out(builder: EventBuilder, journeys: Iterable[Journey]) -> None:
    """Makes declared moves in order, dropping any that is no longer possible."""
    for journey in journeys:
        unit = builder.state.units[journey.unit]
        if why := _why_dropped(builder.state, unit, journey):
            builder.add(did.MoveDropped(unit.id, why))
        else:
            builder.add(*_steps(unit, journey))


def _why_dropped(state: State, unit: Unit, journey: Journey) -> str | None:
    """Says why a declared move can no longer be made, if so."""
    if unit.maimed:
        return "it is maimed"
    if journey.target:
        target = state.units[journey.target]
        if target.dead or target.area != unit.area:
            return f"{target.name} is {'dead' if target.dead else 'gone'}"
    return None


def _steps(unit: Unit, journey: Journey) -> list[did.NarrativeEvent]:
    if journey.to:
        return [did.Moved(unit.id, journey.to)]
    broken = [did.Unlinked(unit.id, enemy) for enemy in unit.engaged if enemy != journey.target]
    return [*broken, did.Linked(unit.id, journey.target)] if journey.target else [*broken]


def arrive(builder: EventBuilder) -> None:
    """Opens the movement phase: every Slowed chit goes, and the moves that they held back are made."""
    journeys = builder.state.journeys
    builder.add(*(did.ChitChanged(unit.id, "slowed", -1) for unit in builder.state.units.values() if unit.slowed))
    carry_out(builder, journeys)


def shove(state: State, command: Shove) -> Decision:
    if state.waiting != "shove":
        return not_now(state) or Refusal("Nobody is being shoved.")
    if command.to and command.target:
        return Refusal("A shove is one step: to an area, or into melee.")
    unit = state.units[state.questions[0].unit]
    assert unit.area
    journey = Journey(unit.id, command.to, command.target)
    if (journey.to or journey.target) and (refusal := _not_one_step(state, unit, unit.area, journey)):
        return refusal
    return [did.Answered(), *_steps(unit, journey)]
