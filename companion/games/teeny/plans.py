"""From "this mini went there, to do that" to the rules' single steps."""

from typing import Literal

from companion.games.teeny import dice
from companion.games.teeny.commands import Attack, Dash, Knockdown, Move, Stand, TeenyCommand
from companion.games.teeny.rules import allows, tried
from companion.games.teeny.state import ACTIONS, Mini, State
from companion.games.words import other
from companion.squares import FILES, NEIGHBOURS, RANKS, distance

StrikeKind = Literal["attack", "focus", "knockdown"]
STRIKES: tuple[StrikeKind, ...] = ("attack", "focus", "knockdown")

_STRAIGHT_FIRST = {
    file + rank: sorted(NEIGHBOURS[file + rank], key=lambda step: file not in step and rank not in step)
    for file in FILES
    for rank in RANKS
}
"""So that a path goes as a hand would take it, and does not zigzag."""


def ways(state: State, mini: Mini) -> dict[str, tuple[str, ...]]:
    """A shortest free path to each square that has one, nearest first. Nobody moves through anybody."""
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
    """Stands up and follows a path, keeping back the actions for a strike. Squares beyond its allowance are Dashes."""
    kept = 0 if strike is None else ACTIONS if strike == "focus" else 1
    allowance = state.activation(mini).actions - mini.down - kept
    steps = [(Move if taken < allowance else Dash)(mini.id, square) for taken, square in enumerate(way)]
    return [Stand(mini.id), *steps] if mini.down else [*steps]


def approach(state: State, mini: Mini, to: str, strike: StrikeKind | None = None) -> list[TeenyCommand] | None:
    """The legal steps that bring a mini to a square, which may be its own; None if there are none."""
    way = () if to == mini.at else ways(state, mini).get(to)
    if way is None:
        return None
    steps = walk(state, mini, way, strike)
    return steps if tried(state, *steps) else None


def strike_command(mini: Mini, strike: StrikeKind, target: Mini) -> Attack | Knockdown:
    return Knockdown(mini.id, target.id) if strike == "knockdown" else Attack(mini.id, target.id, strike == "focus")


def kind_of(strike: Attack | Knockdown) -> StrikeKind:
    return "knockdown" if isinstance(strike, Knockdown) else "focus" if strike.focus else "attack"


def ranked(state: State, mini: Mini) -> list[Mini]:
    """Every enemy: the likeliest kill first, then the nearest, then in warband order."""
    return sorted(
        state.on_board(other(mini.side)),
        key=lambda enemy: (
            -dice.chance_to_slay(enemy.speed, enemy.down, state.switches.six_saves),
            distance(mini.square, enemy.square),
        ),
    )


def targets(state: State, mini: Mini, strike: StrikeKind) -> list[Mini]:
    """The enemies that it may strike in that way right now, ranked."""
    return [enemy for enemy in ranked(state, mini) if allows(state, strike_command(mini, strike, enemy))]


def needs(mini: Mini, strike: StrikeKind) -> str:
    """What the strike's own die needs, as in "4+"."""
    return dice.needs(dice.fells if strike == "knockdown" else lambda d: dice.hits(d, mini.attack, strike == "focus"))


def lowest_save(state: State, mini: Mini) -> str:
    """What each of its saves needs, as in "4+"."""
    return dice.needs(lambda die: dice.saves(die, mini.speed, state.switches.six_saves))


def save_needs(state: State, mini: Mini) -> str:
    """What it would need against a hit: "saves on 4+", "saves on 4+ twice" or "no save"."""
    lowest = lowest_save(state, mini)
    count = dice.saves_to_make(mini.speed, mini.down, state.switches.six_saves)
    return ("no save", f"saves on {lowest}", f"saves on {lowest} twice")[count]
