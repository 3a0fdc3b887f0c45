"""Describes choices and segments of a match in the players' words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from companion.games.teeny.rules import events as did
from companion.games.teeny.rules.commands import Attack, Correct, Dash, End, Knockdown, Move, Place, Stand, Target
from companion.games.teeny.rules.describe import tell
from companion.games.teeny.rules.state import State
from companion.games.values import SIDES, Command, Event
from companion.match import Entry
from companion.review.findings import SwingKind


def describe_choice(state: State, commands: Sequence[Command]) -> str:
    """As advice would put it: "With c3, move to d4, Dash to e5 and attack f6"."""
    match commands:
        case [Place(mini, to), *_]:
            return f"Place {state.minis[mini].stats if state.minis[mini].attack else 'a mini'} on {to}"
        case [Correct(allow=Command() as allowed), *rest]:
            return describe_choice(state, [allowed, *rest])
        case [Target(mini), *rest]:
            return _listed([f"Land the hit on {state.minis[mini].at}", *_clauses(state, rest, told=False)])
        case [End(mini)]:
            return f"Stay on {state.minis[mini].at}" if state.active else f"Pass with {state.minis[mini].at}"
        case [Move(mini) | Dash(mini) | Stand(mini) | Attack(mini) | Knockdown(mini), *_]:
            return f"With {state.minis[mini].at}, {_listed(list(_clauses(state, commands, told=False)))}"
    raise ValueError(f"No choice starts like {commands}")


def segment(kind: SwingKind, states: Sequence[State], entries: Sequence[Entry]) -> str:
    """What happened, in a sentence or two."""
    first, last = states[0], states[-1]
    if kind == "roll-off" and last.step and last.impetus and not last.pools_unknown:
        dice = " and ".join(f"{last.name(side)} {last.specials[side]}" for side in SIDES)
        return f"Roll-off: {dice}. {last.name(last.impetus)} has impetus."
    events = [event for entry in entries for event in entry.events]
    actor = next((state.actor for state in states if state.active), None)
    if kind != "activation" or not actor:
        return " ".join(_told(first, events))
    deeds = _listed(list(_clauses(first, [entry.command for entry in entries], told=True)))
    who = f"{first.name(actor.side)}'s {first.minis[actor.id].at}"
    outcome = _outcome(first, events)
    if not deeds:
        return outcome or f"{who} is done."
    return f"{who} {deeds}. {outcome}".strip()


def _clauses(state: State, commands: Sequence[Command], told: bool) -> Iterator[str]:
    """Steps of one kind are run together. If `told`, the verbs are in the third person."""
    s, es = ("s", "es") if told else ("", "")
    for _, run in groupby(commands, type):
        match list(run)[-1]:
            case Stand():
                yield f"stand{s} up"
            case Move(_, to):
                yield f"move{s} to {to}"
            case Dash(_, to):
                yield f"Dash{es} to {to}"
            case Attack(_, target, focus):
                yield f"attack{s}{f' {state.minis[target].at}' if target else ''}{' with Focus' * focus}"
            case Knockdown(_, target):
                yield f"{'tries' if told else 'try'} to knock down {state.minis[target].at}"


def _outcome(state: State, events: Sequence[Event]) -> str:
    """How the strike ended, if it has."""
    outcome, target = "", state.target.at if state.strike and state.strike.target else None
    for event in events:
        match event:
            case did.RolledToHit(die, hit):
                outcome = f"A {die or 'die'} {'hits' if hit else 'misses'}."
            case did.RolledKnockdown(die, felled):
                outcome = f"A {die or 'die'} {'does it' if felled else 'fails'}."
            case did.Struck(mini):
                target = state.minis[mini].at
            case did.RolledToSave(die, saved=True):
                outcome = f"It hits, but {target} saves with a {die or 'die'}."
            case did.Slain():
                outcome = f"It slays {target}."
    return outcome


def _told(state: State, events: Sequence[Event]) -> Iterator[str]:
    for event in events:
        assert isinstance(event, did.TeenyEvent)
        if not isinstance(event, did.TurnBegan) and (sentence := tell(state, event)):
            yield sentence
        state = did.apply(state, event)


def _listed(clauses: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(clauses[:-1]), *clauses[-1:]]))
