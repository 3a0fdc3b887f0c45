"""Expectimax search over one activation, with the forecast as its static evaluation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from random import Random
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np

from companion.analysis.model import for_side
from companion.engine.values import FACES, SIDES, Draw, Roll, Side
from companion.games.teeny.ai.expectation import option_values
from companion.games.teeny.ai.forecast import forecast
from companion.games.teeny.ai.options import list_options
from companion.games.teeny.ai.positions import INDEX, Array, concatenate, encode_position, living_minis
from companion.games.teeny.ai.weights import FITTED, Weights
from companion.games.teeny.rules.commands import Place, TeenyCommand
from companion.games.teeny.rules.decide import legal_commands, try_commands
from companion.games.teeny.rules.play import deployment_squares
from companion.games.teeny.rules.state import Mini, State

Commands = tuple[TeenyCommand, ...]
ValueFunction = Callable[[State], float]
Player = Callable[[State, Random], Commands]
Found = TypeVar("Found")

RESULTS = {"A": 1.0, "B": 0.0, "draw": 0.5}
MAX_TURNS = 60
"""A game of self-play that lasts longer is drawn."""


class ScoredChoices(NamedTuple):
    """Everything that a side might do up to its next die or its `end`, each with its win chance."""

    side: Side
    chances: Array
    """That side's own win chance after each choice."""
    commands: Callable[[int], Commands]
    """Gives the commands of one choice."""

    @property
    def best(self) -> Commands:
        return self.commands(int(self.chances.argmax()))

    @property
    def win_chance(self) -> float:
        """Side A's win chance after the best choice."""
        return for_side(self.side, float(self.chances.max()))


def play_legal(state: State, *commands: TeenyCommand) -> State:
    """The state after commands that are known to be legal."""
    reached = try_commands(state, *commands)
    assert reached, commands
    return reached


def awaits_die(state: State) -> bool:
    return state.waiting in ("roll-off", "hit", "knockdown", "special", "save")


def play(state: State, players: Mapping[Side, Player], random: Random) -> Iterator[tuple[Commands, State]]:
    """Plays a seeded game through the real rules, yielding each choice or die with the state after it."""
    while not state.winner:
        commands: Commands
        if state.turn > MAX_TURNS:
            commands = (Draw(),)
        elif awaits_die(state):
            commands = (Roll(random.choice(FACES)),)
        else:
            side = state.side or random.choice(SIDES)
            commands = players[side](state.but(side=side), random)
        state = play_legal(state, *commands)
        yield commands, state


def _cached_by_state(work_out: Callable[..., Found]) -> Callable[..., Found]:
    """Memoises a function of a state, keyed by the state's bytes, since states do not hash."""

    @lru_cache(maxsize=64)
    def by_bytes(packed: bytes, *rest: object) -> Found:
        return work_out(msgspec.msgpack.decode(packed, type=State), *rest)

    return lambda state, *rest: by_bytes(msgspec.msgpack.encode(state), *rest)


@_cached_by_state
def win_chance(state: State) -> float:
    """Side A's chance to win, if both sides play as well as the evaluator can."""
    if state.waiting == "roll-off":
        return roll_off_expectation(state)
    if awaits_die(state):
        return die_expectation(state, win_chance)
    if state.winner or state.side is None or _opens_a_turn(state):
        return static_value(state)
    return cached_choices(state, state.side).win_chance


def _opens_a_turn(state: State) -> bool:
    """Whether the roll-off has just ended. Such a state is valued statically, so that the dice's luck averages zero."""
    return state.waiting == "activation" and not state.active and not any(mini.acted for mini in state.minis.values())


@_cached_by_state
def lookahead_value(state: State, activations: int) -> float:
    """Side A's win chance after playing out the open activation and so many more, over all their dice."""
    if state.winner or (not state.active and (activations == 0 or state.waiting == "roll-off")):
        return static_value(state)
    if awaits_die(state):
        return die_expectation(state, lambda rolled: lookahead_value(rolled, activations))
    choices = cached_choices(state, state.side)
    activations -= not state.active
    return lookahead_value(play_legal(state, *choices.best), activations) if activations else choices.win_chance


def static_value(state: State, weights: Weights = FITTED) -> float:
    """Side A's win chance between activations, without search."""
    if state.winner:
        return RESULTS[state.winner]
    return float(forecast(encode_position(state), weights, state.scenario)[0])


def die_expectation(state: State, evaluate: ValueFunction) -> float:
    """The mean over the faces of the die that a strike awaits."""
    outcomes = [_without_dice(play_legal(state, Roll(die))) for die in FACES]
    distinct = [outcome for index, outcome in enumerate(outcomes) if outcomes.index(outcome) == index]
    return sum(evaluate(outcome) * outcomes.count(outcome) for outcome in distinct) / len(FACES)


def _without_dice(state: State) -> State:
    """The state without its strike's dice, so that faces that do the same are searched once."""
    return state.but(strike=msgspec.structs.replace(state.strike, dice=())) if state.strike else state


def roll_off_expectation(state: State, weights: Weights = FITTED) -> float:
    """Averages the static value over the roll-off dice still to fall. Thirty searches would be too slow."""
    after_a = {a: play_legal(state.but(side="A"), Roll(a)) for a in FACES}
    settling = [(a, throw) for a, half in after_a.items() for b in FACES if (throw := play_legal(half, Roll(b))).step]
    positions = concatenate([encode_position(throw) for _, throw in settling])
    chances = forecast(positions, weights, state.scenario).astype(float)
    # A tie that is rolled again is worth what the roll-off is worth: the mean of the throws that settle it.
    whole = float(chances.mean())
    if state.side == "A":
        return whole
    left = chances[[a == state.specials["A"] for a, _ in settling]]
    return (float(left.sum()) + whole * (len(FACES) - len(left))) / len(FACES)


@_cached_by_state
def cached_choices(state: State, side: Side) -> ScoredChoices:
    return search_choices(state, side)


def search_choices(state: State, side: Side, weights: Weights = FITTED) -> ScoredChoices:
    """Evaluates every choice of the side that is to place, to act or to name a target."""
    if state.waiting == "place":
        chances, commands = _placements(state, side, weights)
    elif state.waiting == "target":
        chances, commands = _targets(state)
    else:
        options = [option for mini in state.may_act() for option in list_options(state, mini)]
        chances, commands = option_values(state, options, weights), lambda index: options[index].commands(state)
    return ScoredChoices(side, chances if side == "A" else 1 - chances, commands)


def _placements(state: State, side: Side, weights: Weights) -> tuple[Array, Callable[[int], Commands]]:
    places = list(product(_one_of_each_kind(state.unplaced(side)), deployment_squares(state, side)))
    rows = {mini.id: row for row, mini in enumerate(living_minis(state))}
    placed = encode_position(state.but(first=state.first or side)).repeated(len(places))
    placed.square[[rows[mini.id] for mini, _ in places], range(len(places))] = [INDEX[square] for _, square in places]
    chances = forecast(placed, weights, state.scenario)
    return chances, lambda index: (Place(places[index][0].id, places[index][1]),)


def _targets(state: State) -> tuple[Array, Callable[[int], Commands]]:
    named = legal_commands(state)
    return np.array([win_chance(play_legal(state, command)) for command in named]), lambda index: (named[index],)


def _one_of_each_kind(minis: Sequence[Mini]) -> list[Mini]:
    """Keeps the first mini of each stat line, since unplaced minis differ only in their stats."""
    stat_lines = [mini.stats for mini in minis]
    return [minis[stat_lines.index(line)] for line in dict.fromkeys(stat_lines)]
