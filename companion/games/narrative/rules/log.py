"""Events as the log's sentences."""

from collections.abc import Sequence

from companion.engine.prompt import roll_call
from companion.engine.values import other
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.events import NarrativeEvent
from companion.games.narrative.rules.guide import TITLES
from companion.games.narrative.rules.state import Holder, Journey, Outcome, State, Trial, as_side
from companion.games.narrative.rules.wording import (
    KIND_NAMES,
    counted,
    counter_sentence,
    format_terms,
    phrase,
    punctuate,
)

_Step = did.Moved | did.Linked | did.Unlinked


def tell_outcome(trial: Trial, outcome: Outcome) -> str:
    if (trial.kind, outcome) == ("resist", "success"):
        return "Resisted"
    return "Fail, +1 chit" if outcome == "plus-one" else outcome.capitalize()


def tell_trial(state: State, trial: Trial) -> str:
    """Says what a unit is rolling for, in words such as "attacks Bo in melee" that follow its name."""
    target = state.units[trial.target].name
    if trial.kind == "attack":
        return f"attacks {target} {'in melee' if trial.range == 'melee' else 'at range'}"
    if trial.kind == "resist":
        return f"tries to resist {trial.action}"
    return f"attempts {trial.action}" + ("" if trial.target == trial.unit else f" on {target}")


def tell(state: State, event: NarrativeEvent) -> str | None:
    if isinstance(event, did.UnitEvent):
        return _tell_units(state, event)
    if isinstance(event, did.TurnEvent):
        return _tell_turn(state, event)
    if isinstance(event, did.DieEvent):
        return _tell_die(state, event)
    if isinstance(event, did.SetUpEvent):
        return _tell_set_up(state, event)
    if isinstance(event, did.CounterEvent):
        return _tell_counters(state, event)
    match event:
        case did.TokensChanged(side, by, why):
            return f"{state.name(side)} {'gains' if by > 0 else 'gives up'} {counted(abs(by), 'token')} ({why})."
        case did.GambitDeclared(side):
            return f"{state.name(side)} declares the gambit."
        case did.MoveDropped(unit, why):
            return f"{state.units[unit].name} does not make its move: {why}."
        case did.Struck(unit, name):
            return f"{name} acts on {state.units[unit].name}."
        case did.Corrected():
            return None if state.free else "Correction:"
        case did.Allowed():
            return "Both players allow it."
        case did.Narrated(text):
            return f"“{punctuate(text)}”"
    return event.text


def runs_on(event: NarrativeEvent, following: NarrativeEvent) -> bool:
    """Moves are told together: a group's as they are declared, and all that are carried out at once."""
    if isinstance(event, did.MoveDeclared):
        return isinstance(following, did.MoveDeclared) and event.journey.to == following.journey.to
    return isinstance(event, did.Done | _Step) and isinstance(following, _Step)


def tell_run(state: State, run: Sequence[NarrativeEvent]) -> str | None:
    """The moves that Done carries out were told when they were declared."""
    return None if isinstance(run[0], did.Done) else _tell_moves(state, run)


def _tell_moves(state: State, events: Sequence[NarrativeEvent]) -> str:
    groups: dict[tuple[str, str], list[str]] = {}
    for event in events:
        match event:
            case did.MoveDeclared(Journey(unit, to, None)):
                deed = "head", f"for {to}"
            case did.MoveDeclared(Journey(unit, _, str(target))):
                deed = "close", f"on {state.units[target].name}"
            case did.Moved(unit, to):
                deed = "move", f"to {to}"
            case did.Linked(unit, target):
                deed = "engage", state.units[target].name
            case did.Unlinked(unit, target):
                deed = "break", f"away from {state.units[target].name}"
        groups.setdefault(deed, []).append(state.units[unit].name)
    *first, last = (f"{roll_call(who)} {verb}{'s' * (len(who) == 1)} {rest}" for (verb, rest), who in groups.items())
    return ", ".join([*first, f"and {last}." if first else f"{last}."])


def _tell_turn(state: State, event: did.TurnEvent) -> str | None:
    match event:
        case did.Began(stage=stage) if stage:
            if stage == state.stage:
                return f"{state.name('B')} deploys." if stage == "deployment" else None
            return f"Set-up: {TITLES[stage]}."
        case did.Began(turn, phase, side):
            return f"{phase.capitalize()} phase: {state.name(side)}." if side else f"Turn {turn} begins."
        case did.RolledOff(side, value):
            return f"{state.name(side)} rolls {value} for the gambit."
        case did.Tied():
            return "A tie: declare, or roll again."
        case did.WentFirst(side):
            return f"{state.name(side)} goes first."
        case did.MoveDeclared():
            return _tell_moves(state, [event])
        case did.MoveWithdrawn(unit, _, why):
            return f"The move of {state.units[unit].name} is taken back: {why}"
        case did.Finished("A" | "B" as winner, conceded):
            return (f"{state.name(other(winner))} concedes. " if conceded else "") + f"{state.name(winner)} wins."
        case did.Finished():
            return "The battle is a draw."
        case did.RefereeChanged(free):
            return "The referee stands aside." if free else "The referee is back."
    return None


def _tell_die(state: State, event: did.DieEvent) -> str | None:
    match event:
        case did.Declared(trial):
            return f"{state.units[trial.unit].name} {tell_trial(state, trial)}."
        case did.Redeclared(trial):
            terms = f" ({format_terms(trial.terms)})" if trial.terms else ""
            return f"{state.units[trial.unit].name} now {tell_trial(state, trial)}{terms}."
        case did.Adjusted(term):
            return f"The die gets {format_terms([term])}."
        case did.Rolled(value, modified, outcome, terms, boon):
            assert state.trial
            how = f"calls on its Boon ({boon}) for a 6" if boon else f"rolls {value}"
            working = f" ({format_terms(terms)}), which makes {modified}" if terms else ""
            return f"{state.units[state.trial.unit].name} {how}{working}: {tell_outcome(state.trial, outcome)}."
        case did.Flawed(words):
            assert state.result
            return f"{state.units[state.result.trial.unit].name} fails after all, undone by its Flaw ({words})."
        case did.DieDropped():
            return "The die is no longer needed."
        case did.Threatened(hazard):
            return f"{hazard.trait.name} threatens {state.units[hazard.unit].name}."
        case did.Spared(hazard):
            return f"{hazard.trait.name} no longer threatens {state.units[hazard.unit].name}."
        case did.Asked(question) if question.kind == "shove":
            return f"{state.units[question.unit].name} is shoved."
    return None


def _tell_units(state: State, event: did.UnitEvent) -> str:
    if isinstance(event, did.TraitGained | did.TraitLost):
        verb = "gains" if isinstance(event, did.TraitGained) else "loses"
        kind = KIND_NAMES[event.trait.kind]
        return f"{_holder(state, event.holder, event.id)} {verb} the {kind} {event.trait.name}."
    name = state.units[event.unit].name
    match event:
        case did.Moved() | did.Linked() | did.Unlinked():
            return _tell_moves(state, [event])
        case did.DeadChitAdded():
            return f"{name} dies."
        case did.Slowed(_, reason):
            return f"{name} is slowed: {punctuate(reason)}" if reason.strip() else f"{name} is slowed."
        case did.Lent(_, trait):
            return f"Until the turn ends, {name} has {trait.name}: {phrase(trait.effect) if trait.effect else 'luck'}."
    return f"{name} {_chit(state, event)}."


def _chit(state: State, event: did.ChitChanged) -> str:
    gained, number = event.by > 0, abs(event.by)
    match event.chit:
        case "dead":
            return "dies" if gained else "lives again"
        case "injury":
            now = state.units[event.unit].injury + event.by
            return f"is {'injured' if gained else 'healed'}, and has {counted(now, 'injury', 'injuries')}"
        case "defense":
            return f"{'gains' if gained else 'gives up'} {counted(number, 'Defense chit')}"
        case "plus-one":
            chits = "a +1 chit" if number == 1 else f"{number} +1 chits"
            return f"{'gains' if gained else 'gives up'} {chits} for {event.action}"
    return f"is {'' if gained else 'no longer '}{event.chit}"


def _tell_counters(state: State, event: did.CounterEvent) -> str:
    if isinstance(event, did.Defined):
        counter = event.counter
        return f"{counter.name} is a {'counter' if counter.stacks else 'chit'}: {counter_sentence(counter)}."
    if isinstance(event, did.Retired):
        return f"{event.counter} is no longer in use."
    unit, verb = state.units[event.unit], "gains" if event.by > 0 else "loses"
    if any(counter.name == event.counter and not counter.stacks for counter in state.counters):
        return f"{unit.name} {verb} the {event.counter} chit."
    now = unit.counters.get(event.counter, 0) + event.by
    return f"{unit.name} {verb} {abs(event.by)} {event.counter}, and has {now or 'none'}."


def _tell_set_up(state: State, event: did.SetUpEvent) -> str | None:
    match event:
        case did.Enlisted(_, _, name):
            return f"{name} joins."
        case did.Dismissed(unit):
            return f"{state.units[unit].name} stays at home."
        case did.Described(topic, text, side):
            return f"{topic.capitalize()}{f' for {state.name(side)}' if side else ''}: {punctuate(text) or 'none.'}"
        case did.Surveyed(area):
            return f"The battlefield gains an area: {area.id}."
        case did.Deployed(unit, to, asked):
            return f"{state.units[unit].name} {'is asked to start' if asked else 'starts'} in {to}."
        case did.Renamed(holder, who, name):
            return f"{_holder(state, holder, who)} is now called {name}."
        case did.Painted(squares):
            return "The areas are painted on the board." if any(squares.values()) else "The board is wiped."
    return None


def _holder(state: State, holder: Holder, name: str) -> str:
    if holder == "side":
        return state.name(as_side(name))
    return state.units[name].name if holder == "unit" else name
