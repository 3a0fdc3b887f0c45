"""The expected value of each option: over its dice, then the best retreat, then the forecast of where it ends.

Retreats are most of the cost and seldom change who should strike whom, so a crowded search prunes them: only a
shortlist of attacker-and-target pairs has its retreats worked out.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from companion.engine.squares import SQUARES
from companion.engine.values import SIDES
from companion.games.teeny.ai.forecast import forecast
from companion.games.teeny.ai.options import Option, can_stand
from companion.games.teeny.ai.positions import (
    DISTANCE,
    INDEX,
    Array,
    Positions,
    encode_position,
    living_minis,
    terrain_of,
)
from companion.games.teeny.ai.weights import Weights
from companion.games.teeny.rules import activations
from companion.games.teeny.rules.state import Mini, State

SHORTLIST = 5
"""How many fights have their retreats searched. Up to twice as many are all searched, as pruning would not pay."""

Fight = tuple[str, str]
"""The ids of a mini and its target."""


def option_values(state: State, options: Sequence[Option], weights: Weights) -> Array:
    """Returns side A's win chance after each option. Those off the shortlist stay where they strike."""
    fights = [(option.mini.id, option.target.id) if option.target else None for option in options]
    if len(set(fights) - {None}) <= 2 * SHORTLIST:
        return _value_exactly(state, options, weights)
    chances = _value_exactly(state, [option._replace(retreat=0) for option in options], weights)
    shortlist = _most_promising(fights, chances if state.side == "A" else -chances)
    chosen = [index for index, fight in enumerate(fights) if fight in shortlist]
    chances[chosen] = _value_exactly(state, [options[index] for index in chosen], weights)
    return chances


def _most_promising(fights: Sequence[Fight | None], promise: Array) -> list[Fight]:
    best_first = (fights[index] for index in (-promise).argsort(kind="stable"))
    return list(dict.fromkeys(filter(None, best_first)))[:SHORTLIST]


_ADJACENT = (DISTANCE == 1).astype(np.float32)
NOBODY = -1
OFF_BOARD = -1


class _Outcome(NamedTuple):
    """How things stand after the dice, with only Dashes left. Minis are given by row, and squares by index."""

    actor: int
    spent: int
    square: int
    retreat: int
    target: int = NOBODY
    """The mini that the strike has changed."""
    target_square: int = OFF_BOARD
    target_down: bool = False


def _value_exactly(state: State, options: Sequence[Option], weights: Weights) -> Array:
    """Returns side A's win chance after each option, with every retreat searched."""
    minis = living_minis(state)
    rows = {mini.id: row for row, mini in enumerate(minis)}
    numbered: dict[_Outcome, int] = {}
    forks, odds = [], []
    known_odds: dict[tuple[str, str | None, str], float] = {}
    for option in options:
        failed = succeeded = _Outcome(rows[option.mini.id], option.cost, INDEX[option.square], option.retreat)
        if option.target:
            square, to, down = _if_it_works(state, option, option.target)
            succeeded = _Outcome(failed.actor, option.cost, square, option.retreat, rows[option.target.id], to, down)
        strike = (option.mini.id, option.strike, option.target.id if option.target else "")
        if strike not in known_odds:  # they are the same from every square
            known_odds[strike] = _success_chance(state, option)
        odds.append(known_odds[strike])
        forks.append([numbered.setdefault(outcome, len(numbered)) for outcome in (failed, succeeded)])
    if_failed, if_succeeded = _after_best_retreat(state, minis, np.array(list(numbered)), weights)[np.array(forks).T]
    chances: Array = if_failed + np.array(odds) * (if_succeeded - if_failed)
    return chances


def _if_it_works(state: State, option: Option, target: Mini) -> tuple[int, int, bool]:
    """The striker's square after a strike that succeeds, its target's, and whether its target is down."""
    assert option.strike
    if not (special := activations.special_of(state.scenario, option.strike)):
        return INDEX[option.square], OFF_BOARD, False
    if special.effect == "down":  # the commonest, and the same from any square
        return INDEX[option.square], INDEX[target.square], True
    there = state.with_mini(option.mini.id, at=option.square)
    after = activations.after_effect(there, there.minis[option.mini.id], special, target).minis
    return INDEX[after[option.mini.id].square], INDEX.get(after[target.id].at or "", OFF_BOARD), after[target.id].down


def _success_chance(state: State, option: Option) -> float:
    """The chance that its attack slays the target, or that its special works."""
    if not (option.strike and option.target):
        return 0.0
    return float(activations.strike_chance(state, option.mini, option.strike, option.target))


def _after_best_retreat(state: State, minis: list[Mini], outcomes: Array, weights: Weights) -> Array:
    """For each outcome of the dice, returns side A's win chance after the actor's best Dashes."""
    actor, spent, _, _, *fate = outcomes.T
    dashes = _dashes_to_each_square(state, minis, outcomes)
    which, stop = np.nonzero(dashes >= 0)

    # Many outcomes can end in the same position, which is forecast once.
    endings = np.stack([actor[which], spent[which] + dashes[which, stop], stop, *(each[which] for each in fate)])
    keys = np.ravel_multi_index(tuple(endings - NOBODY), tuple(endings.max(axis=1) + 1 - NOBODY))
    _, first, same_as = np.unique(keys, return_index=True, return_inverse=True)
    chances = forecast(_end_positions(state, minis, endings[:, first]), weights, state.scenario)[same_as]

    best = np.maximum if state.side == "A" else np.minimum
    return best.reduceat(chances, np.searchsorted(which, np.arange(len(outcomes)))).astype(float)


def _dashes_to_each_square(state: State, minis: list[Mini], outcomes: Array) -> Array:
    """Breadth-first search for all outcomes at once: the Dashes to each square, or -1 if it is out of reach."""
    actor, _, square, retreat, target, target_square, _ = outcomes.T
    each = np.arange(len(actor))
    squares = np.array([INDEX[mini.square] for mini in minis])
    free = np.tile(terrain_of(state.scenario).open, (len(actor), 1))
    free[:, squares] = False
    free[each, squares[actor]] = free[each, squares[np.where(target == NOBODY, actor, target)]] = True
    free &= np.arange(len(SQUARES)) != target_square[:, None]
    frontier = np.zeros_like(free)
    frontier[each, square] = True
    dashes = np.full(free.shape, -1)
    for count in range(len(SQUARES)):
        dashes[frontier] = count
        frontier = (frontier @ _ADJACENT > 0) & free & (dashes < 0) & (retreat > count)[:, None]
        if not frontier.any():
            break
    return dashes


def _end_positions(state: State, minis: list[Mini], endings: Array) -> Positions:
    """Builds the positions in which these activations end."""
    actor, spent, stop, target, target_square, target_down = endings
    acting = minis[actor[0]]
    ended = encode_position(state.but(active=state.activation(acting))).repeated(len(actor))
    row = np.arange(len(minis))[:, None]
    is_actor, is_target, is_slain = row == actor, row == target, target_square == OFF_BOARD
    ended.ready[actor[0]] = not acting.acted
    ended.ready[is_actor] = False
    ended.square[actor, np.arange(len(actor))] = stop
    ended.down[is_actor] = not can_stand(state, acting)
    np.copyto(ended.square, target_square, where=is_target & ~is_slain)
    np.copyto(ended.down, target_down, where=is_target & ~is_slain)
    ended.alive[is_target & is_slain] = False
    ended.specials[:] -= (ended.side == SIDES.index(acting.side)) * spent.astype(np.int16)
    return ended
