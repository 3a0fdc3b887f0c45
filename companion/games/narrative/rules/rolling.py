"""A unit's die: declaring what it is for, answering it with a roll or a Boon, and the Flaw or forfeit that may follow.

Wherever a function takes `agreed`, both players have waived the rules on who may act, when and on whom.
"""

from msgspec import structs

from companion.engine.values import Refusal, Side, other
from companion.games.narrative.rules import crunch, effects
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.commands import (
    Adjust,
    Attack,
    Attempt,
    Boon,
    Declaration,
    Flaw,
    Forfeit,
    Resist,
    Special,
)
from companion.games.narrative.rules.legality import cannot_act, no_enemy, not_now
from companion.games.narrative.rules.reducer import Decision, EventBuilder
from companion.games.narrative.rules.state import Outcome, State, Term, Trial, Unit
from companion.games.narrative.rules.traits import IMPACTS, Trait, find_trait
from companion.games.narrative.rules.wording import counted

_AGREED = "by agreement"


def declare(state: State, command: Declaration, agreed: bool) -> Decision:
    """Declares an attack, an attempt or a roll against a hazard, after which the unit's die is awaited."""
    if refusal := not_now(state):
        return refusal
    unit = state.units[command.unit]
    match command:
        case Attack(_, enemy):
            return _attack(state, unit, state.units[enemy], agreed)
        case Resist(_, name):  # it is not an attempt, so maimed units roll too
            if not (hazard := state.find_hazard(unit.id, name)):
                return Refusal(f"{unit.name} has no {name} to roll against.")
            return _with_chits(state, unit, Trial("resist", unit.id, unit.id, name, hazard.trait.effect))
        case Special(_, name):
            if not (ability := find_trait(state.traits(unit, "ability"), name)):
                return Refusal(f"{unit.name} has no ability called {name}.")
            effect = ability.effect
        case Attempt(_, name, _, effect):
            if effect and effect.on not in IMPACTS:
                return Refusal(f"An attempt cannot change {effect.on} for good. It can lend it.")
    target = state.units[command.target or unit.id]
    if not agreed and (refusal := _cannot_attempt(state, unit, target)):
        return refusal
    return _with_chits(state, unit, Trial("attempt", unit.id, target.id, name, effect))


def _attack(state: State, unit: Unit, target: Unit, agreed: bool) -> Decision:
    """Declares an attack. The target's Defense chit is spent before the die, so a Flaw does not bring it back."""
    if refusal := no_enemy(unit, target) if agreed else _cannot_attack(state, unit, target):
        return refusal
    trial = Trial("attack", unit.id, target.id, range="melee" if target.id in unit.engaged else "ranged")
    if not target.defense:
        return [did.Declared(trial)]
    defended = structs.replace(trial, terms=(Term(-1, "Defense"),))
    return [did.Declared(defended), did.ChitChanged(target.id, "defense", -1)]


def _cannot_attack(state: State, unit: Unit, target: Unit) -> Refusal | None:
    if refusal := cannot_act(state, unit, "battle") or no_enemy(unit, target):
        return refusal
    made = sum(trial.kind == "attack" and trial.unit == unit.id for trial in state.trials)
    if made >= crunch.stat(state, unit, "attacks"):
        return Refusal(f"{unit.name} has no attack left.")
    if target.id in unit.engaged:
        suffered = sum(trial.target == target.id and trial.range == "melee" for trial in state.trials)
        crowded = suffered >= crunch.stat(state, target, "crowd")
        return Refusal(f"{target.name} has room for {counted(suffered, 'melee attack')} a phase.") if crowded else None
    if crunch.stat(state, unit, "reach") < (1 if target.area == unit.area else 2):
        return Refusal(f"{unit.name} is not in melee with {target.name}, and cannot reach it from there.")
    return None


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


def _with_chits(state: State, unit: Unit, trial: Trial) -> Decision:
    """Adds a unit's +1 chits for this action to its die, and spends them unless they accumulate."""
    if not (chits := unit.plus_one.count(trial.action)):
        return [did.Declared(trial)]
    declared = did.Declared(structs.replace(trial, terms=(Term(chits, "chit" if chits == 1 else "chits"),)))
    if state.switches.plus_one == "accumulates":
        return [declared]
    return [declared, did.ChitChanged(unit.id, "plus-one", -chits, trial.action)]


def _awaited(state: State) -> Trial | Refusal:
    if state.trial and state.waiting == "roll":
        return state.trial
    return not_now(state) or Refusal("No die is awaited.")


def roll(state: State, value: int) -> Decision:
    if isinstance(trial := _awaited(state), Refusal):
        return trial
    return _resolve(EventBuilder(state), trial, crunch.resolve_roll(state, trial, value))


def adjust(state: State, command: Adjust) -> Decision:
    if isinstance(trial := _awaited(state), Refusal):
        return trial
    return [did.Adjusted(Term(command.by, command.trait or _AGREED))]


def boon(state: State, command: Boon, agreed: bool) -> Decision:
    """Spends a token to answer the die with a 6, which is modified like any other."""
    if isinstance(trial := _awaited(state), Refusal):
        return trial
    unit = state.units[trial.unit]
    cited, cost = find_trait(state.traits(unit, "boon"), command.trait), crunch.stat(state, unit, "boon-cost")
    if not agreed and (refusal := _cannot_cite(state, unit, "Heroic Boon", cited, unit.side, cost)):
        return refusal
    builder = EventBuilder(state, *_payment(state, unit.side, cost, f"Boon for {unit.name}"))
    return _resolve(builder, trial, crunch.resolve_roll(state, trial, 6, cited.words if cited else _AGREED))


def flaw(state: State, command: Flaw, agreed: bool) -> Decision:
    """Spends a token to turn a rolled success into a plain failure, judged as things stood when the die fell."""
    result = state.result
    if not result or result.outcome not in crunch.SUCCESSES:
        return Refusal("A Flaw must come just after a successful die.")
    if result.boon and not agreed:
        return Refusal("A Boon cannot be Flawed.")
    before, trial = result.before, result.trial
    unit = before.units[trial.unit]
    cited, cost = find_trait(before.traits(unit, "flaw"), command.trait), crunch.stat(before, unit, "flaw-cost")
    if not agreed and (refusal := _cannot_cite(before, unit, "Tragic Flaw", cited, other(unit.side), cost)):
        return refusal
    builder = EventBuilder(state, did.Flawed(cited.words if cited else _AGREED))
    builder.add(*_payment(before, other(unit.side), cost, f"Flaw against {unit.name}"))
    _apply_outcome(builder, trial, "miss" if trial.kind == "attack" else "fail")
    return builder.events


def _cannot_cite(state: State, unit: Unit, what: str, cited: Trait | None, payer: Side, cost: int) -> Refusal | None:
    if not cited:
        return Refusal(f"{unit.name} has no {what} to call on.")
    if state.tokens(payer) < cost:
        return Refusal(f"That costs {counted(cost, 'token')}, and {state.name(payer)} has {state.tokens(payer)}.")
    return None


def _payment(state: State, side: Side, cost: int, why: str) -> list[did.NarrativeEvent]:
    """Takes tokens from a side. One that is short, by agreement, pays what it has."""
    return [did.TokensChanged(side, -paid, why)] if (paid := min(cost, state.tokens(side))) else []


def _resolve(builder: EventBuilder, trial: Trial, rolled: did.Rolled) -> Decision:
    builder.add(rolled)
    _apply_outcome(builder, trial, rolled.outcome)
    return builder.events


def _apply_outcome(builder: EventBuilder, trial: Trial, outcome: Outcome) -> None:
    """Adds the chits and effects that a roll's outcome causes."""
    unit = builder.state.units[trial.unit]
    match outcome:
        case "defend":
            effects.change_chit(builder, unit.id, "defense", crunch.stat(builder.state, unit, "defend"))
        case "injure":
            effects.change_chit(builder, trial.target, "injury", 1)
        case "maim":
            effects.change_chit(builder, trial.target, "maimed", 1)
        case "kill":
            effects.change_chit(builder, trial.target, "dead", 1)
        case "plus-one":
            builder.add(did.ChitChanged(unit.id, "plus-one", 1, trial.action))
        case "success" if chits := unit.plus_one.count(trial.action):
            builder.add(did.ChitChanged(unit.id, "plus-one", -chits, trial.action))
    if trial.kind == "attempt" and outcome == "success":
        effects.take_effect(builder, trial.target, trial.action, trial.effect, unit.side)
    if trial.kind == "resist" and outcome != "success":
        builder.add(did.Struck(unit.id, trial.action))
        effects.take_effect(builder, unit.id, trial.action, trial.effect, other(unit.side))


def forfeit(state: State, command: Forfeit) -> Decision:
    if state.waiting != "forfeit":
        return not_now(state) or Refusal("Nobody has an advantage to forfeit.")
    unit = state.units[state.questions[0].unit]
    if command.unit != unit.id:
        return Refusal(f"It is {unit.name} that must forfeit an advantage.")
    if not (trait := find_trait(state.advantages(unit), command.trait)):
        return Refusal(f"{command.trait} is not an advantage of {unit.name} or its faction.")
    return [did.Answered(), did.TraitLost("unit", unit.id, trait)]
