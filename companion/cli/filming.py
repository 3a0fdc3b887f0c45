"""A video as `watch`'s camera: its frames go through the same watcher as a live camera's."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
from tqdm import tqdm

from calibration.board import Frame
from calibration.colours import parse_colour
from calibration.watching import Watcher
from companion.errors import Malformed
from companion.match import Match
from companion.review.library.photographer import Photographer
from companion.signals import Blind, View
from companion.store.pictures import Pictures
from companion.table import Sitting
from hardware.video import VideoFile


class Shot(NamedTuple):
    seconds: float
    frame: Frame


class Film:
    def __init__(self, path: Path, match: Match, pictures: Pictures | None) -> None:
        cv2.setNumThreads(1)  # the pictures are small: more threads would cost more than they save
        colours = match.outline.colours
        self._video = VideoFile(path)
        self._watcher = Watcher((parse_colour(colours["A"]), parse_colour(colours["B"])))
        self._photographer = Photographer(pictures) if pictures else None

    def shots(self) -> Iterator[Shot]:
        """With a progress bar, if there is a terminal to show it on."""
        total, layout = round(self._video.duration) or None, "{l_bar}{bar}| {n:.0f} of {total_fmt} s [{remaining}]"
        with tqdm(total=total, bar_format=layout, leave=False, disable=None) as progress:
            for seconds, frame in self._video.frames(self._watcher.wants):
                progress.update(min(seconds, total or seconds) - progress.n)
                yield Shot(seconds, frame)
        if not self._watcher.board:
            raise Malformed(f"{self._video.path}: {self._watcher.trouble}")

    def see(self, shot: Shot) -> View | Blind | None:
        """What has changed, if anything."""
        sight = self._watcher.see(shot.frame, shot.seconds)
        if sight and self._photographer:
            self._photographer.see(sight, self._watcher.picture)
        return sight

    def follow(self, sitting: Sitting) -> None:
        """Keeps whatever pictures the match now calls for."""
        if self._photographer:
            self._photographer.follow(sitting)
