"""Decodes photos as people have them, and shrinks those that are uploaded.

An upload may be huge, so a job does that. This module loads neither NumPy nor OpenCV, which keeps its child small.
"""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import IO

from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from companion.engine.errors import Malformed, NotFound, TooLarge
from companion.jobs.child import require_memory

MAX_MEGAPIXELS = 70
MIN_SIDE_PIXELS, MAX_SIDE_PIXELS = 120, 2048
"""Of a photo of a board, once it has been shrunk. A larger one would show no more of a base."""
MIN_UPLOAD_PIXELS, MAX_UPLOAD_PIXELS = 1000, 1280
"""An uploaded photo is shrunk to between these along its longer side, which is about a camera's frame."""
MAX_UPLOAD_BYTES = 40 * 2**20
KEPT_QUALITY, SHRINK_STEP = 75, 0.8
DECODER_BYTES_A_PIXEL: dict[tuple[str | None, str], int] = {("PNG", "RGB"): 4, ("HEIF", "RGB"): 5, ("WEBP", "RGBA"): 16}
USUAL_BYTES_A_PIXEL = 8
"""Any other photo is held twice, as decoded and as RGB."""
DAMAGED = "The photo is cut off or damaged."
TOO_LARGE = f"The photo has more than {MAX_MEGAPIXELS} megapixels."


def decode(file: IO[bytes], image: Image.Image, min_pixels: int) -> Image.Image:
    """An opened photo, upright and in RGB. It is shrunk by a whole factor that leaves its longer side `min_pixels`."""
    longest = max(image.size)
    # A JPEG is then decoded straight to a half, a quarter or an eighth.
    image.draft("RGB", (max(1, image.width * min_pixels // longest), max(1, image.height * min_pixels // longest)))
    if (image.format, image.mode) == ("WEBP", "RGB"):
        image = _decode_webp(file, max(1, longest // min_pixels))
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip rather than scale
        image = image.point(lambda level: level / 256)
    if image.mode != (mode := "RGBA" if image.has_transparency_data else "RGB"):
        image = image.convert(mode)
    if (times := max(image.size) // min_pixels) > 1:
        image = image.reduce(times)
    ImageOps.exif_transpose(image, in_place=True)  # only now, since turning makes a second copy
    if mode == "RGB":
        return image
    paper = Image.new("RGB", image.size, "white")  # ink on nothing would otherwise be ink on black
    paper.paste(image, mask=image)
    return paper


def decode_upload(path: Path) -> tuple[tuple[int, int], bytes]:
    """A photo of a board as its size and its blue, green and red bytes, if there is memory enough to decode it."""
    with open_photo(path) as (file, image):
        require_memory(2 * path.stat().st_size + _estimate_memory(image), "The photo")
        small = decode(file, image, MIN_UPLOAD_PIXELS)
        small.thumbnail((MAX_UPLOAD_PIXELS, MAX_UPLOAD_PIXELS))
        return small.size, small.tobytes("raw", "BGR")


def shrink(source: Path | bytes, max_bytes: int) -> bytes:
    """An upright JPEG within the limits, without the place where it was taken. Bytes have lost that already."""
    with open_photo(source) as (file, image):
        if isinstance(source, bytes) and max(image.size) <= MAX_UPLOAD_PIXELS:
            image.load()
            return source
        small = decode(file, image, MAX_UPLOAD_PIXELS)
        small.thumbnail((MAX_UPLOAD_PIXELS, MAX_UPLOAD_PIXELS))
        while len(jpeg := _encode(small, KEPT_QUALITY)) > max_bytes:
            small = ImageOps.scale(small, SHRINK_STEP)
        return jpeg


def make_portrait(source: Path | bytes, pixels: int, quality: int, max_bytes: int) -> bytes:
    """The upright middle of a photo as a square JPEG, without its metadata.

    Bytes that are such a portrait already are returned unchanged, so that sharing one never blurs it.
    """
    with open_photo(source, of_board=False) as (file, image):
        is_portrait = (image.format, image.mode, image.size) == ("JPEG", "RGB", (pixels, pixels))
        if isinstance(source, bytes) and is_portrait and len(source) <= max_bytes and not image.getexif():
            image.load()
            return source
        small = decode(file, image, 2 * pixels * max(image.size) // min(image.size))
        return _encode(ImageOps.fit(small, (pixels, pixels), Image.Resampling.LANCZOS), quality)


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
            with _identify(file) as image:
                _check_size(*image.size, of_board)
                yield file, image
    except Image.DecompressionBombError as error:
        raise TooLarge(TOO_LARGE) from error
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError) as error:  # each decoder has its own habit
        raise Malformed(DAMAGED) from error


def _identify(file: IO[bytes]) -> Image.Image:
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


def _check_size(width: int, height: int, of_board: bool) -> None:
    if width * height > MAX_MEGAPIXELS * 1e6:
        raise TooLarge(TOO_LARGE)
    if of_board and min(width, height) < MIN_SIDE_PIXELS * max(1, max(width, height) / MAX_SIDE_PIXELS):
        raise Malformed(f"At {width}×{height} pixels, the photo is too small or too narrow to show a board.")


def _encode(image: Image.Image, quality: int) -> bytes:
    image.info.clear()  # or Pillow would carry a comment over, which may say where the photo was taken
    image.save(jpeg := BytesIO(), "JPEG", quality=quality, optimize=True)
    return jpeg.getvalue()


def _estimate_memory(image: Image.Image) -> int:
    pixels = image.width * image.height
    if not isinstance(image, JpegImageFile):
        return pixels * DECODER_BYTES_A_PIXEL.get((image.format, image.mode), USUAL_BYTES_A_PIXEL)
    # A progressive one holds every coefficient, of two bytes, until its last scan.
    return pixels * 2 * len(image.getbands()) if image.info.get("progressive") else 0


def _decode_webp(file: IO[bytes], reduction: int) -> Image.Image:
    """Pillow's decoder holds four copies of a photo, which at 50 megapixels is more memory than a small Pi has."""
    import cv2
    import numpy as np

    file.seek(0)
    if (rgb := cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_COLOR_RGB)) is None:
        raise Malformed(DAMAGED)
    size = (math.ceil(rgb.shape[1] / reduction), math.ceil(rgb.shape[0] / reduction))
    return Image.fromarray(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA))
