"""The shape of a turn: the gambit, each side's part of each phase, and the environment."""

from companion.engine.values import Refusal, Side, other
from companion.games.narrative.rules import effects, movement
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.commands import Gambit, Turf
from companion.games.narrative.rules.legality import no_such_area, not_now, out_of_phase
from companion.games.narrative.rules.reducer import Decision, EventBuilder
from companion.games.narrative.rules.state import Hazard, Phase, State
from companion.games.narrative.rules.traits import Trait


def phases(state: State) -> tuple[Phase, ...]:
    usual: tuple[Phase, ...] = ("gambit", "movement", "special", "battle")
    return (*usual, "environment") if state.switches.environment else usual


def gambit(state: State, command: Gambit) -> Decision:
    """Lets the declaring side go first, and gives the other its chosen compensation."""
    if refusal := not_now(state) or out_of_phase(state, "gambit"):
        return refusal
    if isinstance(compensation := _compensation(state, command), Refusal):
        return compensation
    return _go_first(EventBuilder(state, did.GambitDeclared(command.side), compensation), command.side)


def _compensation(state: State, command: Gambit) -> did.NarrativeEvent | Refusal:
    if command.take == "token":
        return did.TokensChanged(other(command.side), 1, f"{state.name(command.side)} declared the gambit")
    word, owner = command.take.capitalize(), command.side if command.take == "flaw" else other(command.side)
    if not (command.unit and command.name):
        return Refusal(f"Say which unit gets the {word}, and what it is called.")
    if state.units[command.unit].side != owner:
        return Refusal(f"The {word} must go to a unit of {state.name(owner)}.")
    return did.TraitGained("unit", command.unit, Trait(command.name, command.take, text=command.text))


def roll_off(state: State, value: int) -> Decision:
    """Takes A's die and then B's. The higher goes first, and a tie reopens the gambit."""
    if state.gambit_die is None:
        return [did.RolledOff("A", value)]
    if value == state.gambit_die:
        return [did.RolledOff("B", value), did.Tied()]
    return _go_first(EventBuilder(state, did.RolledOff("B", value)), "B" if value > state.gambit_die else "A")


def _go_first(builder: EventBuilder, side: Side) -> Decision:
    builder.add(did.WentFirst(side), did.Began(builder.state.turn, "movement", side))
    movement.arrive(builder)
    return builder.events


def done(state: State) -> Decision:
    """Ends a side's part of the phase, carrying out its moves that were not slowed."""
    if refusal := not_now(state):
        return refusal
    if state.free:
        return [did.Done(), did.Began(state.turn + 1, "gambit")]
    if not (state.side and state.first):
        return Refusal("First settle the gambit: one side declares, or both roll.")
    if state.hazards:
        hazard = state.hazards[0]
        return Refusal(f"First {state.units[hazard.unit].name} must roll against {hazard.trait.name}.")
    builder = EventBuilder(state, did.Done())
    movement.carry_out(builder, [journey for journey in state.journeys if not state.units[journey.unit].slowed])
    builder.add(_next_part(state))
    if builder.state.phase == "special":
        _trigger_hazards(builder, other(state.side))
    return builder.events


def _next_part(state: State) -> did.Began:
    assert state.side
    if state.side == state.first:
        return did.Began(state.turn, state.phase, other(state.side))
    later = phases(state)[phases(state).index(state.phase) + 1 :]
    return did.Began(state.turn, later[0], state.first) if later else did.Began(state.turn + 1, "gambit")


def _trigger_hazards(builder: EventBuilder, side: Side) -> None:
    """Sets off a side's Special Weaknesses and turf events, as its part of the special phase opens."""
    for unit in builder.state.army(side):
        for trait in builder.state.traits(unit, "special-weakness"):
            dead = builder.state.units[unit.id].dead
            if trait.resist and not dead:
                builder.add(did.Threatened(Hazard(unit.id, trait)))
            elif not dead or effects.revives(trait.effect):
                builder.add(did.Struck(unit.id, trait.name))
                effects.take_effect(builder, unit.id, trait.name, trait.effect, other(side))


def turf(state: State, command: Turf, agreed: bool) -> Decision:
    """Spends a token to give an area a new trait, which a side may do once a turn."""
    if refusal := no_such_area(command.area, state.areas):
        return refusal
    gained = did.TraitGained("area", command.area, command.trait)
    if agreed:
        return [did.Corrected(), gained]
    if refusal := not_now(state) or out_of_phase(state, "environment"):
        return refusal
    assert state.side
    if state.turfed:
        return Refusal(f"{state.name(state.side)} has changed the turf once this turn already.")
    if not state.tokens(state.side):
        return Refusal(f"That costs 1 token, and {state.name(state.side)} has 0.")
    return [did.TurfLaid(state.side), gained, did.TokensChanged(state.side, -1, f"Turf Crunch on {command.area}")]
