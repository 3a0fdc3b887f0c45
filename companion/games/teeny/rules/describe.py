"""Teeny's state as JSON and as rows of letters, and its events as sentences for the log."""

from collections.abc import Sequence
from typing import Any

import msgspec

from companion.engine.game import Outline
from companion.engine.prompt import counted
from companion.engine.squares import FILES, RANKS, Rows
from companion.engine.values import SIDES, other
from companion.games.teeny.rules import events as did
from companion.games.teeny.rules.events import TeenyEvent
from companion.games.teeny.rules.prompt import of_two_saves
from companion.games.teeny.rules.scenario import Scenario
from companion.games.teeny.rules.state import Activation, Mini, State

_Step = did.Moved | did.Dashed


def describe(state: State) -> dict[str, Any]:
    return {
        "turn": state.turn,
        "waiting": state.waiting,
        "winner": state.winner,
        "step": state.step,
        "side": state.side,
        "impetus": state.impetus if state.step else None,
        "specials": dict.fromkeys(SIDES) if state.pools_unknown else dict(state.specials),
        "minis": {
            mini: {**msgspec.structs.asdict(state.minis[mini]), "number": number}
            for side in SIDES
            for number, mini in enumerate(state.setup.ids(side), 1)
        },
        "active": msgspec.to_builtins(state.active),
        "target": state.strike.target if state.strike else None,
        "sides": {side: {"name": state.name(side), "colour": state.setup.colour(side)} for side in SIDES},
        "switches": msgspec.to_builtins(state.switches),
        "solo": msgspec.to_builtins(state.setup.solo),
        "scenario": state.setup.scenario and _describe_scenario(state.scenario),
        "points": dict(zip(SIDES, state.points, strict=True)) if state.scenario.objectives else None,
    }


def _describe_scenario(scenario: Scenario) -> dict[str, Any]:
    """Every key of a scenario, with each special's `sentence` and all of its `rules` in words."""
    return {
        **msgspec.structs.asdict(scenario),
        "zones": msgspec.to_builtins(scenario.zones) or {},
        "specials": [{**msgspec.to_builtins(each), "sentence": each.sentence()} for each in scenario.specials],
        "rules": scenario.sentences(),
    }


def outline(state: State) -> Outline:
    names, colours = {side: state.name(side) for side in SIDES}, {side: state.setup.colour(side) for side in SIDES}
    return Outline(names, colours, state.turn, state.winner, state.setup.alike)


def tell(state: State, event: TeenyEvent) -> str | None:
    def called(mini: str) -> str:
        return state.minis[mini].name

    def rolls(roller: Mini, die: int | None) -> str:
        return f"{state.name(roller.side)} rolls {die or 'an unknown die'}"

    match event:
        case did.Placed(mini, to, attack, speed):
            stats = f"Attack {attack} and Speed {speed}"
            return f"{state.name(state.minis[mini].side)} places {called(mini)}, {stats}, on {to}."
        case did.TurnBegan(turn):
            return f"Turn {turn} begins."
        case did.RolledOff(side, die):
            return f"{state.name(side)} rolls {die} in the roll-off."
        case did.PoolsUnknown():
            return "Nobody gave the roll-off."
        case did.WentOutOfTurn(mini):
            return f"{called(mini)} goes out of turn."
        case did.Tied():
            return "A tie: roll again."
        case did.TookImpetus(side):
            return f"{state.name(side)} has impetus."
        case did.Moved() | did.Dashed():
            return tell_move(state, [event])
        case did.StoodUp(mini):
            return f"{called(mini)} stands up."
        case did.Attacked(mini, target, focus):
            whom = f" {called(target)}" if target else ""
            return f"{called(mini)} attacks{whom}{' with Focus' if focus else ''}."
        case did.TriedKnockdown(mini, target):
            return f"{called(mini)} tries to knock down {called(target)}."
        case did.RolledToHit(die, hit):
            return f"{rolls(state.actor, die)}: {'a hit' if hit else 'a miss'}."
        case did.Struck(mini, saves):
            return f"{called(mini)} {('has no save', 'must save', 'is down, and must save twice')[saves]}."
        case did.RolledToSave(die, saved):
            return f"{rolls(state.target, die)}{of_two_saves(state)}: {'saved' if saved else 'the save fails'}."
        case did.RolledKnockdown(die, felled):
            return f"{rolls(state.actor, die)}: {state.target.name} {'is knocked down' if felled else 'stays up'}."
        case did.TriedSpecial(mini, name, target, at_once):
            return f"{called(mini)} {'uses' if at_once else 'tries'} {name} on {called(target)}."
        case did.RolledSpecial(die, worked):
            return f"{rolls(state.actor, die)}: it {'works' if worked else 'fails'}."
        case did.Pushed(mini, to):
            return f"{called(mini)} is pushed to {to}."
        case did.Felled(mini):
            return f"{called(mini)} {'stays' if state.minis[mini].down else 'is knocked'} down."
        case did.Raised(mini):
            return f"{called(mini)} is stood up."
        case did.Swapped(mini, target):
            return f"{called(mini)} and {called(target)} change squares."
        case did.Scored(side, gained):
            return f"{state.name(side)} scores {counted(gained, 'point')}, and has {state.points_of(side) + gained}."
        case did.TurnsRanOut():
            return "That was the last turn."
        case did.PointsCorrected(side, count):
            return f"Corrected: {state.name(side)} has {counted(count, 'point')}."
        case did.Slain(mini):
            return f"{called(mini)} is slain."
        case did.Ended(mini):
            idle = state.active == Activation(mini) and state.actor.at
            return f"{called(mini)} {'passes' if idle else 'is done'}."
        case did.Won("draw"):
            return "It is a draw."
        case did.Won("A" | "B" as winner, called_off):
            wins = f"{state.name(winner)} wins."
            return f"{state.name(other(winner))} concedes. {wins}" if called_off else wins
        case did.Allowed():
            return "Both players allow it:"
        case did.MiniCorrected():
            return f"Corrected: {called(event.mini)} {_changes(state.minis[event.mini], event)}."
        case did.Identified(identities):
            renamed = [each for each in identities if each.mini != each.taken_for]
            found = (f"{called(each.mini)} is {_whereabouts(state.minis[each.taken_for])}" for each in renamed)
            return f"It turns out that {', '.join(found)}." if renamed else None
        case did.SpecialsCorrected(side, count):
            return f"Corrected: {state.name(side)} has {counted(count, 'special')}."
        case did.StrikeDropped():
            return "The strike has nobody to land on."
        case did.StrikeWithdrawn():
            return "The strike could not have been made, so it is taken back."
        case did.Overturned(roll, die):
            return f"The {die} {'now misses' if roll == 'hit' else 'no longer saves'}."
        case did.SavesRecounted(left):
            return f"{called(state.target.id)} {('has saved', 'need save only once', 'must now save twice')[left]}."
        case did.Reopened():
            return "The match goes on."
    return None


def runs_on(event: TeenyEvent, following: TeenyEvent) -> bool:
    return isinstance(event, _Step) and isinstance(following, _Step) and event.mini == following.mini


def tell_move(state: State, steps: Sequence[did.Moved | did.Dashed]) -> str:
    dashes = sum(isinstance(step, did.Dashed) for step in steps)
    verb = "moves" if not dashes else "Dashes" if dashes == len(steps) else "moves and Dashes"
    cost = f", for {counted(dashes, 'special')}" if dashes > 1 else ""
    return f"{state.minis[steps[0].mini].name} {verb} to {steps[-1].to}{cost}."


def _whereabouts(mini: Mini) -> str:
    return f"on {mini.at}" if mini.at else "slain" if mini.slain else "still to be placed"


def _changes(mini: Mini, to: did.MiniCorrected) -> str:
    if to.slain and not mini.slain:
        return "is off the board"
    changes = [
        (to.at != mini.at, f"is on {to.at}"),
        (to.down != mini.down, "is down" if to.down else "is standing"),
        (to.acted != mini.acted, "has acted" if to.acted else "has yet to act"),
        ((to.attack, to.speed) != (mini.attack, mini.speed), f"has Attack {to.attack} and Speed {to.speed}"),
    ]
    return " and ".join(words for changed, words in changes if changed)


def board_rows(state: State) -> Rows:
    letters = {mini.at: mini.side.lower() if mini.down else mini.side for mini in state.minis.values()}
    return tuple("".join(letters.get(file + rank, ".") for file in FILES) for rank in reversed(RANKS))
