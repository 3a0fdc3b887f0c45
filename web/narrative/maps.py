"""A photo or drawing as a battlefield's map. Only a child process decodes one."""

from flask import Blueprint, Response

from companion import jobs
from companion.engine.errors import Malformed
from companion.games.narrative.rules.setup import MAX_PICTURE_BYTES
from companion.table import Table
from web.bodies import accepts, jpeg_response, json_response
from web.narrative.battles import find_battle
from web.shrinking import MAX_UPLOAD_BYTES, shrink
from web.transfers import spooled_body

MAP_CACHE_SECONDS = 24 * 3600
"""A battle's map never changes."""


def add_routes(narrative: Blueprint, table: Table) -> None:
    @narrative.post("/api/narrative/pictures")
    @accepts(MAX_UPLOAD_BYTES)
    def prepare_picture() -> Response:
        """Returns the picture in the body as a battlefield holds it. Nothing is stored."""
        with spooled_body(table.store) as path:
            return json_response({"picture": jobs.run(shrink, path, MAX_PICTURE_BYTES, what="The picture")})

    @narrative.get("/api/narrative/battles/<match_id>/picture")
    def picture(match_id: str) -> Response:
        return jpeg_response(find_battle(table, match_id).setup.picture, MAP_CACHE_SECONDS)


def fit_picture(jpeg: bytes) -> bytes:
    """Returns the picture that came in a list, shrunk if it must be. Raises Malformed or TooLarge."""
    try:
        return jobs.run(shrink, jpeg, MAX_PICTURE_BYTES, what="The map's picture")
    except Malformed as error:
        raise Malformed(f"The map's picture cannot be used. {error}") from None
