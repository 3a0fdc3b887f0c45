"""Tells a thrown die from one that is put down, pushed, carried or lying spare, and reads it once it is still.

Every frame costs a thumbnail. Small blobs are tracked from one to the next, and only when one has travelled free of any
arm, and all that set out with it have stopped, are they shown to the reader.
"""

import math
from dataclasses import dataclass
from math import dist
from typing import NamedTuple

import cv2
import numpy as np

from calibration.board import Board, Frame, Point
from calibration.colours import Colour
from calibration.dice.foreground import SETTLE_SECONDS, Blob, Foreground
from calibration.dice.reader import Die, read_dice
from calibration.dice.tracks import MIN_SAME_CORRELATION, Track, correlate, cut_face, follow, measure_body
from calibration.dice.viewpoint import count_quarters, estimate_die_px
from calibration.photos import as_jpeg
from companion.engine.signals import MAX_TUMBLE_SECONDS, Throw, ThrownDie, Tumble

BUSY_SECONDS, IDLE_SECONDS = 0.06, 0.15
"""The least between thumbnails while something moves, and while nothing does. Any closer, a slow die seems still."""
TOGETHER_SECONDS = 0.6
"""Dice that are first seen within this time left the hand together. It is also how long a rolling one may be hidden."""
PATIENCE_SECONDS = 0.3
"""How long a die that has stopped is given to stop rocking, or to come out of a shadow."""
MIN_STILL_CORRELATION = 0.93
PICTURE_PX = 128


@dataclass(frozen=True)
class SeenThrow:
    """What the camera made of one throw."""

    seconds: float
    frame: Frame
    dice: tuple[Die, ...]
    unread: tuple[Point, ...]
    """Where something thrown stopped, or was hidden, and no die was found."""
    side_px: float

    @property
    def places(self) -> tuple[Point, ...]:
        return (*(die.at for die in self.dice), *self.unread)

    def as_signal(self) -> Throw:
        read = [ThrownDie(die.value if die.sure else None, _body_colour(self.frame, die)) for die in self.dice]
        return Throw(self.seconds, (*read, *[ThrownDie(None)] * len(self.unread)))

    def as_jpeg(self) -> bytes:
        """A square close-up of each die, side by side."""
        size = (round(2.2 * self.side_px),) * 2
        cuts = [cv2.getRectSubPix(self.frame, size, at) for at in self.places]
        return as_jpeg(np.hstack([cv2.resize(cut, (PICTURE_PX,) * 2, interpolation=cv2.INTER_CUBIC) for cut in cuts]))


class _Landing(NamedTuple):
    """What lies at the end of one track."""

    track: Track
    dice: list[Die]
    """Those that were not lying there before."""
    is_unread: bool
    """Whether it must be a die, though none is found."""
    is_thrown: bool


class ThrowWatcher:
    """Turns frames into `Tumble`s and `Throw`s. It belongs to one thread."""

    def __init__(self) -> None:
        self.last_throw: SeenThrow | None = None
        self.is_busy = False
        """Whether something is moving in view, so that no frame should be missed."""
        self._foreground: Foreground | None = None
        self._frame: Frame = np.zeros((0, 0, 3), np.uint8)
        self._previous: Frame = self._frame
        self._board: Board | None = None
        self._tracks: list[Track] = []
        self._tumbling_since: float | None = None
        self._seconds = self._stirred_at = -math.inf
        self._read_px: float | None = None
        """The side of the last die that was read surely."""

    def wants(self, seconds: float) -> bool:
        """Whether a frame of this time is needed. One that is at hand anyway is worth passing to `see` too."""
        return seconds >= self._seconds + (BUSY_SECONDS if self.is_busy else IDLE_SECONDS)

    def see(self, frame: Frame, seconds: float, board: Board | None = None) -> Tumble | Throw | None:
        """What is new in this frame, if anything. A board gives its scale, and its way up. The frame is kept."""
        if seconds < self._seconds + BUSY_SECONDS:
            return None
        # An idle camera's frames may be so far apart that a whole roll passes between two.
        was_idle = seconds - self._seconds > 1.5 * IDLE_SECONDS and seconds - self._stirred_at >= SETTLE_SECONDS
        self._seconds, self._board, self._previous, self._frame = seconds, board, self._frame, frame
        if not (foreground := self._foreground) or self._previous.shape != frame.shape:
            self._foreground, self._tracks, self._read_px = Foreground(frame), [], None
            return None
        blobs = foreground.update(frame, seconds, self._side_px)
        self._tracks = follow(self._tracks, blobs, frame, seconds, is_open=was_idle and not foreground.is_disturbed)
        if foreground.is_stirring:
            self._stirred_at = seconds
        signal: Tumble | Throw | None = None
        if self._tumbling_since is not None:
            signal = self._finish(foreground, self._tumbling_since)
        elif any(track.is_rolling for track in self._tracks):
            self._tumbling_since, signal = seconds, Tumble(seconds)
        else:
            foreground.settle(seconds)
        self._absorb_resting(foreground)
        is_active = foreground.is_stirring and (bool(blobs) or foreground.is_disturbed)
        self.is_busy = is_active or self._tumbling_since is not None
        return signal

    @property
    def _side_px(self) -> float:
        """The best guess at a die's side. With nothing to go by, a generous one takes no die for an arm."""
        return self._read_px or (estimate_die_px(self._board) if self._board else max(self._frame.shape) / 12)

    def _absorb_resting(self, foreground: Foreground) -> None:
        """What has been put down or taken away is background at once, unless it may be a scrap of a hand."""
        is_calm, rolling = not (foreground.is_stirring or foreground.is_disturbed), self._list_rolling()
        for track in [each for each in self._tracks if not (each.blob.moving or each.is_rolling or each in rolling)]:
            if is_calm or track.blob.alone:
                foreground.absorb(track.blob)
                self._tracks.remove(track)

    def _list_rolling(self) -> list[Track]:
        """The tracks that may be dice of the throw that is under way.

        What sets out later and still moves, such as the hand that comes to lift a slain mini, must not hold them back.
        """
        if (since := self._tumbling_since) is None:
            return [track for track in self._tracks if track.is_rolling]
        return [
            track
            for track in self._tracks
            if (track.is_rolling or (track.path and track.began >= since - TOGETHER_SECONDS))
            and (track.began <= since + TOGETHER_SECONDS or track.moved_at < self._seconds)
        ]

    def _finish(self, foreground: Foreground, since: float) -> Throw | None:
        """The throw, once it is over and has been read. It has no dice if none proves to have been thrown."""
        now, tracks = self._seconds, self._list_rolling()
        may_wait = now - since < MAX_TUMBLE_SECONDS - IDLE_SECONDS
        hidden = [track for track in tracks if now - TOGETHER_SECONDS < track.seen_at < now]
        is_moving = any(track.moved_at == now and (track.is_rolling or not track.blob.handled) for track in tracks)
        if may_wait and (is_moving or (hidden and hidden == [track for track in tracks if track.is_rolling])):
            return None
        landings = [self._land(track, foreground, track in hidden) for track in tracks if track.is_free]
        if is_thrown := any(landing.is_thrown for landing in landings):  # the rest count by arriving with it
            landings += [self._land(track, foreground, track in hidden) for track in tracks if not track.is_free]
        if may_wait and not all(map(self._is_settled, landings)):
            return None
        self._tumbling_since = None
        self._tracks = [track for track in self._tracks if track not in tracks or (track in hidden and not is_thrown)]
        return self._report(landings, foreground).as_signal() if is_thrown else Throw(now)

    def _land(self, track: Track, foreground: Foreground, is_hidden: bool) -> _Landing:
        found = self._read(track.blob)
        new = [die for die in found if foreground.correlate(die.at, die.side_px) < MIN_SAME_CORRELATION]
        thrown = [die for die in new if track.shows_throw_of(die, self._frame)]
        is_unread = not (found or is_hidden) and track.has_flown(self._side_px)
        return _Landing(track, [die for die in new if die.sure or die in thrown], is_unread, is_unread or bool(thrown))

    def _is_settled(self, landing: _Landing) -> bool:
        """Whether it is read as well as it will be. A die may still be spinning, which a thumbnail does not show."""
        is_clear = not landing.is_unread and all(
            die.sure and correlate(cut_face(self._frame, die), cut_face(self._previous, die)) >= MIN_STILL_CORRELATION
            for die in landing.dice
        )
        return is_clear or self._seconds - landing.track.moved_at > PATIENCE_SECONDS

    def _report(self, landings: list[_Landing], foreground: Foreground) -> SeenThrow:
        """Notes a throw's dice, each once though two tracks may end on it, and makes them background."""
        dice: list[Die] = []
        for landing in landings:
            dice += [die for die in landing.dice if all(dist(die.at, other.at) > die.side_px / 2 for other in dice)]
            if landing.dice:
                foreground.absorb(landing.track.blob)
        self._read_px = next((die.side_px for die in dice if die.sure), self._read_px)
        dice.sort(key=lambda die: die.at)
        unread = tuple(landing.track.blob.centre for landing in landings if landing.is_unread)
        self.last_throw = SeenThrow(self._seconds, self._frame, tuple(dice), unread, self._side_px)
        return self.last_throw

    def _read(self, blob: Blob) -> list[Die]:
        """The dice that lie on a blob."""
        (x, y), reach = blob.centre, blob.length / 2 + blob.size
        left, top = max(round(x - reach), 0), max(round(y - reach), 0)
        part = self._frame[top : round(y + reach), left : round(x + reach)]
        dice = read_dice(part, count_quarters(self._board) if self._board else 0)
        dice = [die._replace(at=(die.at[0] + left, die.at[1] + top)) for die in dice]
        return [die for die in dice if dist(die.at, blob.centre) < 0.6 * blob.length]


def _body_colour(frame: Frame, die: Die) -> str:
    blue, green, red = measure_body(cut_face(frame, die)).tolist()
    return Colour(red, green, blue).hex
