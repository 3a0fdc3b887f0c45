"""The forecast under a turn limit: who is likely to lead on points, or on minis, when the turns run out.

Each margin is taken to be normal. The numbers here were tuned once, on the results of 400 games of self-play in the
built-in scenarios and variants of them. `fitting` leaves them alone.
"""

import numpy as np

from companion.games.teeny.ai.positions import Array, Positions, Terrain
from companion.games.teeny.rules.state import ACTIONS

TAKING = 0.55
"""How the chance that a mini takes a free objective falls with each step of the way."""
DASHING = 0.6
"""How it falls again with each Dash, in a turn whose specials are not yet rolled."""
PERSISTENCE = 0.3
"""How much of next turn's lead in objectives lasts each turn after that. The stronger side gets the rest."""
LOSS_RATE = 0.8
"""How fast a side is worn down beyond the forecast's attacks, for each enemy and each turn."""
POINTS_VARIANCE = (0.75, 0.6)
"""For each objective, by the turns left and by their square."""
MINIS_VARIANCE = 0.4
"""For each mini and each turn left."""
MIN_VARIANCE = 0.004


def chance_at_limit(queue: Positions, terrain: Terrain, at_turn_end: Array, survival: Array, fight: Array) -> Array:
    """Side A's chance to win.

    `at_turn_end` and `survival` are each mini's chances of outliving this turn and the forecast's last attack.
    `fight` is side A's chance in a fight to the end.
    """
    sign = 1 - 2 * queue.side
    turns, edge = queue.turns_left, 2 * fight - 1
    crowd = survival.sum(axis=0)
    minis = (sign * survival).sum(axis=0) + edge * LOSS_RATE * np.maximum(turns - 1, 0)
    chance = _above_zero(minis, (survival * (1 - survival)).sum(axis=0) + MINIS_VARIANCE * crowd * turns)
    if len(terrain.objectives):
        points, variance = _points_margin(queue, terrain, at_turn_end, survival, edge)
        ahead, not_behind = _above_zero(points - 0.5, variance), _above_zero(points + 0.5, variance)
        chance = ahead + (not_behind - ahead) * chance
    blended: Array = chance + _wipe_out(queue, survival) * (fight - chance)
    return blended


def _points_margin(
    queue: Positions, terrain: Terrain, at_turn_end: Array, survival: Array, edge: Array
) -> tuple[Array, Array]:
    """The mean and the variance of side A's lead in points at the end."""
    steps = terrain.to_objective[:, queue.square]
    on = queue.square == terrain.objectives[:, None, None]
    dashes = steps + queue.down - ACTIONS
    this_turn = queue.ready * (dashes <= queue.specials) * TAKING**steps
    can_score = np.maximum(queue.ready, 1 - queue.down)
    now, doubt = _holdings(queue, on, this_turn, at_turn_end, can_score)
    next_turn = TAKING**steps * DASHING ** np.maximum(dashes - queue.ready, 0)
    soon, _ = _holdings(queue, on, next_turn, survival, np.ones_like(can_score))

    turns = queue.turns_left
    lasting = (1 - PERSISTENCE**turns) / (1 - PERSISTENCE)
    at_stake = np.minimum(len(terrain.objectives), survival.sum(axis=0) / 2 + 0.5)
    mean = queue.lead + queue.under_way * now + lasting * soon + (turns - lasting) * at_stake * edge
    by_turn, by_square = POINTS_VARIANCE
    return mean, queue.under_way * doubt + at_stake * turns * (by_turn + by_square * turns)


def _holdings(queue: Positions, on: Array, reaches: Array, alive: Array, can_score: Array) -> tuple[Array, Array]:
    """The mean and the variance of side A's lead in objectives held, once each mini has made for those that are free.

    `on` and `reaches` are by objective, mini and position.
    """
    sign = (1 - 2 * queue.side).astype(np.float32)
    staying = on * alive
    taken, lead = staying.sum(axis=1), (staying * (sign * can_score)).sum(axis=1)
    roaming = alive * ~on.any(axis=0)
    for mini in range(len(sign)):
        wants = reaches[:, mini] * (1 - taken)
        takes = roaming[mini] * wants / np.maximum(wants.sum(axis=0), 1)
        taken, lead = taken + takes, lead + sign[mini] * takes
    return lead.sum(axis=0), (np.abs(lead) * (1 - np.abs(lead)) + (taken - np.abs(lead)) * (taken < 1)).sum(axis=0)


def _wipe_out(queue: Positions, survival: Array) -> Array:
    """The chance that a side loses its last mini before the turns run out."""
    of_side = np.stack([queue.side == 0, queue.side == 1])
    left = (of_side * survival).sum(axis=1)
    hazard = LOSS_RATE * np.maximum(queue.turns_left - 1, 0) * left[::-1] / np.maximum(left, 0.5)
    a_gone, b_gone = (1 - of_side * survival * np.exp(-hazard)[:, None]).prod(axis=1)
    either: Array = 1 - (1 - a_gone) * (1 - b_gone)
    return either


def _above_zero(mean: Array, variance: Array) -> Array:
    """The chance that a normal variable is above zero, approximated by the nearest logistic curve."""
    chance: Array = 0.5 + 0.5 * np.tanh(0.85 * mean / np.sqrt(np.maximum(variance, MIN_VARIANCE)))
    return chance
