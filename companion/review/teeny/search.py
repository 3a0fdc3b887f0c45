"""A win chance for any state: a search over the choices and dice of one activation, and a forecast from there."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np

from companion.games.teeny.commands import Place, TeenyCommand
from companion.games.teeny.rules import legal, tried
from companion.games.teeny.state import Mini, State
from companion.games.words import FACES, Roll, Side
from companion.review.teeny.forecast import forecast
from companion.review.teeny.options import options
from companion.review.teeny.positions import INDEX, Array, joined, living, position
from companion.review.teeny.shortlist import weigh
from companion.review.teeny.weights import FITTED, Weights
from companion.squares import SQUARES

Commands = tuple[TeenyCommand, ...]
Evaluator = Callable[[State], float]
Found = TypeVar("Found")

RESULTS = {"A": 1.0, "B": 0.0, "draw": 0.5}


class Choices(NamedTuple):
    """Everything that a side might do up to its next die or its `end`."""

    side: Side
    chances: Array
    """That side's own, after each choice."""
    commands: Callable[[int], Commands]
    """Spells one of them out."""

    @property
    def best(self) -> Commands:
        return self.commands(int(self.chances.argmax()))

    @property
    def win_chance(self) -> float:
        """Side A's, after the best of them."""
        return for_side(self.side, float(self.chances.max()))


def for_side(side: Side, chance: float) -> float:
    """Side A's chance as that side's, or the other way about."""
    return chance if side == "A" else 1 - chance


def gain_for(side: Side, gain: float) -> float:
    """A change in side A's chance as one in that side's, or the other way about."""
    return gain if side == "A" else 0.0 - gain  # not -gain, which would be shown as -0


def after(state: State, *commands: TeenyCommand) -> State:
    """The state after commands that are known to be legal."""
    reached = tried(state, *commands)
    assert reached, commands
    return reached


def awaits_die(state: State) -> bool:
    return state.waiting in ("roll-off", "hit", "knockdown", "save")


def _remembered(work_out: Callable[..., Found]) -> Callable[..., Found]:
    """A review meets most states several times, in quick succession. States do not hash, but bytes do."""

    @lru_cache(maxsize=64)
    def by_bytes(packed: bytes, *rest: object) -> Found:
        return work_out(msgspec.msgpack.decode(packed, type=State), *rest)

    return lambda state, *rest: by_bytes(msgspec.msgpack.encode(state), *rest)


@_remembered
def win_chance(state: State) -> float:
    """Side A's chance to win, if both sides play as well as the evaluator can."""
    if state.waiting == "roll-off":
        return over_the_roll_off(state)
    if awaits_die(state):
        return over_the_die(state, win_chance)
    if state.winner or state.side is None or _opens_a_turn(state):
        return glance(state)
    return searched(state, state.side).win_chance


def _opens_a_turn(state: State) -> bool:
    """Such a state is one throw of a roll-off, and is valued like the others, so that their luck averages zero."""
    return state.waiting == "activation" and not state.active and not any(mini.acted for mini in state.minis.values())


@_remembered
def foreseen(state: State, activations: int) -> float:
    """Side A's chance when the open activation, and so many more of this turn, are played out over all their dice."""
    if state.winner or (not state.active and (activations == 0 or state.waiting == "roll-off")):
        return glance(state)
    if awaits_die(state):
        return over_the_die(state, lambda rolled: foreseen(rolled, activations))
    among = searched(state, state.side)
    activations -= not state.active
    return foreseen(after(state, *among.best), activations) if activations else among.win_chance


def glance(state: State, weights: Weights = FITTED) -> float:
    """Side A's chance between activations, without search."""
    return RESULTS[state.winner] if state.winner else float(forecast(position(state), weights)[0])


def over_the_die(state: State, evaluate: Evaluator) -> float:
    """The mean over the faces of the die that a strike awaits."""
    outcomes = [_without_dice(after(state, Roll(die))) for die in FACES]
    distinct = [outcome for index, outcome in enumerate(outcomes) if outcomes.index(outcome) == index]
    return sum(evaluate(outcome) * outcomes.count(outcome) for outcome in distinct) / len(FACES)


def _without_dice(state: State) -> State:
    """A strike keeps its dice only for corrections. Without them, faces that do the same are searched once."""
    return state.but(strike=msgspec.structs.replace(state.strike, dice=())) if state.strike else state


def over_the_roll_off(state: State, weights: Weights = FITTED) -> float:
    """The mean over the dice that are still to fall. Thirty searches would take too long: each throw gets a glance."""
    after_a = {a: after(state.but(side="A"), Roll(a)) for a in FACES}
    settling = [(a, throw) for a, half in after_a.items() for b in FACES if (throw := after(half, Roll(b))).step]
    chances = forecast(joined([position(throw) for _, throw in settling]), weights).astype(float)
    # A tie that is rolled again is worth what the roll-off is worth: the mean of the throws that settle it.
    whole = float(chances.mean())
    if state.side == "A":
        return whole
    left = chances[[a == state.specials["A"] for a, _ in settling]]
    return (float(left.sum()) + whole * (len(FACES) - len(left))) / len(FACES)


@_remembered
def searched(state: State, side: Side) -> Choices:
    return choices(state, side)


def choices(state: State, side: Side, weights: Weights = FITTED) -> Choices:
    """For the side that is to place, to act or to name a target."""
    if state.waiting == "place":
        chances, commands = _placements(state, side, weights)
    elif state.waiting == "target":
        chances, commands = _targets(state)
    else:
        open_to_it = [option for mini in state.may_act() for option in options(state, mini)]
        chances, commands = weigh(state, open_to_it, weights), lambda index: open_to_it[index].commands(state)
    return Choices(side, chances if side == "A" else 1 - chances, commands)


def _placements(state: State, side: Side, weights: Weights) -> tuple[Array, Callable[[int], Commands]]:
    taken = {mini.at for mini in state.minis.values()}
    places = [(mini, square) for mini in _unalike(state.unplaced(side)) for square in SQUARES if square not in taken]
    rows = {mini.id: row for row, mini in enumerate(living(state))}
    placed = position(state.but(first=state.first or side)).repeated(len(places))
    placed.square[[rows[mini.id] for mini, _ in places], range(len(places))] = [INDEX[square] for _, square in places]
    return forecast(placed, weights), lambda index: (Place(places[index][0].id, places[index][1]),)


def _targets(state: State) -> tuple[Array, Callable[[int], Commands]]:
    named = legal(state)
    return np.array([win_chance(after(state, command)) for command in named]), lambda index: (named[index],)


def _unalike(minis: Sequence[Mini]) -> list[Mini]:
    """The first of each kind: minis that are yet to be placed differ only in their stats."""
    kinds = [(mini.attack, mini.speed, mini.at) for mini in minis]
    return [mini for index, mini in enumerate(minis) if kinds.index(kinds[index]) == index]
