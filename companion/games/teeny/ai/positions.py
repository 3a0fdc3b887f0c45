"""Positions between activations, and a scenario's board, as arrays, so that hundreds can be evaluated at once."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.engine.squares import SQUARES, distance
from companion.engine.values import SIDES, other
from companion.games.teeny.rules.scenario import Scenario
from companion.games.teeny.rules.setup import ATTACKS
from companion.games.teeny.rules.state import Mini, State

Array = NDArray[Any]

INDEX = {square: index for index, square in enumerate(SQUARES)}
UNPLACED = len(SQUARES)
TYPICAL_STATS = (3, 4)
"""Stand in for stats that will only be given as the mini is placed."""


class Positions(NamedTuple):
    """A batch of positions, with a column of every array for each. A side is 0 for A and 1 for B."""

    # A row for each mini.
    side: Array
    attack: Array
    speed: Array
    square: Array
    alive: Array
    down: Array
    ready: Array
    """Whether it has yet to act in a turn that is under way."""
    leads: Array
    """Whether its side goes first among the minis of its Speed that are ready."""
    specials: Array
    """What its side has left."""

    # One row.
    tie_winner: Array
    """Who has impetus if the next roll-off is tied; a half if that would be rolled again."""
    one_dash: Array
    six_saves: Array
    lead: Array
    """Side A's points, less side B's."""
    under_way: Array
    """Whether a turn has begun that is yet to be scored."""
    turns_left: Array
    """Before a scenario's limit, besides any that is under way."""

    @property
    def size(self) -> int:
        return len(self.tie_winner)

    def repeated(self, times: int) -> "Positions":
        return Positions(*(array.repeat(times, axis=-1) for array in self))

    def columns(self, chosen: slice) -> "Positions":
        return Positions(*(array[..., chosen] for array in self))


def living_minis(state: State) -> list[Mini]:
    """The minis that have a row, in the rows' order. Of those that could act together, the surest shot is first."""
    return sorted((mini for mini in state.minis.values() if not mini.slain), key=lambda mini: mini.attack)


def encode_position(state: State) -> Positions:
    """The state as one column. An open activation counts as over."""
    up_next = other(state.actor.side) if state.active else state.side
    rows = [
        (
            SIDES.index(mini.side),
            *((mini.attack, mini.speed) if mini.attack else TYPICAL_STATS),
            INDEX[mini.at] if mini.at else UNPLACED,
            True,
            mini.down,
            state.step is not None and not mini.acted and not (state.active and state.active.mini == mini.id),
            mini.side == (up_next if mini.speed == state.step else state.impetus),
            state.specials[mini.side] if state.step else 0,
        )
        for mini in living_minis(state)
    ]
    switches = state.switches
    under_way = state.step is not None
    turns_left = (state.scenario.turns or 0) - max(state.turn, 1) + (not under_way)
    lead = state.points_of("A") - state.points_of("B")
    shared = [_tie_winner(state), switches.dash == "once", switches.six_saves, lead, under_way, turns_left]
    return Positions(*np.array(rows, np.int16).T[..., None], *np.array(shared, np.float32)[:, None])


def concatenate(batches: Sequence[Positions]) -> Positions:
    """Joins batches column by column. They must have the same number of rows."""
    return Positions(*(np.concatenate(arrays, axis=-1) for arrays in zip(*batches, strict=True)))


def _tie_winner(state: State) -> float:
    winner = other(state.impetus) if state.impetus else state.first
    return SIDES.index(winner) if winner and state.switches.tie == "swap" else 0.5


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
