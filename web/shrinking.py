"""An uploaded picture, made small enough to keep. Only a child process may call this, since it decodes the picture."""

import io
from pathlib import Path

MAX_UPLOAD_BYTES = 40 * 2**20
MAX_SIDE_PIXELS = 1280
JPEG_QUALITY = 75
SHRINK_STEP = 0.8


def shrink(source: Path | bytes, max_bytes: int) -> bytes:
    """An upright JPEG within the limits, without the place where it was taken. Bytes have lost that already."""
    from PIL import Image, ImageOps  # the server itself may never need these, or OpenCV

    from calibration.decoding import open_photo

    with open_photo(source) as (_, opened):
        if isinstance(source, bytes) and max(opened.size) <= MAX_SIDE_PIXELS:
            opened.load()
            return source
        opened.draft("RGB", (MAX_SIDE_PIXELS, MAX_SIDE_PIXELS))
        image = opened.point(lambda level: level / 256) if opened.mode.startswith("I") else opened
        if image.mode not in ("RGB", "RGBA"):
            image = image.convert("RGBA")
        image.thumbnail((MAX_SIDE_PIXELS, MAX_SIDE_PIXELS))
        image = ImageOps.exif_transpose(image).convert("RGBA")
    paper = Image.new("RGB", image.size, "white")  # ink on nothing would otherwise be ink on black
    paper.paste(image, mask=image)
    while True:
        paper.save(jpeg := io.BytesIO(), "JPEG", quality=JPEG_QUALITY, optimize=True)
        if jpeg.tell() <= max_bytes:
            return jpeg.getvalue()
        paper = ImageOps.scale(paper, SHRINK_STEP)
