"""The expected value of each option: over its dice, then the best retreat, then the forecast of where it ends.

Retreats are most of the cost and seldom change who should strike whom, so a crowded search prunes them: only a
shortlist of attacker-and-target pairs has its retreats worked out.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from companion.games.teeny.ai.forecast import forecast
from companion.games.teeny.ai.options import Option, can_stand
from companion.games.teeny.ai.positions import INDEX, Array, Positions, encode_position, living_minis
from companion.games.teeny.ai.weights import Weights
from companion.games.teeny.rules import dice
from companion.games.teeny.rules.scenario import KNOCKDOWN
from companion.games.teeny.rules.state import Mini, State
from companion.games.values import SIDES
from companion.squares import NEIGHBOURS, SQUARES

SHORTLIST = 5
"""In fights. With no more than twice as many on offer, choosing among them would cost about what it saved."""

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


_ADJACENT = np.array([[b in NEIGHBOURS[a] for b in SQUARES] for a in SQUARES], np.float32)
NOBODY = -1


class _Outcome(NamedTuple):
    """The dice have fallen, and only Dashes are left. Minis are given by their rows."""

    actor: int
    slain: int
    felled: int
    spent: int
    square: int
    retreat: int


def _value_exactly(state: State, options: Sequence[Option], weights: Weights) -> Array:
    """Returns side A's win chance after each option, with every retreat searched."""
    minis = living_minis(state)
    rows = {mini.id: row for row, mini in enumerate(minis)}
    numbered: dict[_Outcome, int] = {}
    forks = []
    for option in options:
        where = (option.cost, INDEX[option.square], option.retreat)
        failed = succeeded = _Outcome(rows[option.mini.id], NOBODY, NOBODY, *where)
        if option.target:
            target = rows[option.target.id]
            harm = (NOBODY, target) if option.strike == "knockdown" else (target, NOBODY)
            succeeded = _Outcome(failed.actor, *harm, *where)
        forks.append([numbered.setdefault(outcome, len(numbered)) for outcome in (failed, succeeded)])
    if_failed, if_succeeded = _after_best_retreat(state, minis, np.array(list(numbered)), weights)[np.array(forks).T]
    chances: Array = if_failed + np.array([success_chance(state, option) for option in options]) * (
        if_succeeded - if_failed
    )
    return chances


def success_chance(state: State, option: Option) -> float:
    """The chance that its strike slays or fells the target."""
    if not (target := option.target):
        return 0.0
    if option.strike == "knockdown":
        return float(dice.special_chance(KNOCKDOWN))
    focus, six_saves = option.strike == "focus", state.switches.six_saves
    return float(dice.kill_chance(option.mini.attack, target.speed, focus, target.down, six_saves))


def _after_best_retreat(state: State, minis: list[Mini], outcomes: Array, weights: Weights) -> Array:
    """For each outcome of the dice, returns side A's win chance after the actor's best Dashes."""
    actor, slain, felled, spent, square, retreat = outcomes.T
    dashes = _dashes_to_each_square(minis, actor, slain, square, retreat)
    which, stop = np.nonzero(dashes >= 0)

    # Many outcomes can end in the same position, which is forecast once.
    endings = np.stack([actor[which], slain[which], felled[which], spent[which] + dashes[which, stop], stop])
    keys = np.ravel_multi_index(tuple(endings - NOBODY), tuple(endings.max(axis=1) + 1 - NOBODY))
    _, first, same_as = np.unique(keys, return_index=True, return_inverse=True)
    chances = forecast(_end_positions(state, minis, *endings[:, first]), weights)[same_as]

    best = np.maximum if state.side == "A" else np.minimum
    return best.reduceat(chances, np.searchsorted(which, np.arange(len(outcomes)))).astype(float)


def _dashes_to_each_square(minis: list[Mini], actor: Array, slain: Array, square: Array, retreat: Array) -> Array:
    """Breadth-first search for all outcomes at once: the Dashes to each square, or -1 if it is out of reach."""
    each = np.arange(len(actor))
    squares = np.array([INDEX[mini.square] for mini in minis])
    free = np.ones((len(actor), len(SQUARES)), bool)
    free[:, squares] = False
    free[each, squares[actor]] = free[each, squares[np.where(slain == NOBODY, actor, slain)]] = True
    frontier = np.zeros_like(free)
    frontier[each, square] = True
    dashes = np.full(free.shape, -1)
    for count in range(len(SQUARES)):
        dashes[frontier] = count
        frontier = (frontier @ _ADJACENT > 0) & free & (dashes < 0) & (retreat > count)[:, None]
        if not frontier.any():
            break
    return dashes


def _end_positions(
    state: State, minis: list[Mini], actor: Array, slain: Array, felled: Array, spent: Array, stop: Array
) -> Positions:
    """Builds the positions in which these activations end."""
    acting = minis[actor[0]]
    ended = encode_position(state.but(active=state.activation(acting))).repeated(len(actor))
    row = np.arange(len(minis))[:, None]
    is_actor = row == actor
    ended.ready[actor[0]] = not acting.acted
    ended.ready[is_actor] = False
    ended.square[actor, np.arange(len(actor))] = stop
    ended.down[is_actor] = not can_stand(state, acting)
    ended.down[row == felled] = True
    ended.alive[row == slain] = False
    ended.specials[:] -= (ended.side == SIDES.index(acting.side)) * spent.astype(np.int16)
    return ended
