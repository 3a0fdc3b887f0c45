"""Follows small blobs from frame to frame, and judges by its track whether a die was thrown.

Background subtraction misses a hand that is the table's own colour, and shows scraps of it that wander like dice. So a
track proves a throw only if the die itself is seen along it, and is seen to turn.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import dist
from typing import NamedTuple

import cv2
import numpy as np

from calibration.board import Frame
from calibration.dice.foreground import Blob
from calibration.dice.reader import Die
from calibration.watching.motion import to_tones

MAX_SIZES_A_SECOND, MAX_STEP_SIZES = 35, 5
"""A blob's speed, in its own size: about 0.7 m/s. A faster die is picked up as it slows."""
MIN_TRAVEL_SIZES, MIN_TRAVEL_SIDES = 0.35, 0.45
"""Further than a die seems to move as a hand uncovers it: in its blob's size, shadow and all, and in its own side."""
LOST_SECONDS = 0.6
"""How long a rolling die may be hidden, and still be the same throw."""
MAX_SIGHTINGS = 12
MIN_SAME_FACE_CORRELATION = 0.85
MAX_HUE_TONE, MAX_SHADE_TONE = 0.2, 0.7
"""How far a die's body may differ from itself as it rolls through the light."""


class Sighting(NamedTuple):
    blob: Blob
    picture: Frame
    """The frame within the blob's box."""


@dataclass(frozen=True, eq=False)
class Track:
    blob: Blob
    seconds: float
    path: tuple[Sighting, ...]
    """Where it last touched an arm, and each place to which it has moved since."""
    in_the_open: bool
    """Whether it appeared on an idle table with no arm or shadow anywhere, so that nobody can have put it there."""
    still_since: float = math.inf

    @property
    def travel(self) -> float:
        """In its own size."""
        return max((dist(each.blob.centre, self.blob.centre) for each in self.path), default=0) / self.blob.size

    @property
    def is_rolling(self) -> bool:
        return self.travel >= MIN_TRAVEL_SIZES

    @property
    def is_loose(self) -> bool:
        """Whether it has moved with no arm on it, if only to spin on the spot."""
        return bool(self.path) and not self.blob.handled

    def shows_throw_of(self, die: Die, frame: Frame) -> bool:
        """Whether a die that now lies here was seen on its way, and turning: one that is pushed keeps its face."""
        face = cut_face(frame, die)
        away = [
            each for each in self.path if dist(each.blob.centre, self.blob.centre) >= MIN_TRAVEL_SIDES * die.side_px
        ]
        seen = [each for each in away if _shows_body(each, die, face)]
        unturned = sum(_shows_face(each, face) for each in seen)
        return bool(seen) and unturned < max(2, len(seen) / 2)

    def has_flown(self, side_px: float) -> bool:
        """Whether it must be a die, read or not: as large as one, solid, and slowing steadily over a long way."""
        blobs = [each.blob for each in self.path[-3:]]
        if len(blobs) < 3 or self.travel < 1 or any(blob.handled or blob.at_edge for blob in blobs):
            return False
        sizes = [blob.size for blob in blobs]
        first, second = (dist(a.centre, b.centre) for a, b in pairwise(blobs))
        is_steady = max(sizes) < 1.2 * min(sizes) and 0 < second < 1.6 * first < 5 * side_px
        is_solid = all(blob.size > 0.7 * max(blob.box[2:]) for blob in blobs)
        return is_steady and is_solid and side_px < sizes[-1] < 2 * side_px


def follow(tracks: Sequence[Track], blobs: Sequence[Blob], frame: Frame, seconds: float, is_open: bool) -> list[Track]:
    """A track for each blob, continuing the nearest if any; and the rolling tracks that no blob continues."""
    followed, continued = [], []
    for blob in blobs:
        sources = [track for track in tracks if _may_continue(track, blob, seconds)]
        if source := min(sources, key=lambda track: dist(track.blob.centre, blob.centre), default=None):
            continued.append(source)
        track = source or Track(blob, seconds, (), is_open)
        path = track.path
        if blob.moving:
            earlier = () if blob.handled and not track.is_rolling else path[1 - MAX_SIGHTINGS :]
            path = (*earlier, Sighting(blob, frame[blob.pixels].copy()))
        still_since = math.inf if blob.moving else min(track.still_since, seconds)
        followed.append(Track(blob, seconds, path, track.in_the_open, still_since))
    return followed + [track for track in tracks if track.is_rolling and track not in continued]


def cut_face(frame: Frame, die: Die) -> Frame:
    """The middle of a die's top face."""
    return np.asarray(cv2.getRectSubPix(frame, (round(0.8 * die.side_px),) * 2, die.at), np.uint8)


def measure_body(face: Frame) -> Frame:
    """Its colour. Pips cover less than half of any face, so that is the median."""
    return np.asarray(np.median(face.reshape(-1, 3), axis=0), np.uint8)


def _may_continue(track: Track, blob: Blob, seconds: float) -> bool:
    """Whether a blob is near enough, and like enough in size, to be what the track was following."""
    gap, growth = dist(track.blob.centre, blob.centre) / blob.size, blob.size / track.blob.size
    if not blob.moving and gap < 0.5:  # a shadow may have joined it, or left it
        return 0.5 < growth < 2
    if not 0.6 < growth < 1.6:
        return False
    if blob.handled or not blob.moving or not track.blob.moving:  # it was not seen to get there by itself
        return gap < (1.5 if track.is_rolling and track.blob.moving else 0.5)
    return gap < min(MAX_SIZES_A_SECOND * (seconds - track.seconds), MAX_STEP_SIZES)


def _shows_body(sighting: Sighting, die: Die, face: Frame) -> bool:
    """Whether a fair part of a die's body is in the picture, other than where the die now lies."""
    difference = to_tones(sighting.picture) - to_tones(measure_body(face)[None, None])
    shade = difference.mean(axis=2)
    alike = (np.abs(shade) < MAX_SHADE_TONE) & (np.abs(difference - shade[..., None]).max(axis=2) < MAX_HUE_TONE)
    rows, columns = np.nonzero(alike)
    left, top, *_ = sighting.blob.box
    elsewhere = np.hypot(columns + left - die.at[0], rows + top - die.at[1]) > 0.7 * die.side_px
    return int(elsewhere.sum()) > 0.15 * die.side_px**2


def _shows_face(sighting: Sighting, face: Frame) -> bool:
    """Whether the picture has this face in it, the same way round."""
    if min(sighting.picture.shape[:2]) < len(face):
        return False
    return bool(cv2.matchTemplate(sighting.picture, face, cv2.TM_CCOEFF_NORMED).max() > MIN_SAME_FACE_CORRELATION)
