"""Reads one picture: what is on each square, whose it is, and how sure that is."""

from collections.abc import Mapping
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from calibration.board import Board, Floats, Frame, Mask, name_squares
from calibration.colours import Colours
from calibration.reading.lineup import Lineup
from calibration.reading.network import Evidence, Holds, examine
from companion.engine.signals import EVEN_DISTANCE, LETTERS, LOOK_SCALE

__all__ = ["SURE", "Lineup", "Reading", "read_squares"]

SURE = 0.9
"""A square whose confidence is under this is worth asking about."""
UNSEEN = np.array([0.4, 0.15, 0.15, 0.15, 0.15])
"""The chance of each letter on a square of which nothing can be seen."""


class Reading(Struct, frozen=True, dict=True, eq=False):
    """What is on each square. Arrays are indexed by row and column from the top left."""

    chances: Floats
    """Of each of `LETTERS`."""
    covered: Mask
    """The squares that something hides, such as an arm."""
    looks: Floats
    alike: bool = False
    """Whether nothing tells the sides apart. Every mini is then given as side A's."""
    minis: Mapping[str, str] = {}
    """The square of each mini of a line-up that was found."""

    @cached_property
    def _by_side(self) -> Floats:
        """The chances of no mini, of side A's and of side B's."""
        return self.chances @ ([(1, 0, 0), (0, 1, 0), (0, 1, 0)] + [(0, self.alike, not self.alike)] * 2)

    @cached_property
    def letters(self) -> NDArray[np.str_]:
        """The likeliest side, and then its likelier posture."""
        side = self._by_side.argmax(axis=2)
        lying = np.where(
            side == 1, self.chances[..., 2] > self.chances[..., 1], self.chances[..., 4] > self.chances[..., 3]
        )
        return np.array(list(LETTERS))[np.where(side, 2 * side - 1 + lying, 0)]

    @cached_property
    def rows(self) -> tuple[str, ...]:
        """From the top. `A` and `B` stand, `a` and `b` lie, and `.` is empty."""
        return tuple(map("".join, self.letters))

    @property
    def confidence(self) -> Floats:
        """The chance that each square's side is right, or that it is rightly empty."""
        return np.asarray(self._by_side.max(axis=2))

    @property
    def scores(self) -> Floats:
        """The log-likelihood of each of `LETTERS`, less the greatest."""
        return np.asarray(np.log(self.chances / self.chances.max(axis=2, keepdims=True) + 1e-9))

    @cached_property
    def unsure(self) -> tuple[str, ...]:
        """The squares whose letter is only a best guess."""
        return name_squares(self.confidence < SURE)

    def turned(self, quarters: int) -> Self:
        """Clockwise."""
        chances, covered, looks = (np.rot90(each, -quarters) for each in (self.chances, self.covered, self.looks))
        return structs.replace(self, chances=chances, covered=covered, looks=looks, minis={})


def read_squares(
    frame: Frame, board: Board, colours: Colours | Lineup | None, empty: tuple[Frame, Board] | None = None
) -> Reading:
    """What is on each square. The sides are told by their bases' colours, or by a line-up, or else not at all.

    `empty` is the same board with nothing on it.
    """
    paints = colours.colours if isinstance(colours, Lineup) else colours
    evidence = examine(frame, board, paints)
    if empty:
        evidence = _without_marks(evidence, examine(empty[0], empty[1].turned_like(board.corners), paints))
    of_a, minis = colours.identify(evidence) if isinstance(colours, Lineup) else (evidence.of_a, {})
    nothing, standing, lying, other, covered = np.moveaxis(evidence.states, 2, 0)
    sides = [posture * share for share in (of_a, 1 - of_a) for posture in (standing, lying)]
    chances = np.stack([nothing + other, *sides], axis=2) + covered[..., None] * UNSEEN
    # An arm may hide the base of a mini beside it, and leave a coat in the other side's colour to be seen.
    beside_arm = cv2.boxFilter((covered > 0.5).astype(np.uint8), -1, (3, 3), normalize=False, borderType=0) > 1
    chances += 0.15 * (UNSEEN - chances) * (beside_arm * (1 - nothing))[..., None]
    return Reading(chances, covered > 0.5, evidence.look, colours is None, minis)


def _without_marks(evidence: Evidence, empty: Evidence) -> Evidence:
    """What the empty board shows too, such as a stain or a printed emblem, is no mini."""
    marked = (empty.mini > 1 - SURE) & (LOOK_SCALE * np.linalg.norm(evidence.look - empty.look, axis=2) < EVEN_DISTANCE)
    return evidence._replace(states=np.where(marked[..., None], np.eye(len(Holds))[Holds.OTHER], evidence.states))
