"""Declaring attacks, attempts and rolls to resist. Each leaves a unit's die awaited."""

from msgspec import structs

from companion.engine.values import Refusal
from companion.games.narrative.rules import crunch
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.commands import Attack, Attempt, Resist, Special
from companion.games.narrative.rules.legality import cannot_act, counted, no_enemy, not_now
from companion.games.narrative.rules.reducer import Decision
from companion.games.narrative.rules.state import State, Term, Trial, Unit
from companion.games.narrative.rules.traits import DEEDS


def attack(state: State, command: Attack, agreed: bool = False) -> Decision:
    """Declares an attack. The target's Defense chit is spent before the die, so a Flaw does not bring it back."""
    unit, target = state.units[command.unit], state.units[command.target]
    if refusal := not_now(state) or (None if agreed else _cannot_attack(state, unit, target)) or no_enemy(unit, target):
        return refusal
    trial = Trial("attack", unit.id, target.id, range="melee" if target.id in unit.engaged else "ranged")
    if not target.defense:
        return [did.Declared(trial)]
    return [
        did.Declared(structs.replace(trial, terms=(Term(-1, "Defense"),))),
        did.ChitChanged(target.id, "defense", -1),
    ]


def _cannot_attack(state: State, unit: Unit, target: Unit) -> Refusal | None:
    if refusal := cannot_act(state, unit, "battle") or no_enemy(unit, target):
        return refusal
    if sum(trial.kind == "attack" and trial.unit == unit.id for trial in state.trials) >= crunch.stat(
        state, unit, "attacks"
    ):
        return Refusal(f"{unit.name} has no attack left.")
    if target.id in unit.engaged:
        suffered = sum(trial.target == target.id and trial.range == "melee" for trial in state.trials)
        crowded = suffered >= crunch.stat(state, target, "crowd")
        return Refusal(f"{target.name} has room for {counted(suffered, 'melee attack')} a phase.") if crowded else None
    if crunch.stat(state, unit, "reach") < (1 if target.area == unit.area else 2):
        return Refusal(f"{unit.name} is not in melee with {target.name}, and cannot reach it from there.")
    return None


def special(state: State, command: Special, agreed: bool = False) -> Decision:
    unit = state.units[command.unit]
    ability = next((trait for trait in state.traits(unit, "ability") if trait.name == command.trait), None)
    if not ability:
        return not_now(state) or Refusal(f"{unit.name} has no ability called {command.trait}.")
    return _attempt(state, Trial("attempt", unit.id, command.target or unit.id, ability.name, ability.effect), agreed)


def attempt(state: State, command: Attempt, agreed: bool = False) -> Decision:
    if command.effect and command.effect.on not in DEEDS:
        return Refusal(f"An attempt cannot change {command.effect.on} for good. It can lend it.")
    trial = Trial("attempt", command.unit, command.target or command.unit, command.name, command.effect)
    return _attempt(state, trial, agreed)


def _attempt(state: State, trial: Trial, agreed: bool) -> Decision:
    unit, target = state.units[trial.unit], state.units[trial.target]
    refusal = not_now(state) or (None if agreed else _cannot_attempt(state, unit, target))
    return refusal or _with_chits(state, unit, trial)


def _cannot_attempt(state: State, unit: Unit, target: Unit) -> Refusal | None:
    if refusal := cannot_act(state, unit, "special"):
        return refusal
    if hazard := next((hazard for hazard in state.hazards if hazard.unit == unit.id), None):
        return Refusal(f"First {unit.name} must roll against {hazard.trait.name}.")
    if any(trial.kind == "attempt" and trial.unit == unit.id for trial in state.trials):
        return Refusal(f"{unit.name} has made its attempt.")
    if target.area != unit.area:
        return Refusal(f"{target.name} is not in {unit.area} with {unit.name}.")
    return None


def resist(state: State, command: Resist) -> Decision:
    """Declares a roll against a hazard. It is not an attempt, so maimed units roll too."""
    unit = state.units[command.unit]
    if refusal := not_now(state):
        return refusal
    for hazard in state.hazards:
        if (hazard.unit, hazard.trait.name) == (unit.id, command.trait):
            return _with_chits(state, unit, Trial("resist", unit.id, unit.id, command.trait, hazard.trait.effect))
    return Refusal(f"{unit.name} has no {command.trait} to roll against.")


def _with_chits(state: State, unit: Unit, trial: Trial) -> Decision:
    """Adds a unit's +1 chits for this action to its die, and spends them unless they accumulate."""
    if not (chits := unit.plus_one.count(trial.action)):
        return [did.Declared(trial)]
    declared = did.Declared(structs.replace(trial, terms=(Term(chits, "chit" if chits == 1 else "chits"),)))
    if state.switches.plus_one == "accumulates":
        return [declared]
    return [declared, did.ChitChanged(unit.id, "plus-one", -chits, trial.action)]
