"""The solo opponent, and the estimate of a matchup. docs/evaluator.md has the method."""

from collections import Counter
from random import Random

from msgspec import Struct, structs

from companion.analysis.model import for_side
from companion.engine.values import SIDES, Side, other
from companion.games.teeny.ai.search import Commands, ScoredChoices, awaits_die, search_choices, static_value
from companion.games.teeny.rules.commands import Place
from companion.games.teeny.rules.scenario import Scenario
from companion.games.teeny.rules.setup import Setup, Strength
from companion.games.teeny.rules.state import State, start

NOTICED_SHARE: dict[Strength, float] = {"easy": 0.1, "fair": 0.35, "hard": 1.0}
"""The share of its choices that each strength considers. A weaker one overlooks moves, but never plays at random."""
OWN_STATS = ((2, 5), (3, 4), (2, 3), (1, 6), (4, 2))
"""What it fields when stats are given at the table and it has none of the player's to match."""


def choose_move(state: State, seed: int) -> Commands:
    """The solo opponent's choice, at the strength that the set-up gives."""
    assert state.setup.solo
    return choose(state, state.setup.solo.strength, seed)


def choose(state: State, strength: Strength, seed: int) -> Commands:
    """Returns the commands of the side to play, up to its next die or its `end`; none if it has no choice."""
    if state.winner or awaits_die(state):
        return ()
    side = state.side or _first_to_place(state)
    recruits = [mini.id for mini in state.unplaced(side) if not mini.attack]
    attack, speed = _stats_to_field(state, side)
    for recruit in recruits:
        state = state.with_mini(recruit, attack=attack, speed=speed)
    commands = _best_noticed(search_choices(state, side), NOTICED_SHARE[strength], Random(seed))
    if recruits and isinstance(place := commands[0], Place):
        return (Place(place.mini, place.to, state.minis[place.mini].attack, state.minis[place.mini].speed),)
    return commands


def _best_noticed(choices: ScoredChoices, share: float, random: Random) -> Commands:
    """Picks the best of a random sample of the choices. The first, which is to stay put, is always sampled."""
    noticed = [0, *(index for index in range(1, len(choices.chances)) if random.random() < share)]
    return choices.commands(noticed[choices.chances[noticed].argmax()])


def _first_to_place(state: State) -> Side:
    sides = [state.setup.solo.side, *SIDES] if state.setup.solo else SIDES
    return next(side for side in sides if state.unplaced(side))


def _stats_to_field(state: State, side: Side) -> tuple[int, int]:
    """Copies the stats of one of the player's minis, since stats cost nothing and that is fair."""
    ours, theirs = (
        Counter((mini.attack, mini.speed) for mini in state.minis.values() if mini.side == each and mini.attack)
        for each in (side, other(side))
    )
    return next(iter(theirs - ours), OWN_STATS[ours.total() % len(OWN_STATS)])


MARGIN = 0.12
"""The error of an estimate: nine in ten came this near to the games played in tests/benchmarks/review.py."""
FAIR_WITHIN = 0.05


class Balance(Struct, frozen=True):
    chance: float
    """Side A's, between players of the same skill."""
    margin: float
    fair: bool
    words: str


def estimate(setup: Setup) -> Balance | None:
    """Estimates a matchup's balance. None if stats will only be given at the table, or in a scenario."""
    a, b = (sorted((mini.attack, mini.speed) for mini in setup.warband(side).minis or ()) for side in SIDES)
    if setup.scenario or not (a and b):
        return None
    if a == b:
        return Balance(0.5, 0.0, True, "An even match: the warbands are the same.")
    chance = static_value(start(setup))
    if abs(chance - 0.5) <= FAIR_WITHIN:
        return Balance(chance, MARGIN, True, "About even.")
    favoured: Side = "A" if chance > 0.5 else "B"
    wins = 5 * round(20 * for_side(favoured, chance))
    how_often = "nearly every match" if wins == 100 else f"about {wins} matches in 100"
    return Balance(chance, MARGIN, False, f"{setup.name(favoured)} is favoured, and should win {how_often}.")


def is_plain(setup: Setup) -> bool:
    """Whether it is the game that the evaluator was fitted to. In a scenario, its chances can point the wrong way."""
    return not setup.scenario or structs.replace(setup.scenario, name=None, about="") == Scenario()
