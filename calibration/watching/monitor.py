"""Follows the squares of a board that has been found: which are hidden, and when it is worth reading them again."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from calibration.board import Floats, Frame, Mask, name_squares
from calibration.reading import SURE, Reading
from calibration.watching.beliefs import as_view, doubt_half_moves, revise
from calibration.watching.motion import CellGrid
from calibration.watching.texture import MIN_SAME_LIKENESS, MIN_TRACE_LIKENESS, Texture
from companion.engine.signals import View

READING_GAP_SECONDS = 0.4
"""The least between two readings while something is still moving."""
PAUSE_SECONDS = 1.0
"""What seems to be an arm is put to the network once it has kept still for this long."""
MAX_DOUBT_SECONDS = 30.0
"""A square that is in doubt is read again after three times as long each time, up to this."""
FINGERS_SECONDS, PALM_SECONDS, MIN_PALM_SQUARES = 2.0, 20.0, 3
"""What stays on the same squares for longer is resting there, and is making no move."""
OBSTRUCTED_SECONDS = 8.0
"""No move takes this long, so the players are told what is hidden."""


class Glance(NamedTuple):
    """One frame, with the cheap measures of it."""

    seconds: float
    frame: Frame
    cells: CellGrid
    thumbnail: Floats
    texture: Texture


class SquareMonitor:
    def __init__(self, first: Glance, read: Callable[[Glance], Reading]) -> None:
        self._read, self._last_read = read, first
        self.reading = self._before_hand = read(first)
        """Each square as it was last seen in the open."""
        self._roughness = first.texture.roughness
        """Likewise."""
        self._cover = self._unread = self._hidden = self.reading.covered
        """What the last reading found covered; what it therefore left out; and all that is hidden now."""
        self._touched = self._unread
        """The squares that something has come near since they were last read."""
        self._hidden_since = np.where(self._hidden, first.seconds, np.inf)
        self._hand, self._stirred = False, first.seconds
        self._doubt_seconds = READING_GAP_SECONDS
        self._is_first = True
        """A camera's first frame is the worst that it gives, so it is read again, and what it showed binds nothing."""

    def is_waiting(self, seconds: float) -> bool:
        """Whether the mere passing of time may have changed the view."""
        return bool(self._hidden.any()) or self._is_doubt_due(seconds)

    def examine(self, now: Glance, stirring: Mask) -> View:
        """Reads the board if that is worth its cost. `stirring` marks the squares that moved since the frame before."""
        seconds, last = now.seconds, self._last_read
        changed = now.cells.find_changed_squares(now.thumbnail, last.thumbnail)
        likeness = now.texture.measure_likeness(last.texture)
        altered = changed & (likeness < MIN_SAME_LIKENESS)  # a shadow changes a square, but leaves its texture
        moving_arm = altered & stirring & (likeness < MIN_TRACE_LIKENESS)
        arm = moving_arm | (changed & now.texture.find_smooth(self._roughness)) | (self._cover & ~changed)
        self._touched = self._touched | altered | arm
        if stirring.any():
            self._stirred = seconds
        if now.cells is not last.cells or self._is_worth_reading(seconds, changed, altered, arm, stirring):
            fresh = self._read(now)
            self._cover = fresh.covered
            self._time_hidden(arm := self._cover | moving_arm, self._hidden | arm, seconds)
            # Beside a hand may be a fingertip, or a mini that is being carried.
            self._unread = arm | (_around(arm) & (altered | self._unread) & self._hand) | (altered & stirring)
            # Whatever lies there may also hide a neighbour's base, which then seems to change sides.
            was, now_is = (np.strings.upper(each.letters) for each in (self.reading, fresh))
            self._unread |= _around(arm) & (was != now_is) & (was != ".") & (now_is != ".")
            self.reading = revise(self.reading, fresh, self._unread, self._touched | self._is_first)
            self._roughness = np.where(self._unread, self._roughness, now.texture.roughness)
            self._doubt_seconds = PAUSE_SECONDS if changed.any() else min(3 * self._doubt_seconds, MAX_DOUBT_SECONDS)
            self._last_read, self._is_first, self._touched, altered = now, False, self._unread, altered & stirring
        self._hidden = self._unread | arm | altered | (_around(arm) & changed & self._hand)
        self._time_hidden(arm | altered & stirring, self._hidden, seconds)
        if not self._hand:
            self._before_hand = self.reading
        return self.report(seconds)

    def report(self, seconds: float) -> View:
        return as_view(seconds, doubt_half_moves(self.reading, self._before_hand), self._hidden, self._hand)

    def find_obstructed(self, seconds: float) -> tuple[str, ...]:
        """The squares that have been hidden for longer than any move takes."""
        return name_squares(seconds - self._hidden_since >= OBSTRUCTED_SECONDS)

    def _is_worth_reading(self, seconds: float, changed: Mask, altered: Mask, arm: Mask, stirring: Mask) -> bool:
        """Whether a square that may hold something new is in the open and at rest, or it is time for a second look."""
        is_reaching = (arm & changed).any()
        if (is_reaching or stirring.any()) and seconds - self._last_read.seconds < READING_GAP_SECONDS:
            return False
        if ((altered | self._unread) & ~stirring & ~_around(arm)).any():
            return True
        if is_reaching:
            return seconds - self._stirred >= PAUSE_SECONDS
        return not stirring.any() and (bool(changed.any()) or self._is_doubt_due(seconds))

    def _time_hidden(self, arm: Mask, hidden: Mask, seconds: float) -> None:
        """Notes since when each square has been hidden, and so whether the arm is making a move."""
        self._hidden_since = np.where(hidden, np.minimum(self._hidden_since, seconds), np.inf)
        ages = seconds - self._hidden_since[arm]
        self._hand = bool((ages < FINGERS_SECONDS).any() or (ages < PALM_SECONDS).sum() >= MIN_PALM_SQUARES)

    def _is_doubt_due(self, seconds: float) -> bool:
        in_doubt = self._is_first or self._unread.any() or self.reading.confidence.min() < SURE
        return bool(in_doubt) and seconds - self._last_read.seconds >= self._doubt_seconds


def _around(squares: Mask) -> Mask:
    """Those squares and their neighbours."""
    return np.asarray(cv2.dilate(squares.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0)
