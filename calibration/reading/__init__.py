"""Reads what stands on each square: straighten, find the edges, learn the paint, then account for everything seen."""

from collections.abc import Iterable
from typing import Self

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from calibration.board import Board, Frame
from calibration.colours import Colours
from calibration.reading.evidence import Evidence
from calibration.reading.palette import Known, as_colour
from calibration.reading.rectify import Floats, Square
from calibration.reading.suppression import SURE, judge

__all__ = ["MAX_LOG_ODDS", "STATES", "SURE", "Known", "Reading", "read_squares"]

STATES = ".AaBb"
"""What a square can hold, in the order of its scores."""
MAX_LOG_ODDS = 8.0
"""No one picture rules a state out by more than this."""


class Reading(Struct, frozen=True):
    """Rows run from the top. `A` and `B` stand, `a` and `b` lie, `.` is empty."""

    rows: tuple[str, ...]
    confidence: tuple[tuple[float, ...], ...]
    """How sure it is of each square's side, or that it is empty, from 0 to 1. Under a half is worth asking about."""
    seen: Known = (None, None)
    """Each side's bases as they look in this light; None for a side with none standing."""
    either_way: tuple[Square, ...] = ()
    """Where a mini may as well stand as lie."""
    scores: tuple[tuple[tuple[float, ...], ...], ...] = ()
    """By row and column, the log-likelihood of each of `STATES`, less the greatest. All are 0 where nothing is seen."""
    covered: tuple[Square, ...] = ()
    """The squares that something hides, such as an arm."""

    @classmethod
    def of(
        cls,
        letters: NDArray[np.str_],
        confidence: Floats,
        seen: Known,
        either_way: Iterable[Square] = (),
        scores: Floats | None = None,
        covered: Iterable[Square] = (),
    ) -> Self:
        """From arrays. With no `scores`, every state but a square's letter is as unlikely as its confidence says."""
        if scores is None:
            scores = -MAX_LOG_ODDS * confidence[..., None] * (letters[..., None] != list(STATES))
        return cls(
            tuple(map("".join, letters)),
            tuple(map(tuple, confidence.tolist())),
            seen,
            tuple(either_way),
            tuple(tuple(map(tuple, row)) for row in scores.round(2).tolist()),
            tuple(covered),
        )

    @property
    def unsure(self) -> tuple[str, ...]:
        """The squares whose letter is only a best guess."""
        return tuple(
            f"{chr(ord('a') + column)}{len(self.rows) - row}"
            for row, confidences in enumerate(self.confidence)
            for column, confidence in enumerate(confidences)
            if confidence < SURE
        )


def read_squares(
    frame: Frame,
    board: Board,
    colours: Colours,
    empty: tuple[Frame, Board] | None = None,
    learned: Known = (None, None),
    only: NDArray[np.bool_] | None = None,
    hidden: NDArray[np.bool_] | None = None,
) -> Reading:
    """`empty` is the same board with nothing on it, and `learned` an earlier reading's `seen`. Both only help.

    To save time, `only` may mark the squares that are wanted. The rest are then given as empty, with no confidence.
    """
    evidence = Evidence(frame, board, colours, empty, learned)
    wanted = np.ones((board.grid, board.grid), bool) if only is None else only
    hidden = np.zeros_like(wanted) if hidden is None else hidden
    wanted = wanted & ~hidden
    near = cv2.dilate(wanted.astype(np.uint8), np.ones((3, 3), np.uint8))  # a neighbour's figure may lean or lie across
    judged = judge(evidence, [(row, column) for row, column in np.argwhere(near).tolist()])
    letters, confidence = np.full(wanted.shape, "."), np.zeros(wanted.shape)
    for square, verdict in judged.items():
        if wanted[square]:
            letters[square], confidence[square] = verdict.letter, round(verdict.confidence, 2)
    paints = zip("AB", evidence.palette.paints, strict=True)
    a, b = (as_colour(paint) if side in letters[confidence >= SURE] else None for side, paint in paints)
    either_way = (square for square, it in judged.items() if it.either_way)
    return Reading.of(letters, confidence, (a, b), either_way, covered=map(tuple, np.argwhere(hidden).tolist()))
