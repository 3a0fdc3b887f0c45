"""The demo's match, as the place of every prop in every frame."""

from typing import NamedTuple

import numpy as np

from calibration.board import SQUARE_MM
from companion.games.teeny.presets import PRESETS
from tests.film.props import DIE_MM

FRAMES_A_SECOND = 10
PRESET = next(preset for preset in PRESETS if preset.name == "Quick three")
MATCH = """
    A put Kit c2, B put Nib f4, A put Lark e2, B put Odo b4, A put Moss a2, B put Pike d6,
    A throw 2, B throw 5,
    A put Kit c3, A throw 5, B throw 3, B lift Odo,
    B put Nib f3, B throw 4, A throw 6,
    A throw 3, B throw 2, B lift Nib,
    A put Moss a3, A throw 1,
    B put Pike d5, B throw 6, A throw 4, A lift Kit,
    A throw 3, B throw 6,
    A put Lark e3, A throw 5, B throw 1, B lift Pike
"""
SEATS = {"A": np.radians(72), "B": np.radians(-75)}
"""The way in which each player's arm leaves the table, clockwise from the picture's right."""
REACH_MM = 235
GRIP = np.array([0, 0, 24])
"""Where a mini is held."""
ROLLING_MM = np.array([203, 80, 0])


class Pose(NamedTuple):
    at: tuple[float, ...]
    turn: float = 0
    tumble: float = 0
    """How far a die has still to turn over."""
    value: int = 0


def list_frames():
    """For each frame, the pose of each prop in view. An arm is named for its side."""
    players = _Players()
    frames = players.wait(1.2)
    for side, verb, *words in map(str.split, MATCH.split(",")):
        frames += getattr(players, verb)(side, *words)
    return frames + players.wait(1)


class _Players:
    """Each method gives the frames of one thing that a player does."""

    def __init__(self):
        self._random = np.random.default_rng(4)
        self._lying = {"die": Pose((*ROLLING_MM[:2], DIE_MM / 2), 0.4, value=6)}

    def wait(self, seconds):
        return [dict(self._lying) for _ in _ease(seconds)]

    def put(self, side, name, square):
        middle = np.array(["abcdef".index(square[0]) + 0.5, 6.5 - int(square[1]), 0]) * SQUARE_MM
        to = middle + np.append(self._random.uniform(-1.5, 1.5, 2), 0)
        if name in self._lying:
            frames = self._reach(side, self._lying[name].at + GRIP)
            frames += self._carry(side, name, to, 0.5)
        else:
            self._lying[name] = Pose(tuple(_away(side, to)), self._random.uniform(-0.6, 0.6))
            frames = self._carry(side, name, to, 0.6)
        return frames + self._swing(side, to + GRIP, _away(side, to + GRIP), 0.5) + self.wait(0.6)

    def lift(self, side, name):
        at = np.array(self._lying[name].at)
        frames = self._reach(side, at + GRIP) + self._carry(side, name, _away(side, at), 0.5)
        del self._lying[name]
        return frames + self.wait(0.8)

    def throw(self, side, value):
        onward = np.array([0, -1 if side == "A" else 1, 0])
        rest = ROLLING_MM + onward * 14 + (*self._random.uniform(-9, 9, 2), DIE_MM / 2)
        start = rest - onward * 78 + (0, 0, 10)
        frames = self._reach(side, np.array(self._lying["die"].at), 0.4) + self._carry(side, "die", start, 0.3, grip=0)
        leaving, turn = self._swing(side, start, _away(side, start), 0.4), self._random.uniform(-0.6, 0.6)
        for index, time in enumerate(np.linspace(0, 1, 8)[1:]):
            left = (1 - time) ** 1.6
            pose = Pose(tuple(rest + (start - rest) * left), turn + left, 8 * left * onward[1], int(value))
            self._lying["die"] = pose
            frames.append((leaving[index] if index < len(leaving) else self._lying) | {"die": pose})
        return frames + self.wait(0.8)

    def _reach(self, side, to, seconds=0.5):
        return self._swing(side, _away(side, to), to, seconds)

    def _swing(self, side, start, end, seconds):
        return [
            self._lying | {side: Pose(tuple(start + (end - start) * share), SEATS[side])} for share in _ease(seconds)
        ]

    def _carry(self, side, name, to, seconds, grip=GRIP):
        pose, frames = self._lying[name], []
        for share in _ease(seconds):
            at = pose.at + (to - pose.at) * share + (0, 0, 40 * share * (1 - share))
            self._lying[name] = pose._replace(at=tuple(at))
            frames.append(self._lying | {side: Pose(tuple(at + grip), SEATS[side])})
        return frames


def _away(side, at):
    return at + np.array([REACH_MM * np.cos(SEATS[side]), REACH_MM * np.sin(SEATS[side]), 25])


def _ease(seconds):
    """How much of a movement is done in each of its frames."""
    return (1 - np.cos(np.linspace(0, np.pi, round(seconds * FRAMES_A_SECOND) + 1)[1:])) / 2
