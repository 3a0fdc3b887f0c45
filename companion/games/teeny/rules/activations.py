"""Expands "this mini goes there, and strikes so" into the rules' one-square commands."""

from functools import cache
from typing import Literal

from companion.games.teeny.rules import dice
from companion.games.teeny.rules.commands import Attack, Dash, Knockdown, Move, Stand, TeenyCommand
from companion.games.teeny.rules.decide import is_legal, try_commands
from companion.games.teeny.rules.state import ACTIONS, Mini, State
from companion.games.values import other
from companion.squares import FILES, NEIGHBOURS, RANKS, distance

StrikeKind = Literal["attack", "focus", "knockdown"]
STRIKES: tuple[StrikeKind, ...] = ("attack", "focus", "knockdown")

_STRAIGHT_FIRST = {
    file + rank: sorted(NEIGHBOURS[file + rank], key=lambda step: file not in step and rank not in step)
    for file in FILES
    for rank in RANKS
}
"""So that a path goes as a hand would take it, and does not zigzag."""


def shortest_paths(state: State, mini: Mini) -> dict[str, tuple[str, ...]]:
    """Finds a shortest free path to each reachable square by breadth-first search, nearest first."""
    taken = {each.at for each in state.minis.values()}
    found: dict[str, tuple[str, ...]] = {mini.square: ()}
    frontier = [mini.square]
    for square in frontier:
        for step in _STRAIGHT_FIRST[square]:
            if step not in found and step not in taken:
                found[step] = (*found[square], step)
                frontier.append(step)
    return found


def walk(state: State, mini: Mini, way: tuple[str, ...], strike: StrikeKind | None = None) -> list[TeenyCommand]:
    """Returns the commands that stand a mini up and follow a path, keeping back the actions for a strike.

    Squares beyond its allowance are Dashes.
    """
    kept = 0 if strike is None else ACTIONS if strike == "focus" else 1
    allowance = state.activation(mini).actions - mini.down - kept
    steps = [(Move if taken < allowance else Dash)(mini.id, square) for taken, square in enumerate(way)]
    return [Stand(mini.id), *steps] if mini.down else [*steps]


def approach(state: State, mini: Mini, to: str, strike: StrikeKind | None = None) -> list[TeenyCommand] | None:
    """Returns the legal steps that bring a mini to a square, which may be its own; None if there are none."""
    way = () if to == mini.at else shortest_paths(state, mini).get(to)
    if way is None:
        return None
    steps = walk(state, mini, way, strike)
    return steps if try_commands(state, *steps) else None


def strike_command(mini: Mini, strike: StrikeKind, target: Mini) -> Attack | Knockdown:
    return Knockdown(mini.id, target.id) if strike == "knockdown" else Attack(mini.id, target.id, strike == "focus")


def kind_of(strike: Attack | Knockdown) -> StrikeKind:
    return "knockdown" if isinstance(strike, Knockdown) else "focus" if strike.focus else "attack"


def rank_enemies(state: State, mini: Mini) -> list[Mini]:
    """Sorts the enemies: the likeliest kill first, then the nearest, then in warband order."""
    return sorted(
        state.on_board(other(mini.side)),
        key=lambda enemy: (
            -_chance_to_slay(enemy.speed, enemy.down, state.switches.six_saves),
            distance(mini.square, enemy.square),
        ),
    )


@cache
def _chance_to_slay(speed: int, down: bool, six_saves: bool) -> float:
    """Not as a fraction, which is slow to sort by."""
    return float(dice.chance_to_slay(speed, down, six_saves))


def legal_targets(state: State, mini: Mini, strike: StrikeKind) -> list[Mini]:
    """Lists the enemies that a mini may strike in that way from where it stands, in `rank_enemies` order."""
    return [enemy for enemy in rank_enemies(state, mini) if is_legal(state, strike_command(mini, strike, enemy))]


def strike_needs(mini: Mini, strike: StrikeKind) -> str:
    """What the strike's own die needs, as in "4+"."""
    return dice.needs(
        dice.knocks_down if strike == "knockdown" else lambda d: dice.hits(d, mini.attack, strike == "focus")
    )


def lowest_save(state: State, mini: Mini) -> str:
    """What each of its saves needs, as in "4+"."""
    return dice.needs(lambda die: dice.saves(die, mini.speed, state.switches.six_saves))


def save_needs(state: State, mini: Mini) -> str:
    """What it would need against a hit: "saves on 4+", "saves on 4+ twice" or "no save"."""
    lowest = lowest_save(state, mini)
    count = dice.saves_to_make(mini.speed, mini.down, state.switches.six_saves)
    return ("no save", f"saves on {lowest}", f"saves on {lowest} twice")[count]
