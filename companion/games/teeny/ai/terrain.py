"""A scenario's board as look-up tables, by square index. Each has one more entry, for a mini that is unplaced."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from companion.engine.squares import SQUARES, distance
from companion.games.teeny.ai.positions import INDEX, Array
from companion.games.teeny.rules.scenario import Scenario
from companion.games.teeny.rules.setup import ATTACKS

OUT_OF_REACH = 12
"""In squares: further than any mini goes in an activation."""

DISTANCE = np.array([[distance(a, b) for b in SQUARES] for a in SQUARES], np.float32)


class Terrain(NamedTuple):
    open: Array
    """Whether a mini may stand on each square. This alone has no entry for the unplaced."""
    cover: Array
    apart: Array
    """By Attack, attacker's square and target's: their distance, with any detour that it takes to get in range."""
    objectives: Array
    to_objective: Array
    """The steps to each objective from each square."""


@lru_cache(maxsize=8)
def terrain_of(scenario: Scenario) -> Terrain:
    is_open = np.array([square not in scenario.blocked for square in SQUARES])
    steps = _steps(is_open)
    apart = []
    for attack in ATTACKS:
        in_range = attack >= DISTANCE
        to_get_in_range = np.where(in_range, steps[..., None], OUT_OF_REACH).min(axis=1)
        apart.append(np.where(in_range, DISTANCE, attack + to_get_in_range))
    objectives = np.array([INDEX[square] for square in scenario.objectives], int)
    return Terrain(
        is_open,
        np.array([*(square in scenario.cover for square in SQUARES), False], np.int16),
        np.pad(np.array(apart, np.float32), ((0, 0), (0, 1), (0, 1))),
        objectives,
        np.column_stack([steps[objectives], steps[objectives][:, is_open].mean(axis=1)]),
    )


def _steps(is_open: Array) -> Array:
    """The length of the shortest path between each two squares, round those that are blocked (Floyd-Warshall)."""
    steps = np.where((DISTANCE <= 1) & is_open & is_open[:, None], DISTANCE, np.float32(OUT_OF_REACH))
    for via in range(len(SQUARES)):
        steps = np.minimum(steps, steps[:, via, None] + steps[via])
    return steps
