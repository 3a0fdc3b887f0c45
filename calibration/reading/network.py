"""Runs the board network, which `python -m training.board` makes from rendered tables alone."""

from enum import IntEnum
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import cv2
import numpy as np

from calibration.board import Board, Floats, Frame
from calibration.colours import Colour, Colours
from calibration.pixels import OPPONENT_AXES, halve, to_tones
from calibration.reading.looks import measure_looks
from calibration.reading.planes import prepare
from calibration.reading.sides import doubt_strays, pool_sides

MODEL = Path(__file__).with_name("board.onnx")
SQUARE_PIXELS, MARGIN_PIXELS = 32, 16
"""The margin is for a mini on an outer square that leans or lies off the board."""
CELLS = 8
"""Along a square's side, in an outline."""

_running = Lock()


class Holds(IntEnum):
    """What a square holds."""

    NOTHING = 0
    STANDING = 1
    LYING = 2
    OTHER = 3
    """Scenery, a token or a die."""
    COVERED = 4
    """A hand or a taller figure hides it."""


class Evidence(NamedTuple):
    """What the network says of each square. Each array is indexed by row and column first."""

    states: Floats
    """The chance of each of `Holds`."""
    of_a: Floats
    """The chance that a mini there is side A's, going by its base."""
    colour: Floats
    """Of the base in white light, on the opponent axes. It leans towards any colours that were given."""
    look: Floats
    """As `measure_looks` gives it. A square with nothing on it has all zeros."""

    @property
    def mini(self) -> Floats:
        """The chance that a mini is in view there."""
        return self.states[..., Holds.STANDING] + self.states[..., Holds.LYING]

    @property
    def paint(self) -> Colour | None:
        """The usual colour of these squares' bases, if there are any squares."""
        if not self.colour.size:
            return None
        bgr = np.linalg.solve(OPPONENT_AXES, np.median(self.colour.reshape(-1, 3), axis=0))
        return Colour(*np.rint(255 * bgr[::-1]).clip(0, 255).astype(int).tolist())

    def at(self, squares: Any) -> "Evidence":
        """Of some squares, given as any NumPy index."""
        return Evidence(*(each[squares] for each in self))


def examine(frame: Frame, board: Board, colours: Colours | None) -> Evidence:
    """`colours` are those of the sides' bases, or None if they tell nothing."""
    # Figures lean away from the lens, and the network has learnt them leaning upwards.
    sides = np.linalg.norm(np.roll(board.corners, -1, axis=0) - board.corners, axis=1)
    quarters = 2 - int(np.argmax(sides / np.roll(sides, 2)))
    tones = normalise(np.ascontiguousarray(np.rot90(straighten(frame, board), -quarters)))
    planes, paints = prepare(tones, colours)
    with _running:  # a network keeps its input in itself
        network = _load_network()
        network.setInput(np.array([cv2.split(planes)]), "planes")
        network.setInput(paints[None], "paints")
        output = network.forward()[0].transpose(1, 2, 0).astype(float)
    logits, side, colour, outlines = np.split(output, np.cumsum([len(Holds), 1, 3]), axis=2)
    odds = np.exp(logits - logits.max(axis=2, keepdims=True))
    states = odds / odds.sum(axis=2, keepdims=True)
    bases, figures = np.moveaxis(outlines.reshape(board.grid, board.grid, 2, 2 * CELLS, 2 * CELLS), 2, 0)
    look = measure_looks(tones, figures, states[..., Holds.NOTHING] < 0.9)
    of_a, standing = np.full(side.shape[:2], 0.5), states[..., Holds.STANDING] > 0.5
    if colours:
        side = doubt_strays(pool_sides(side[..., 0], planes, bases, figures, standing), colour, standing, colours)
        of_a = 1 / (1 + np.exp(-side))
    return Evidence(*(np.rot90(each, quarters) for each in (states, of_a, colour, look)))


def straighten(frame: Frame, board: Board) -> Frame:
    """The board as the network takes it. Every pixel of the frame counts, which averages their noise away."""
    while board.square_pixels > 4 * SQUARE_PIXELS:
        frame, board = halve(frame), board.scaled(0.5)
    return halve(board.straighten(frame, 2 * SQUARE_PIXELS, MARGIN_PIXELS / SQUARE_PIXELS))


def normalise(picture: Frame) -> Floats:
    """Its tones less their mean, which takes out the exposure."""
    tones = to_tones(picture)
    tones -= tones[MARGIN_PIXELS:-MARGIN_PIXELS:3, MARGIN_PIXELS:-MARGIN_PIXELS:3].mean()
    return tones


@cache
def _load_network() -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(str(MODEL))
