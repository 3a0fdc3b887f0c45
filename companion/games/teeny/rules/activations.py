"""Expands "this mini goes there, and strikes so" into the rules' one-square commands."""

from fractions import Fraction
from functools import cache

from companion.engine.squares import FILES, NEIGHBOURS, RANKS, distance
from companion.engine.values import other
from companion.games.teeny.rules import commands as do
from companion.games.teeny.rules import dice
from companion.games.teeny.rules.decide import is_legal, try_commands
from companion.games.teeny.rules.events import apply_all
from companion.games.teeny.rules.play import effect_of
from companion.games.teeny.rules.scenario import KNOCKDOWN, PLAIN, Scenario, Special
from companion.games.teeny.rules.state import ACTIONS, Mini, State

StrikeKind = str
"""`attack`, `focus`, `knockdown`, or `special:` and the name of a home-made special."""
_HOME_MADE = "special:"

_STRAIGHT_FIRST = {
    file + rank: sorted(NEIGHBOURS[file + rank], key=lambda step: file not in step and rank not in step)
    for file in FILES
    for rank in RANKS
}
"""Each square's neighbours, straight before diagonal, so that a path goes as a hand would take it."""


def shortest_paths(state: State, mini: Mini) -> dict[str, tuple[str, ...]]:
    """Finds a shortest free path to each reachable square by breadth-first search, nearest first."""
    taken = {each.at for each in state.minis.values()}.union(state.scenario.blocked)
    found: dict[str, tuple[str, ...]] = {mini.square: ()}
    frontier = [mini.square]
    for square in frontier:
        for step in _STRAIGHT_FIRST[square]:
            if step not in found and step not in taken:
                found[step] = (*found[square], step)
                frontier.append(step)
    return found


def walk(state: State, mini: Mini, way: tuple[str, ...], strike: StrikeKind | None = None) -> list[do.TeenyCommand]:
    """Returns the commands that stand a mini up and follow a path, keeping back the actions for a strike.

    Squares beyond its allowance are Dashes.
    """
    kept = 0 if strike is None else ACTIONS if strike == "focus" else 1
    allowance = state.activation(mini).actions - mini.down - kept
    steps = [(do.Move if taken < allowance else do.Dash)(mini.id, square) for taken, square in enumerate(way)]
    return [do.Stand(mini.id), *steps] if mini.down else [*steps]


def approach(state: State, mini: Mini, to: str, strike: StrikeKind | None = None) -> list[do.TeenyCommand] | None:
    """Returns the legal steps that bring a mini to a square, which may be its own; None if there are none."""
    way = () if to == mini.at else shortest_paths(state, mini).get(to)
    if way is None:
        return None
    steps = walk(state, mini, way, strike)
    return steps if try_commands(state, *steps) else None


def strike_kinds(state: State) -> tuple[StrikeKind, ...]:
    """Every kind of strike in this match."""
    return ("attack", "focus", "knockdown", *(_HOME_MADE + special.name for special in state.scenario.specials))


def special_of(scenario: Scenario, strike: StrikeKind) -> Special | None:
    """The special that a kind of strike is, Knockdown included; None for an attack, with Focus or without."""
    if strike.startswith(_HOME_MADE):
        return scenario.special(strike.removeprefix(_HOME_MADE))
    return KNOCKDOWN if strike == "knockdown" else None


def strike_name(strike: StrikeKind) -> str:
    """A strike's name as a button says it: "Attack", "Focus", "Knockdown" or "Shove"."""
    return strike.removeprefix(_HOME_MADE) if strike.startswith(_HOME_MADE) else strike.capitalize()


def strike_command(mini: Mini, strike: StrikeKind, target: Mini) -> do.StrikeCommand:
    if strike.startswith(_HOME_MADE):
        return do.UseSpecial(mini.id, strike_name(strike), target.id)
    if strike == "knockdown":
        return do.Knockdown(mini.id, target.id)
    return do.Attack(mini.id, target.id, strike == "focus")


def kind_of(strike: do.StrikeCommand) -> StrikeKind:
    if isinstance(strike, do.UseSpecial):
        return _HOME_MADE + strike.name
    if isinstance(strike, do.Knockdown):
        return "knockdown"
    return "focus" if strike.focus else "attack"


def after_effect(state: State, mini: Mini, special: Special, target: Mini) -> State:
    """The state with the minis as a special would leave them if it worked. Nothing is judged, and nothing paid."""
    return apply_all(state, *effect_of(state, mini, special, target))


def rank_enemies(state: State, mini: Mini) -> list[Mini]:
    """Sorts the enemies: the likeliest kill first, then the nearest, then in warband order."""
    return sorted(
        state.on_board(other(mini.side)),
        key=lambda enemy: (
            -_chance_to_slay(state.save_speed(enemy), enemy.down, state.switches.six_saves),
            distance(mini.square, enemy.square),
        ),
    )


@cache
def _chance_to_slay(speed: int, down: bool, six_saves: bool) -> float:
    """The chance that a hit slays, as a float, since a fraction is slow to sort by."""
    return float(dice.chance_to_slay(speed, down, six_saves))


def rank_targets(state: State, mini: Mini, strike: StrikeKind) -> list[Mini]:
    """Sorts those at whom that kind of strike is aimed, in range or not: `rank_enemies`, or the nearest friends."""
    if (special := special_of(state.scenario, strike)) and special.target == "friend":
        friends = (friend for friend in state.on_board(mini.side) if friend.id != mini.id)
        return sorted(friends, key=lambda friend: distance(mini.square, friend.square))
    return rank_enemies(state, mini)


def legal_targets(state: State, mini: Mini, strike: StrikeKind) -> list[Mini]:
    """Lists those that a mini may strike in that way from where it stands, in `rank_targets` order."""
    return [each for each in rank_targets(state, mini, strike) if is_legal(state, strike_command(mini, strike, each))]


def strike_needs(mini: Mini, strike: StrikeKind, scenario: Scenario = PLAIN) -> str:
    """What the strike's own die needs, as in "4+"; empty for a special that works with no die."""
    if special := special_of(scenario, strike):
        return dice.needs(special.works) if special.needs > 1 else ""
    return dice.needs(lambda die: dice.hits(die, mini.attack, strike == "focus"))


def strike_chance(state: State, mini: Mini, strike: StrikeKind, target: Mini) -> Fraction:
    """The exact chance that an attack slays its target, or that a special works."""
    if special := special_of(state.scenario, strike):
        return dice.special_chance(special)
    speed, six_saves = state.save_speed(target), state.switches.six_saves
    return dice.kill_chance(mini.attack, speed, strike == "focus", target.down, six_saves)


def lowest_save(state: State, mini: Mini) -> str:
    """What each of its saves needs, as in "4+"."""
    return dice.needs(lambda die: dice.saves(die, state.save_speed(mini), state.switches.six_saves))


def save_needs(state: State, mini: Mini) -> str:
    """What it would need against a hit: "saves on 4+", "saves on 4+ twice" or "no save"."""
    lowest = lowest_save(state, mini)
    count = dice.saves_to_make(state.save_speed(mini), mini.down, state.switches.six_saves)
    return ("no save", f"saves on {lowest}", f"saves on {lowest} twice")[count]
