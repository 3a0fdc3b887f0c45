"""Follows small blobs from frame to frame, and judges by its track whether a die was thrown.

Background subtraction misses a hand that is the table's own colour, and shows scraps of it that wander like dice. So a
track proves a throw only if the die itself is seen along it, apart from any hand, and is seen to turn.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from math import dist
from typing import NamedTuple

import cv2
import numpy as np

from calibration.board import Frame
from calibration.dice.foreground import MIN_CHANGE, Blob, to_tones
from calibration.dice.reader import Die

MAX_SIZES_A_SECOND = 35
"""A blob's speed, in its own size: about 0.7 m/s. A faster die is picked up as it slows."""
MIN_TRAVEL_SIDES = 0.45
"""Further than a die seems to move as a hand uncovers it."""
MAX_BLOB_SIDES = 2.4
"""A die's blob, with its sides, shadow and blur. A larger one is whatever carries it."""
MAX_SIGHTINGS = 12
MIN_SAME_CORRELATION = 0.85
"""Two pictures that correlate as well as this show the same thing, the same way round."""
MAX_SHADE_CHANGE = 70
"""How much lighter or darker a die may turn as it rolls through the light. It keeps its hue."""


class Sighting(NamedTuple):
    blob: Blob
    picture: Frame
    """A square of the frame, centred on the blob."""


@dataclass(frozen=True, eq=False)
class Track:
    blob: Blob
    began: float
    seen_at: float
    in_the_open: bool
    """Whether it appeared on an idle table with no arm or shadow anywhere, so that nobody can have put it there."""
    path: tuple[Sighting, ...] = ()
    """Where it last touched an arm, and each place to which it has moved since."""
    moved_at: float = -math.inf

    @property
    def travel_px(self) -> float:
        return max((dist(each.blob.centre, self.blob.centre) for each in self.path), default=0)

    @property
    def is_rolling(self) -> bool:
        has_travelled = self.travel_px >= MIN_TRAVEL_SIDES * self.blob.size * 3 / 4  # a blob is larger than its die
        return self.in_the_open or (has_travelled and any(each.blob.alone for each in self.path))

    @property
    def is_free(self) -> bool:
        """Whether it is rolling, and has been seen twice with no fingers on it."""
        times_alone = sum(each.blob.alone for each in self.path) + self.blob.alone
        return self.in_the_open or (self.is_rolling and times_alone >= 2)

    def shows_throw_of(self, die: Die, frame: Frame) -> bool:
        """Whether a die that now lies here was seen on its way, and turning: one pushed or carried keeps its face."""
        away = [
            each for each in self.path if dist(each.blob.centre, self.blob.centre) >= MIN_TRAVEL_SIDES * die.side_px
        ]
        seen = [each for each in away if _shows_die(each, die, frame)]
        unturned = sum(correlate(each.picture, cut_face(frame, die)) > MIN_SAME_CORRELATION for each in seen)
        return self.in_the_open or (self.is_free and bool(seen) and unturned < max(2, len(seen) / 2))

    def has_flown(self, side_px: float) -> bool:
        """Whether it must be a die, read or not: as large as one, solid, and slowing steadily over a long way."""
        blobs = [each.blob for each in self.path[-3:] if not each.blob.handled]
        if len(blobs) < 3 or self.travel_px < self.blob.size or not self.is_free:
            return False
        sizes, (first, second, third) = [blob.size for blob in blobs], (blob.centre for blob in blobs)
        is_steady = max(sizes) < 1.2 * min(sizes) and 0 < dist(second, third) < 1.6 * dist(first, second)
        return is_steady and all(max(side_px, 0.7 * blob.length) < blob.size < 2 * side_px for blob in blobs)


def follow(tracks: Sequence[Track], blobs: Sequence[Blob], frame: Frame, seconds: float, is_open: bool) -> list[Track]:
    """A track for each blob, continuing the nearest if any; and the rolling tracks that no blob continues."""
    followed, continued = [], []
    for blob in blobs:
        sources = [track for track in tracks if _may_continue(track, blob, seconds)]
        new = Track(blob, seconds, seconds, is_open and not blob.handled)
        continued.append(track := min(sources, key=lambda each: dist(each.blob.centre, blob.centre), default=new))
        path, moved_at = track.path, track.moved_at
        if blob.moving:
            earlier = () if blob.handled and not track.is_rolling else path[1 - MAX_SIGHTINGS :]
            picture = cv2.getRectSubPix(frame, (round(blob.length + blob.size),) * 2, blob.centre)
            path, moved_at = (*earlier, Sighting(blob, picture)), seconds
        followed.append(Track(blob, track.began, seconds, track.in_the_open, path, moved_at))
    return followed + [track for track in tracks if track.is_rolling and track not in continued]


def cut_face(frame: Frame, die: Die) -> Frame:
    """The middle of a die's top face."""
    return cv2.getRectSubPix(frame, (round(0.8 * die.side_px),) * 2, die.at)


def measure_body(face: Frame) -> Frame:
    """Its colour. Pips cover less than half of any face, so that is the median."""
    return np.asarray(np.median(face.reshape(-1, 3), axis=0), np.uint8)


def correlate(picture: Frame, part: Frame) -> float:
    """How like a square `part` the likest place in a square picture is, whatever the light: at most 1."""
    return float(cv2.matchTemplate(picture, part, cv2.TM_CCOEFF_NORMED).max()) if len(picture) >= len(part) else 0


def _may_continue(track: Track, blob: Blob, seconds: float) -> bool:
    """Whether a blob is near enough, and like enough in size, to be what the track was following."""
    gap, growth = dist(track.blob.centre, blob.centre) / blob.size, blob.size / track.blob.size
    if not blob.moving and gap < 0.5:  # a shadow may have joined it, or left it
        return 0.5 < growth < 2
    if not 0.6 < growth < 1.6:
        return False
    if blob.handled or not blob.moving or not track.blob.moving:  # it was not seen to get there by itself
        return gap < (1.5 if track.is_rolling and track.blob.moving else 0.5)
    return gap < min(MAX_SIZES_A_SECOND * (seconds - track.seen_at), 5)


def _shows_die(sighting: Sighting, die: Die, frame: Frame) -> bool:
    """Whether something of a die's colour and size was there, has gone, and did not reach out of the picture."""
    then = to_tones(sighting.picture)
    now = to_tones(cv2.getRectSubPix(frame, sighting.picture.shape[:2], sighting.blob.centre))
    difference = then - to_tones(measure_body(cut_face(frame, die))[None, None])
    shade = difference.mean(axis=0)
    body = (np.abs(shade) < MAX_SHADE_CHANGE) & (np.abs(difference - shade).max(axis=0) <= MIN_CHANGE)
    body &= np.abs(then - now).max(axis=0) > MIN_CHANGE
    border = np.concatenate([body[0], body[-1], body[:, 0], body[:, -1]])
    is_small = sighting.blob.size <= MAX_BLOB_SIDES * die.side_px and border.mean() < 0.05
    return bool(is_small and np.count_nonzero(body) > 0.15 * die.side_px**2)
