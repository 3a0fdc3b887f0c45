"""Photos as people have them, turned into frames."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from calibration.board import Frame
from calibration.colours import Colours
from calibration.pixels import shrunk
from companion.engine.errors import Malformed, NotFound, TooLarge

MAX_MEGAPIXELS = 70
MIN_SIDE_PIXELS = 120
ENOUGH_PIXELS, KEPT_SIDE_PIXELS = 1500, 2048
"""A larger photo is shrunk to between these: it shows no more of a base, and a Pi has little memory."""
DECODER_BYTES_A_PIXEL: dict[tuple[str | None, str], int] = {("PNG", "RGB"): 4, ("HEIF", "RGB"): 5}
MAX_BYTES_A_PIXEL = 8
"""Any other photo is held twice, as decoded and as RGB."""
FRAME_BYTES_A_PIXEL = 10
READING_BYTES = 40 * 2**20
GREYISH = 60
"""The most that the parts of a colour such as black, white or ivory differ by."""
DAMAGED = "The photo is cut off or damaged."
TOO_LARGE = f"The photo has more than {MAX_MEGAPIXELS} megapixels."


class Photo(NamedTuple):
    """`frame` is upright, and `scale` times the size of the photo."""

    frame: Frame
    scale: float


def load_photo(source: Path | bytes) -> Photo:
    """A JPEG, PNG, WebP or HEIC, known by its content and not by its name."""
    with open_photo(source) as (file, image):
        longest = max(image.size)
        draft(image)
        frame = webp_frame(file) if image.format == "WEBP" else as_frame(image)
    frame = shrunk(frame, KEPT_SIDE_PIXELS / max(frame.shape[:2]))
    return Photo(frame, max(frame.shape[:2]) / longest)


def estimate_memory(path: Path) -> int:
    """About how many bytes it takes to load a photo and read its board, going by its header."""
    with open_photo(path) as (_, image):
        pixels = image.width * image.height
        if image.format == "JPEG":  # a progressive one holds every coefficient, of two bytes, until its last scan
            decoder_bytes = pixels * 2 * len(image.getbands()) if image.info.get("progressive") else 0
        else:
            decoder_bytes = pixels * DECODER_BYTES_A_PIXEL.get((image.format, image.mode), MAX_BYTES_A_PIXEL)
        draft(image)
        frame_pixels = image.width * image.height // reduction_of(image) ** 2
        return 2 * path.stat().st_size + decoder_bytes + max(FRAME_BYTES_A_PIXEL * frame_pixels, READING_BYTES)


@contextmanager
def open_photo(source: Path | bytes, of_board: bool = True) -> Iterator[tuple[IO[bytes], Image.Image]]:
    """Gives the file and its image, of which only the header is read yet. Any decoder's error becomes Malformed."""
    try:
        opened = BytesIO(source) if isinstance(source, bytes) else source.open("rb")
    except OSError as error:
        raise NotFound(f"The file cannot be opened: {(error.strerror or str(error)).lower()}.") from error
    try:
        with opened, warnings.catch_warnings(action="ignore"):  # Pillow warns of odd EXIF
            file = opened if opened.seekable() else BytesIO(opened.read())
            with identify(file) as image:
                check_size(*image.size, of_board)
                yield file, image
    except Image.DecompressionBombError as error:
        raise TooLarge(TOO_LARGE) from error
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError) as error:  # each decoder has its own habit
        raise Malformed(DAMAGED) from error


def identify(file: IO[bytes]) -> Image.Image:
    """Reads the header only."""
    if not file.read(1):
        raise Malformed("The file is empty.")
    formats = readable_formats()
    try:
        return Image.open(file, formats=formats)
    except UnidentifiedImageError as error:
        raise Malformed(
            "The file is not a JPEG, PNG, WebP or HEIC photo. If it was one, it is cut off or damaged."
            if "HEIF" in formats
            else "The file is not a JPEG, PNG or WebP photo. To read an iPhone's HEIC, install pillow-heif."
        ) from error


@cache
def readable_formats() -> tuple[str, ...]:
    """Pillow's names for them. HEIC's decoder is an optional extra, because its ready builds are under the GPL."""
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        return "JPEG", "PNG", "WEBP"
    register_heif_opener(thumbnails=False)
    return "JPEG", "PNG", "WEBP", "HEIF"


def check_size(width: int, height: int, of_board: bool) -> None:
    if width * height > MAX_MEGAPIXELS * 1e6:
        raise TooLarge(TOO_LARGE)
    if of_board and min(width, height) < MIN_SIDE_PIXELS * max(1, max(width, height) / KEPT_SIDE_PIXELS):
        raise Malformed(f"At {width}×{height} pixels, the photo is too small or too narrow to show a board.")


def draft(image: Image.Image) -> None:
    """Has a JPEG decoded straight to a half, a quarter or an eighth, if that leaves enough."""
    longest = max(image.size)
    image.draft("RGB", (image.width * ENOUGH_PIXELS // longest, image.height * ENOUGH_PIXELS // longest))


def reduction_of(image: Image.Image) -> int:
    return max(1, max(image.size) // ENOUGH_PIXELS)


def as_frame(image: Image.Image) -> Frame:
    """It is shrunk before it is turned, since turning makes a second copy."""
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip rather than scale
        image = image.point(lambda level: level / 256)
    if image.mode != "RGB":
        image = image.convert("RGB")
    if (times := reduction_of(image)) > 1:
        image = image.reduce(times)
    ImageOps.exif_transpose(image, in_place=True)
    return np.frombuffer(image.tobytes("raw", "BGR"), np.uint8).reshape(image.height, image.width, 3)


def webp_frame(file: IO[bytes]) -> Frame:
    """Pillow's decoder holds four copies of a photo, which at 50 megapixels is more memory than a small Pi has."""
    file.seek(0)
    if (frame := cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_COLOR)) is None:
        raise Malformed(DAMAGED)
    return frame


def check_colour(frame: Frame, colours: Colours) -> None:
    """In shades of grey, red and blue bases look alike, and would all be given to one side."""
    if not np.ptp(frame[::16, ::16], axis=-1).any() and any(np.ptp(each.bgr) > GREYISH for each in colours):
        raise Malformed("The photo is black and white, so the two sides cannot be told apart.")


def as_jpeg(frame: Frame, quality: int = 85) -> bytes:
    return cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
