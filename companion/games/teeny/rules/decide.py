"""Judges any Teeny command, and lists the legal ones."""

from collections.abc import Iterator

from companion.engine.squares import NEIGHBOURS, SQUARES
from companion.engine.values import FACES, SIDES, Concede, Draw, Refusal, Roll, other
from companion.games.teeny.rules import commands as do
from companion.games.teeny.rules import play
from companion.games.teeny.rules.corrections import correct, identify
from companion.games.teeny.rules.events import Won, apply_all
from companion.games.teeny.rules.play import Decision
from companion.games.teeny.rules.setup import ATTACKS, SPEEDS
from companion.games.teeny.rules.state import State


def decide(state: State, command: do.TeenyCommand) -> Decision:
    """Returns the events that a command causes, or the reason that it is refused."""
    match command:
        case do.Place():
            return play.place(state, command)
        case Roll(die):
            return play.roll(state, die)
        case do.UnknownRoll(succeeded):
            return play.settle_die(state, succeeded)
        case do.UnknownRollOff(impetus):
            return play.roll_off_unknown(state, impetus)
        case do.OutOfTurn(mini):
            return play.activate_out_of_turn(state, mini)
        case do.Target():
            return play.name_target(state, command)
        case do.Identify():
            return identify(state, command)
        case do.Correct():
            return correct(state, command)
        case Concede() | Draw() if state.winner:
            return play.not_now(state)
        case Concede(side):
            return [Won(other(side), called_off=True)]
        case Draw():
            return [Won("draw", called_off=True)]
    return play.act(state, command)


def is_legal(state: State, command: do.TeenyCommand) -> bool:
    return not isinstance(decide(state, command), Refusal)


def try_commands(state: State, *commands: do.TeenyCommand) -> State | None:
    """Returns the state after these commands, or None if one is refused."""
    for command in commands:
        events = decide(state, command)
        if isinstance(events, Refusal):
            return None
        state = apply_all(state, *events)
    return state


def legal_commands(state: State) -> list[do.TeenyCommand]:
    """Lists every command that moves play on. Corrections, conceding and a draw are left out."""
    return [command for command in _candidates(state) if is_legal(state, command)]


def _candidates(state: State) -> Iterator[do.TeenyCommand]:
    yield from map(Roll, FACES)
    if state.waiting == "target":
        yield from map(do.Target, state.minis)
    for mini in (mini for side in SIDES for mini in state.unplaced(side)):
        stats = [(None, None)] if mini.attack else [(attack, speed) for attack in ATTACKS for speed in SPEEDS]
        yield from (do.Place(mini.id, square, *pair) for square in SQUARES for pair in stats)
    for mini in state.may_act():
        yield from (do.Stand(mini.id), do.End(mini.id))
        yield from (step(mini.id, square) for step in (do.Move, do.Dash) for square in NEIGHBOURS[mini.square])
        for enemy in state.on_board(other(mini.side)):
            yield from (do.Attack(mini.id, enemy.id, focus) for focus in (False, True))
            yield do.Knockdown(mini.id, enemy.id)
        for special in state.scenario.specials:
            yield from (do.UseSpecial(mini.id, special.name, target) for target in state.minis)
