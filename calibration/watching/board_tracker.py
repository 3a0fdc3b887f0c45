"""Keeps hold of where the board is, and spares the processor while it is lost."""

import math

import cv2
import numpy as np

from calibration.board import Board, Floats, Frame, NoBoard
from calibration.finding import find_board, follow_board
from calibration.pixels import halve, to_tones
from calibration.watching.motion import MAX_BAND_TONE, CellGrid, find_changes, measure_tremor, subtract_exposure
from calibration.watching.texture import Texture

COVERED_SECONDS = 2.0
"""A board that has turned smooth is probably under an arm, which is given this long to leave."""
MOVING_SECONDS = 1.0
"""A board that is being pushed is given this long to come to rest."""
MIN_RETRY_SECONDS, MAX_RETRY_SECONDS, RETRY_SHARE = 0.25, 3.0, 1 / 8
"""A search that fails is slow, so the next waits, and by a share of the time for which the board has been lost."""
RESTLESS_SECONDS, UNCHANGED_SECONDS = 10.0, 30.0
"""The wait if the picture never settles, and if it never changes: its focus may still have improved."""
EAGER_SECONDS = 2.0
"""At first a search does not wait for calm: at a busy table, the arm that spoilt the last is followed by another."""
MIN_QUARTERS_IN_PLACE = 2
"""An arm may cover the others."""
OVERVIEW_SIZE = (96, 72)


class BoardTracker:
    def __init__(self, board: Board | None, pinned: bool, grid: int) -> None:
        self.board = board
        self.cells: CellGrid | None = None
        """A new object each time that the board is found."""
        self.trouble: str | None = None
        self.lost_since = math.inf
        self._pinned, self._grid = pinned, grid
        self._anchor: Texture | None = None
        """The board when it was last found. Small shifts add up, so each is measured from here."""
        self._searched = -math.inf
        self._fruitless: Floats | None = None
        """An overview of the last frame that was searched in vain."""
        self._previous: Floats | None = None

    def locate(self, frame: Frame, seconds: float, moving: bool) -> Texture | None:
        """The board's texture in this frame, with a1 where it was, if it can be found now."""
        if self.cells and self._anchor:
            texture = Texture(frame, self.cells.board)
            in_place = texture.count_quarters_in_place(self._anchor, MIN_QUARTERS_IN_PLACE)
            covered = in_place < MIN_QUARTERS_IN_PLACE and texture.find_smooth(self._anchor.roughness).mean() > 1 / 4
            if in_place + covered >= MIN_QUARTERS_IN_PLACE:
                self._confirm()
                return texture
            self.lost_since = min(self.lost_since, seconds)
            if seconds - self.lost_since < (COVERED_SECONDS if covered else MOVING_SECONDS * moving):
                return None
        return self._search(frame, seconds) if self._is_worth_searching(frame, seconds) else None

    def rescale(self, factor: float) -> None:
        """The frames have changed size."""
        self.board, self.cells = self.board and self.board.scaled(factor), None

    def _search(self, frame: Frame, seconds: float) -> Texture | None:
        try:
            if self.board:
                return self._adopt(follow_board(frame, self.board, afar=not self._pinned), frame)
            return self._adopt(find_board(frame, self._grid), frame)
        except NoBoard as error:
            if self._pinned and self.board:
                return self._adopt(self.board, frame)
            self.trouble, self.lost_since = str(error), min(self.lost_since, seconds)
            self._searched, self._fruitless = seconds, _take_overview(frame)
            return None

    def _adopt(self, board: Board, frame: Frame) -> Texture:
        self._confirm()
        self.board, self.cells = board, CellGrid(board)
        self._anchor = Texture(frame, board)
        return self._anchor

    def _confirm(self) -> None:
        self.trouble, self.lost_since, self._fruitless = None, math.inf, None

    def _is_worth_searching(self, frame: Frame, seconds: float) -> bool:
        """After a search in vain, the next waits for the picture to change and settle."""
        if self._fruitless is None:
            return True
        waited = seconds - self._searched
        if waited < min(MIN_RETRY_SECONDS + RETRY_SHARE * (seconds - self.lost_since), MAX_RETRY_SECONDS):
            return False
        now = _take_overview(frame)
        previous, self._previous = self._previous, now
        if not _has_moved(now, self._fruitless):
            return waited >= UNCHANGED_SECONDS
        if seconds - self.lost_since < EAGER_SECONDS or waited >= RESTLESS_SECONDS:
            return True
        return previous is not None and not _has_moved(now, previous)


def _take_overview(frame: Frame) -> Floats:
    return to_tones(halve(cv2.resize(frame, OVERVIEW_SIZE)))


def _has_moved(now: Floats, before: Floats) -> bool:
    difference = subtract_exposure(now, before)
    difference -= np.median(difference, axis=1, keepdims=True).clip(-MAX_BAND_TONE, MAX_BAND_TONE)  # flicker bands
    return bool(np.count_nonzero(find_changes(difference, measure_tremor(before))) > 1)
