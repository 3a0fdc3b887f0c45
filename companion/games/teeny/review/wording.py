"""Describes choices and segments of a match in the players' words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from companion.analysis.model import SwingKind
from companion.engine.match import Entry
from companion.engine.prompt import listed
from companion.engine.values import SIDES, Command, Event
from companion.games.teeny.rules import events as did
from companion.games.teeny.rules.commands import Attack, Dash, End, Knockdown, Move, Place, Stand, Target
from companion.games.teeny.rules.describe import tell
from companion.games.teeny.rules.state import State


def describe_choice(state: State, commands: Sequence[Command]) -> str:
    """A choice as advice would put it: "With Grik, move to d4, Dash to e5 and attack Wick"."""
    match commands:
        case [Place(mini, to), *_]:
            return f"Place {state.minis[mini].name} on {to}"
        case [Target(mini), *rest]:
            return listed([f"Land the hit on {state.minis[mini].name}", *_clauses(state, rest, told=False)])
        case [End(mini)]:
            return f"Stay on {state.minis[mini].at}" if state.active else f"Pass with {state.minis[mini].name}"
        case [Move(mini) | Dash(mini) | Stand(mini) | Attack(mini) | Knockdown(mini), *_]:
            return f"With {state.minis[mini].name}, {listed(list(_clauses(state, commands, told=False)))}"
    raise ValueError(f"No choice starts like {commands}")


def describe_segment(kind: SwingKind, states: Sequence[State], entries: Sequence[Entry]) -> str:
    """What happened, in a sentence or two."""
    first, last = states[0], states[-1]
    if kind == "roll-off" and last.step and last.impetus and not last.pools_unknown:
        dice = " and ".join(f"{last.name(side)} {last.specials[side]}" for side in SIDES)
        return f"Roll-off: {dice}. {last.name(last.impetus)} goes first."
    events = [event for entry in entries for event in entry.events]
    actor = next((state.actor for state in states if state.active), None)
    if kind != "activation" or not actor:
        return " ".join(_told(first, events))
    deeds = listed(list(_clauses(first, [entry.command for entry in entries], told=True)))
    outcome = _outcome(first, events)
    return f"{actor.name} {deeds}. {outcome}".strip() if deeds else outcome or f"{actor.name} is done."


def _clauses(state: State, commands: Sequence[Command], told: bool) -> Iterator[str]:
    """A clause for each command, running steps of one kind together. If `told`, verbs are in the third person."""
    s, es = ("s", "es") if told else ("", "")

    def called(mini: str) -> str:
        """A mini's name, or "a mini" if there is none such: nothing has checked whom an imported command names."""
        return state.minis[mini].name if mini in state.minis else "a mini"

    for _, run in groupby(commands, type):
        match list(run)[-1]:
            case Stand():
                yield f"stand{s} up"
            case Move(_, to):
                yield f"move{s} to {to}"
            case Dash(_, to):
                yield f"Dash{es} to {to}"
            case Attack(_, target, focus):
                yield f"attack{s}{f' {called(target)}' if target else ''}{' with Focus' if focus else ''}"
            case Knockdown(_, target):
                yield f"{'tries' if told else 'try'} to knock down {called(target)}"


def _outcome(state: State, events: Sequence[Event]) -> str:
    """How the strike ended, if it has."""
    outcome, struck, target = "", "", state.target.name if state.strike and state.strike.target else None
    for event in events:
        match event:
            case did.RolledToHit(die, hit):
                struck = f"{f'A {die}' if die else 'It'} {'hits' if hit else 'misses'}"
                outcome = f"{struck}."
            case did.RolledKnockdown(die, worked):
                struck = f"{f'A {die}' if die else 'It'} {'works' if worked else 'fails'}"
                outcome = f"{struck}."
            case did.Struck(mini):
                target = state.minis[mini].name
            case did.RolledToSave(die, saved=True):
                outcome = f"It hits, but {target} saves{f' with a {die}' if die else ''}."
            case did.Slain(mini):
                slain = f"{state.minis[mini].name} is slain."
                outcome = f"{struck}, and {slain}" if struck else slain
    return outcome


def _told(state: State, events: Sequence[Event]) -> Iterator[str]:
    for event in events:
        assert isinstance(event, did.TeenyEvent)
        if not isinstance(event, did.TurnBegan) and (sentence := tell(state, event)):
            yield sentence
        state = did.apply(state, event)
