"""Watches a table: a thumbnail of every frame, its texture when that changes, and a reading of the squares touched."""

import math

from msgspec.structs import replace

from calibration.board import Board, Frame
from calibration.colours import Colours
from calibration.photos import as_jpeg
from calibration.reading import Known, Reading, read_squares
from calibration.watching.board_tracker import BoardTracker
from calibration.watching.monitor import SquareMonitor
from calibration.watching.motion import Floats, Mask, count_by_square, halve
from companion.engine.signals import Blind, View
from companion.engine.squares import PICTURE_MARGIN_SQUARES

BUSY_SECONDS, IDLE_SECONDS = 0.05, 0.15
"""The least between thumbnails while something is in the way, and while nothing is. Any closer, a hand seems still."""
MOVING_SECONDS, RESTING_SECONDS = 0.19, 0.5
"""The least between examinations while something moves, and the most while something lies still on the board."""
REFIT_SECONDS = 1.0
"""What hides squares and has not stirred for this long may be the board itself, slightly moved."""
BLIND_SECONDS = 4.0
"""A board that is lost for less is only hidden."""
PICTURE_PIXELS, PICTURE_QUALITY = 64, 80
"""The pixels are along a square's side."""


class Watcher:
    """Turns frames into views. It belongs to one thread.

    A `board` that is handed in is checked against the first frame, and keeps its a1. One that is `pinned` was placed
    by hand, and is read where it is whenever no board can be found. `learned` is an earlier watcher's. Without a
    `board`, one of `grid` squares a side is searched for. `empty` is a photo of the bare board, as for `read_squares`.
    """

    def __init__(
        self,
        colours: Colours,
        board: Board | None = None,
        learned: Known = (None, None),
        pinned: bool = False,
        grid: int = 6,
        empty: tuple[Frame, Board] | None = None,
    ) -> None:
        self.colours, self.learned, self._empty = colours, learned, empty
        self._tracker = BoardTracker(board, pinned, grid)
        self._monitor: SquareMonitor | None = None
        self._said: View | Blind | None = None
        self._shape: tuple[int, ...] | None = None
        self._settled: tuple[Frame, Board] | None = None
        """The last examined frame with no hand in it."""
        self._previous: Floats | None = None
        self._examined_thumbnail: Floats | None = None
        self._moving = False
        """Whether the last examined frame caught something in motion, so that the first still one is wanted too."""
        self._seconds = self._next_thumbnail = self._examined = self._stirred = -math.inf

    @property
    def board(self) -> Board | None:
        """Where it was last seen."""
        return self._tracker.board

    @property
    def reading(self) -> Reading | None:
        """Each square as it was last seen in the open."""
        return self._monitor.reading if self._monitor else None

    @property
    def trouble(self) -> str | None:
        """Why the board cannot be found now."""
        return self._tracker.trouble

    @property
    def obstruction(self) -> str | None:
        """Why squares have been hidden for long, as a sentence short enough for the OLED."""
        return self._monitor.describe_obstruction(self._seconds) if self._monitor and not self.trouble else None

    def picture(self) -> bytes | None:
        """The last view with no hand in it, straightened, as a small JPEG."""
        if not self._settled:
            return None
        frame, board = self._settled
        return as_jpeg(halve(board.straighten(frame, 2 * PICTURE_PIXELS, PICTURE_MARGIN_SQUARES)), PICTURE_QUALITY)

    def wants(self, seconds: float) -> bool:
        """Whether a frame of this time would be looked at, and so is worth converting."""
        return seconds >= self._next_thumbnail

    def see(self, frame: Frame, seconds: float) -> View | Blind | None:
        """What is new in this frame, if anything. Time must run forwards. The frame may be kept: do not reuse it."""
        if not self.wants(seconds):
            return None
        if self._shape and frame.shape != self._shape:
            self._tracker.rescale(frame.shape[1] / self._shape[1])
            self._monitor = None
        self._shape, self._seconds = frame.shape, seconds
        signal = self._observe(frame, seconds)
        is_news = signal and not (self._said and signal == replace(self._said, seconds=seconds))
        self._said = signal or self._said
        calm = isinstance(self._said, View) and self._said.is_settled and self._stirred < seconds
        self._next_thumbnail = seconds + (IDLE_SECONDS if calm else BUSY_SECONDS)
        return signal if is_news else None

    def _observe(self, frame: Frame, seconds: float) -> View | Blind | None:
        """What the frame shows, or None if it is not worth examining."""
        cells, monitor = self._tracker.cells, self._monitor
        if not (cells and monitor):
            return self._begin(frame, seconds)
        thumbnail = cells.take_thumbnail(frame)
        previous, self._previous = self._previous, thumbnail
        assert previous is not None
        assert self._examined_thumbnail is not None
        waited, lost = seconds - self._examined, self._tracker.lost_since < math.inf
        changed = cells.has_changed(thumbnail, self._examined_thumbnail)
        if not (changed or self._moving or ((lost or monitor.is_waiting) and waited >= RESTING_SECONDS)):
            return None
        motion = cells.find_motion(thumbnail, previous)
        moving = bool(count_by_square(motion).max() > 1)
        if changed:
            self._stirred = seconds
        if moving and waited < MOVING_SECONDS:
            return None
        self._examined, self._examined_thumbnail, self._moving = seconds, thumbnail, moving
        features = self._tracker.locate(frame, thumbnail, seconds, moving=moving)
        if not features:
            return Blind(seconds) if seconds - self._tracker.lost_since >= BLIND_SECONDS else View(seconds, None)
        if monitor.is_hidden and self._stirred + REFIT_SECONDS <= seconds < self._stirred + REFIT_SECONDS + waited:
            features = self._tracker.refit(frame) or features
        if self._tracker.cells and self._tracker.cells is not cells:
            monitor.move_to(features, self._tracker.cells)
            self._previous = self._examined_thumbnail = features.thumbnail
        view = monitor.examine(frame, features, motion, seconds)
        if view.is_settled:
            self._settled = frame, monitor.cells.board
        return view

    def _begin(self, frame: Frame, seconds: float) -> View | Blind:
        features, cells = self._tracker.locate(frame, None, seconds, moving=False), self._tracker.cells
        if not (features and cells):
            return Blind(seconds)
        self._monitor = SquareMonitor(frame, features, cells, self._read)
        self._previous = self._examined_thumbnail = features.thumbnail
        self._examined, self._settled = seconds, (frame, cells.board)
        return self._monitor.report(seconds)

    def _read(self, frame: Frame, board: Board, only: Mask | None, hidden: Mask | None) -> Reading:
        reading = read_squares(frame, board, self.colours, self._empty, self.learned, only, hidden=hidden)
        if hidden is None or not hidden.any():  # an arm's shadow would be learned as part of the paint
            self.learned = reading.seen[0] or self.learned[0], reading.seen[1] or self.learned[1]
        return reading
