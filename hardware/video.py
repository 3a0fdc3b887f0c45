"""A recording, in place of a camera."""

import math
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from companion.engine.errors import Malformed, NotFound

MIN_GAP_SECONDS = 0.06
"""Ten to fifteen frames a second show all that hands do. Any between are decoded, but never converted to colour."""

MISSING_END_SECONDS = 2.0
"""A container only estimates its length, and counts its sound as well."""

VIDEO_SUFFIXES = re.compile(r"\.(3gp|avi|h264|m4v|mjpe?g|mkv|mov|mp4|mpe?g|mts|ogv|ts|webm|wmv)", re.IGNORECASE)

os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # OpenCV reads this once, when anything first opens a video


def is_video(path: Path) -> bool:
    """Whether a file is named like a video. Its content is no guide: FFmpeg opens photos too, and it may be damaged."""
    return bool(VIDEO_SUFFIXES.fullmatch(path.suffix))


def open_capture(source: int | str, backend: int, *parameters: int) -> cv2.VideoCapture:
    """Opens a source in silence. OpenCV would log each retry, and FFmpeg each damaged frame and perhaps a password."""
    level = cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    try:
        return cv2.VideoCapture(source, backend, parameters)
    finally:
        cv2.utils.logging.setLogLevel(level)


class VideoFile:
    """A video that is known to open, and whose frames carry its own timestamps."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        if not self.path.is_file():
            raise NotFound(f"There is no video at {self.path}.")
        if not os.access(self.path, os.R_OK):
            raise Malformed(f"{self.path} cannot be opened: permission is denied.")
        capture = self._open()
        try:
            rate, count = capture.get(cv2.CAP_PROP_FPS), capture.get(cv2.CAP_PROP_FRAME_COUNT)
            if not (capture.grab() and capture.grab()):  # FFmpeg opens a photo as a video of one frame
                raise Malformed(f"{self.path} is not a video, or is cut off.")
        finally:
            capture.release()
        self._period = 1 / rate if rate > 0 else MIN_GAP_SECONDS
        self.duration: float = max(count, 0) * self._period
        """In seconds; 0 if the file does not say."""

    def frames(self, wanted: Callable[[float], bool] = lambda _: True) -> Iterator[tuple[float, NDArray[np.uint8]]]:
        """Each frame, in BGR, with its time in seconds. A file that stops short is refused where it stops.

        A frame whose time is not `wanted` is passed over, which saves a third of its cost.
        """
        capture = self._open()
        seconds = shown = -math.inf
        try:
            while capture.grab():
                stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                seconds = stamp if stamp > seconds else seconds + self._period  # a bare stream has no timestamps
                if seconds - shown >= MIN_GAP_SECONDS and wanted(seconds):
                    converted, frame = capture.retrieve()
                    if converted:
                        shown = seconds
                        yield seconds, np.asarray(frame, np.uint8)
        finally:
            capture.release()
        if seconds + self._period < self.duration - MISSING_END_SECONDS:
            raise Malformed(f"{self.path} is cut off after {seconds:.0f} of its {self.duration:.0f} seconds.")

    def frames_with_progress(self, wanted: Callable[[float], bool]) -> Iterator[tuple[float, NDArray[np.uint8]]]:
        """As `frames`, with a progress bar if there is a terminal to show it on."""
        total, layout = round(self.duration) or None, "{l_bar}{bar}| {n:.0f} of {total_fmt} s [{remaining}]"
        with tqdm(total=total, bar_format=layout, leave=False, disable=None) as progress:
            for seconds, frame in self.frames(wanted):
                progress.update(min(seconds, total or seconds) - progress.n)
                yield seconds, frame

    def _open(self) -> cv2.VideoCapture:
        # An absolute path cannot be mistaken for an address. More threads cost more CPU time and memory in all.
        return open_capture(str(self.path.absolute()), cv2.CAP_FFMPEG, cv2.CAP_PROP_N_THREADS, 1)
