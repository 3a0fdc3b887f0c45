"""A photo or drawing as a battlefield's map. Only a child process decodes one."""

import io
from pathlib import Path

from flask import Blueprint, Response

from companion import jobs
from companion.engine.errors import Malformed
from companion.games.narrative.rules.setup import MAX_PICTURE_BYTES
from companion.table import Table
from web.bodies import accepts, jpeg_response, json_response
from web.narrative.battles import find_battle
from web.transfers import spooled_body

MAX_UPLOAD_BYTES = 40 * 2**20
MAX_SIDE_PIXELS = 1280
JPEG_QUALITY = 75
SHRINK_STEP = 0.8
MAP_CACHE_SECONDS = 24 * 3600
"""A battle's map never changes."""


def add_routes(narrative: Blueprint, table: Table) -> None:
    @narrative.post("/api/narrative/pictures")
    @accepts(MAX_UPLOAD_BYTES)
    def prepare_picture() -> Response:
        """Returns the picture in the body as a battlefield holds it. Nothing is stored."""
        with spooled_body(table.store) as path:
            return json_response({"picture": jobs.run(_as_map, path, what="The picture")})

    @narrative.get("/api/narrative/battles/<match_id>/picture")
    def picture(match_id: str) -> Response:
        return jpeg_response(find_battle(table, match_id).setup.picture, MAP_CACHE_SECONDS)


def fit_picture(jpeg: bytes) -> bytes:
    """Returns the picture that came in a list, shrunk if it must be. Raises Malformed or TooLarge."""
    try:
        return jobs.run(_as_map, jpeg, what="The map's picture")
    except Malformed as error:
        raise Malformed(f"The map's picture cannot be used. {error}") from None


def _as_map(source: Path | bytes) -> bytes:
    """An upright JPEG within the limits, without the place where it was taken. A list's has lost that already."""
    from PIL import Image, ImageOps  # the server itself may never need these, or OpenCV

    from calibration.photos import open_photo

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
        if jpeg.tell() <= MAX_PICTURE_BYTES:
            return jpeg.getvalue()
        paper = ImageOps.scale(paper, SHRINK_STEP)
