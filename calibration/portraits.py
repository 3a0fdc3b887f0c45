"""A mini's portrait, from a photo as a phone takes it. Run it in a child process: the photo may be huge."""

from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

from calibration.decoding import open_photo


def make_portrait(photo: Path | bytes, pixels: int, quality: int, max_bytes: int) -> bytes:
    """The upright middle of a photo as a square JPEG, without its metadata. Raises Malformed or TooLarge.

    Bytes that are such a portrait already are returned unchanged, so that sharing one never blurs it.
    """
    with open_photo(photo, of_board=False) as (_, image):
        is_portrait = (image.format, image.mode, image.size) == ("JPEG", "RGB", (pixels, pixels))
        image.draft("RGB", (pixels, pixels))
        image.load()
        if isinstance(photo, bytes) and is_portrait and len(photo) <= max_bytes and not image.getexif():
            return photo
        if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip rather than scale
            image = image.point(lambda level: level / 256)
        if image.mode != "RGB":
            image = image.convert("RGBA")
        # It is turned after it is shrunk, since turning makes a second copy.
        small = ImageOps.exif_transpose(ImageOps.fit(image, (pixels, pixels), Image.Resampling.LANCZOS))
    face = Image.new("RGB", small.size, "white")
    face.paste(small, mask=small if small.mode == "RGBA" else None)
    face.save(jpeg := BytesIO(), "JPEG", quality=quality)
    return jpeg.getvalue()
