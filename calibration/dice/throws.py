"""Tells a thrown die from one that is put down, pushed, picked up or lying spare, and reads it once it is still.

Every frame costs a thumbnail. Small blobs are tracked from one to the next, and only a blob that travelled free of any
arm, and then stopped, is shown to the reader.
"""

import math
from dataclasses import dataclass, field
from math import dist

import cv2
import numpy as np

from calibration.board import Frame, Point
from calibration.colours import Colour
from calibration.dice.foreground import THUMBNAIL_CELLS, Blob, Foreground, take_thumbnail
from calibration.dice.reader import Die, read_dice
from calibration.dice.tracks import LOST_SECONDS, Track, cut_face, follow, measure_body
from calibration.photos import as_jpeg
from companion.engine.signals import MAX_TUMBLE_SECONDS, Throw, ThrownDie, Tumble

BUSY_SECONDS, IDLE_SECONDS = 0.06, 0.15
"""The least between thumbnails while something moves, and while nothing does. Any closer, a slow die seems still."""
MIN_DIE_PX = 35
"""The smallest top face that is read reliably."""
DICE_TO_A_FRAME = 12
"""Along its longer side: the guess at a die's size until one has been read, where no board gives the scale."""
MIN_UNSEEN_SECONDS, MIN_QUIET_SECONDS = 0.25, 2.0
"""A whole roll can pass between two frames this far apart; and after this long without motion, no hand is about."""
TOGETHER_SECONDS = 0.6
"""A die that landed this long before another was seen rolling left the hand with it."""
PATIENCE_SECONDS = 0.25
"""How long a die that has stopped is given to stop rocking, or to come out of a shadow."""
PICTURE_PX = 128
MIN_STILL_CORRELATION, MIN_FAMILIAR_CORRELATION = 0.93, 0.85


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


@dataclass
class _Roll:
    """A throw that is under way."""

    began: float
    frame: Frame
    dice: list[Die] = field(default_factory=list)
    unread: list[Point] = field(default_factory=list)
    is_thrown: bool = False
    """Whether any of them was seen to be. The rest count by arriving with it."""


class ThrowWatcher:
    """Turns frames into `Tumble`s and `Throw`s. It belongs to one thread."""

    def __init__(self) -> None:
        self.last_throw: SeenThrow | None = None
        self.side_px: float | None = None
        """Of the last die that was read surely."""
        self.is_busy = False
        """Whether something is moving in view, so that no frame should be missed."""
        self._foreground: Foreground | None = None
        self._previous: Frame | None = None
        self._tracks: list[Track] = []
        self._roll: _Roll | None = None
        self._seconds = self._stirred_at = -math.inf
        self._likely_px = float(MIN_DIE_PX)

    def wants(self, seconds: float) -> bool:
        """Whether a frame of this time is needed. One that is at hand anyway is worth passing to `see` too."""
        return seconds >= self._seconds + (BUSY_SECONDS if self.is_busy else IDLE_SECONDS)

    def see(self, frame: Frame, seconds: float, die_px: float | None = None) -> Tumble | Throw | None:
        """What is new in this frame, if anything. `die_px` is a guess at a die's side. The frame is kept."""
        if seconds < self._seconds + BUSY_SECONDS:
            return None
        foreground, previous, thumbnail = self._foreground, self._previous, take_thumbnail(frame)
        is_idle = seconds - self._seconds >= MIN_UNSEEN_SECONDS and seconds - self._stirred_at >= MIN_QUIET_SECONDS
        self._seconds, self._previous = seconds, frame
        if not foreground or previous is None or previous.shape != frame.shape:
            self._foreground = Foreground(thumbnail, max(frame.shape) / THUMBNAIL_CELLS, seconds)
            self._tracks, self.side_px = [], None
            return None
        self._likely_px = self.side_px or die_px or max(frame.shape) / DICE_TO_A_FRAME
        was_rolling = bool(self._roll)
        blobs = foreground.update(thumbnail, seconds, self._likely_px)
        tracks = follow(self._tracks, blobs, frame, seconds, is_open=is_idle and not foreground.is_disturbed)
        if foreground.is_stirring:
            self._stirred_at = seconds
        if not self._roll and any(track.is_rolling for track in tracks):
            self._roll = _Roll(seconds, frame)
        self._tracks = [track for track in tracks if not self._settle(track, foreground, frame, previous)]
        self.is_busy = bool(self._roll or (foreground.is_stirring and (blobs or foreground.is_disturbed)))
        if self._roll and self._is_over(self._roll):
            self._add_strays(self._roll, foreground, frame, previous)
            return self._finish(self._roll, was_rolling)
        return Tumble(seconds) if self._roll and not was_rolling else None

    def _settle(self, track: Track, foreground: Foreground, frame: Frame, previous: Frame) -> bool:
        """Reads a blob that has stopped, if it may have been thrown. Returns whether its track is finished with."""
        blob, roll = track.blob, self._roll
        if track.seconds < self._seconds:
            is_lost = self._seconds - track.seconds > LOST_SECONDS
            if is_lost and roll and not roll.is_thrown and track.has_flown(self._likely_px):
                roll.unread, roll.is_thrown = [blob.centre], True
            return is_lost
        if blob.moving:
            return False
        new: list[Die] = []
        is_alone = foreground.is_alone(blob)
        in_company = roll and (track.path or is_alone) and blob.bare_at >= roll.began - TOGETHER_SECONDS
        if track.is_rolling or in_company or (track.is_loose and track.in_the_open):
            may_wait = self._seconds - track.still_since < PATIENCE_SECONDS
            if may_wait and _correlate(frame[blob.pixels], previous[blob.pixels]) < MIN_STILL_CORRELATION:
                return False
            found = self._read(frame, blob)
            new = [die for die in found if foreground.correlate(die.at, die.side_px) < MIN_FAMILIAR_CORRELATION]
            is_unclear = not all(die.sure for die in new) if found else track.has_flown(self._likely_px)
            if may_wait and is_unclear:
                return False
            self._land(track, frame, found, new)
        if new or is_alone:  # anything else may be a scrap of a hand, which would leave a ghost
            foreground.absorb(blob)
        return True

    def _read(self, frame: Frame, blob: Blob) -> list[Die]:
        """The dice that lie on a blob: at the size of the last if that reads well, or else at any."""
        left, top, width, height = blob.box
        margin = round(0.6 * (self.side_px or blob.size))
        region = left - margin, top - margin, width + 2 * margin, height + 2 * margin
        dice: list[Die] = []
        for side_px in dict.fromkeys((self.side_px, None)):
            dice = [die for die in read_dice(frame, side_px, region) if blob.holds(die.at)] or dice
            if dice and all(die.sure for die in dice):
                break
        return dice

    def _land(self, track: Track, frame: Frame, found: list[Die], new: list[Die]) -> None:
        """Adds a blob's dice to the throw. `new` are those of `found` that were not lying there before."""
        has_flown = track.has_flown(self._likely_px)
        thrown = [die for die in new if (die.sure and track.in_the_open) or track.shows_throw_of(die, frame)]
        new = [die for die in new if die.sure or (die in thrown and has_flown)]
        is_thrown = any(die in thrown for die in new)
        if not (self._roll or is_thrown):
            return
        roll = self._roll = self._roll or _Roll(self._seconds, frame)
        # A die of this throw that another has knocked away is counted where it ends up.
        stayed = [die for die in found if die not in new]
        gone = [die for die in roll.dice if track.blob.holds(die.at) and not any(_is_at(die, it) for it in stayed)]
        roll.dice = [die for die in roll.dice if die not in gone] + new
        if is_unread := has_flown and not (found or gone):
            roll.unread.append(track.blob.centre)
        if new or is_unread:
            roll.frame, roll.is_thrown = frame, roll.is_thrown or is_thrown or is_unread

    def _add_strays(self, roll: _Roll, foreground: Foreground, frame: Frame, previous: Frame) -> None:
        """Looks where each lost track ended, as a die of the same throw may have stopped against an arm's shadow."""
        for track in self._tracks if roll.dice else ():
            pixels = track.blob.pixels
            if track.seconds == self._seconds or _correlate(frame[pixels], previous[pixels]) < MIN_STILL_CORRELATION:
                continue
            for die in self._read(frame, track.blob):
                is_new = foreground.correlate(die.at, die.side_px) < MIN_FAMILIAR_CORRELATION
                if is_new and not any(_is_at(die, it) for it in roll.dice) and track.shows_throw_of(die, frame):
                    roll.dice.append(die)

    def _is_over(self, roll: _Roll) -> bool:
        """Once dice have landed, only those that are still in sight are waited for."""
        tracks = [track for track in self._tracks if track.seconds == self._seconds or not roll.is_thrown]
        rolling = any(
            track.is_rolling or (roll.is_thrown and track.is_loose and not track.blob.at_edge) for track in tracks
        )
        return not rolling or self._seconds - roll.began >= MAX_TUMBLE_SECONDS - IDLE_SECONDS

    def _finish(self, roll: _Roll, was_announced: bool) -> Throw | None:
        self._roll, self._tracks = None, [track for track in self._tracks if not track.is_rolling]
        if not (roll.is_thrown and (roll.dice or roll.unread)):
            return Throw(self._seconds) if was_announced else None
        self.side_px = next((die.side_px for die in roll.dice if die.sure), self.side_px)
        dice = tuple(sorted(roll.dice, key=lambda die: die.at))
        side_px = self.side_px or self._likely_px
        self.last_throw = SeenThrow(self._seconds, roll.frame, dice, tuple(roll.unread), side_px)
        return self.last_throw.as_signal()


def _is_at(die: Die, other: Die) -> bool:
    return dist(die.at, other.at) < die.side_px / 2


def _correlate(picture: Frame, other: Frame) -> float:
    """How alike two pictures are, whatever the light: at most 1."""
    return float(cv2.matchTemplate(picture, other, cv2.TM_CCOEFF_NORMED)[0, 0])


def _body_colour(frame: Frame, die: Die) -> str:
    blue, green, red = measure_body(cut_face(frame, die)).tolist()
    return Colour(red, green, blue).hex
