"""Answering a unit's die, by rolling or with a Boon, and what may follow: a Flaw, or a forfeit."""

from companion.engine.values import Refusal, Side, other
from companion.games.narrative.rules import crunch, effects
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.commands import Adjust, Boon, Flaw, Forfeit
from companion.games.narrative.rules.legality import counted, not_now
from companion.games.narrative.rules.reducer import Decision, EventBuilder
from companion.games.narrative.rules.state import Outcome, State, Term, Trial, Unit
from companion.games.narrative.rules.traits import Kind, Trait

_AGREED = "by agreement"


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


def boon(state: State, command: Boon, agreed: bool = False) -> Decision:
    """Spends a token to answer the die with a 6, which is modified like any other."""
    if isinstance(trial := _awaited(state), Refusal):
        return trial
    unit = state.units[trial.unit]
    cited, cost = _cited(state, unit, "boon", command.trait), crunch.stat(state, unit, "boon-cost")
    if not agreed and (refusal := _cannot_cite(state, unit, "Heroic Boon", cited, unit.side, cost)):
        return refusal
    builder = EventBuilder(state, *_payment(state, unit.side, cost, f"Boon for {unit.name}"))
    return _resolve(builder, trial, crunch.resolve_roll(state, trial, 6, cited.words if cited else _AGREED))


def flaw(state: State, command: Flaw, agreed: bool = False) -> Decision:
    """Spends a token to turn a rolled success into a plain failure, judged as things stood when the die fell."""
    result = state.result
    if not result or result.outcome not in crunch.SUCCESSES:
        return Refusal("A Flaw must come just after a successful die.")
    if result.boon and not agreed:
        return Refusal("A Boon cannot be Flawed.")
    before, trial = result.before, result.trial
    unit = before.units[trial.unit]
    cited, cost = _cited(before, unit, "flaw", command.trait), crunch.stat(before, unit, "flaw-cost")
    if not agreed and (refusal := _cannot_cite(before, unit, "Tragic Flaw", cited, other(unit.side), cost)):
        return refusal
    builder = EventBuilder(state, did.Flawed(cited.words if cited else _AGREED))
    builder.add(*_payment(before, other(unit.side), cost, f"Flaw against {unit.name}"))
    _apply_outcome(builder, trial, "miss" if trial.kind == "attack" else "fail")
    return builder.events


def _cited(state: State, unit: Unit, kind: Kind, name: str | None) -> Trait | None:
    return next((trait for trait in state.traits(unit, kind) if name in (None, trait.name)), None)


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
    if not (trait := next((trait for trait in state.advantages(unit) if trait.name == command.trait), None)):
        return Refusal(f"{command.trait} is not an advantage of {unit.name} or its faction.")
    return [did.Answered(), did.TraitLost("unit", unit.id, trait)]
