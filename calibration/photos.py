"""Photos turned into frames, and frames into JPEGs."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from calibration.board import Frame
from calibration.colours import Colours
from calibration.decoding import MAX_SIDE_PIXELS, decode, open_photo
from calibration.pixels import shrunk
from companion.engine.errors import Malformed

ENOUGH_PIXELS = 1500
"""Along a photo's longer side."""
GREYISH = 60
"""The most that the parts of a colour such as black, white or ivory differ by."""


class Photo(NamedTuple):
    """`frame` is upright, and `scale` times the size of the photo."""

    frame: Frame
    scale: float


def load_photo(source: Path | bytes) -> Photo:
    """A JPEG, PNG, WebP or HEIC, known by its content and not by its name."""
    with open_photo(source) as (file, image):
        longest = max(image.size)
        decoded = decode(file, image, ENOUGH_PIXELS)
        frame = as_frame(decoded.size, decoded.tobytes("raw", "BGR"))
    frame = shrunk(frame, MAX_SIDE_PIXELS / max(frame.shape[:2]))
    return Photo(frame, max(frame.shape[:2]) / longest)


def as_frame(size: tuple[int, int], bgr: bytes) -> Frame:
    width, height = size
    return np.frombuffer(bgr, np.uint8).reshape(height, width, 3)


def check_colour(frame: Frame, colours: Colours) -> None:
    """In shades of grey, red and blue bases look alike, and would all be given to one side."""
    if not np.ptp(frame[::16, ::16], axis=-1).any() and any(np.ptp(each.bgr) > GREYISH for each in colours):
        raise Malformed("The photo is black and white, so the two sides cannot be told apart.")


def as_jpeg(frame: Frame, quality: int = 85) -> bytes:
    return cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
