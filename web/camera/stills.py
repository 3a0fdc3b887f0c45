"""Stills, from the camera or a phone: checking a reading, and saving one that was wrong."""

import secrets
import threading
from typing import Annotated

import numpy as np
from flask import Blueprint, Response, request, url_for
from msgspec import Meta, Struct

from calibration.board import Board, Frame
from calibration.decoding import MAX_UPLOAD_BYTES, decode_upload
from calibration.live import LiveCamera, advice, pictures
from calibration.live.calibration import Calibration
from calibration.live.still import Still
from calibration.photos import as_frame
from companion import jobs
from companion.engine.errors import NotFound, Refused
from companion.engine.signals import LOOK_SCALE
from companion.engine.squares import Rows
from companion.engine.values import SIDES
from companion.table import LiveMatch, Table
from web.bodies import CheckedRows, accepts, jpeg_response, json_body, json_response
from web.transfers import spooled_body

Share = Annotated[float, Meta(ge=0, le=1)]
"""A fraction of a picture's width or height, so that the page need not know its size."""


class Corners(Struct):
    corners: Annotated[list[tuple[Share, Share]], Meta(min_length=4, max_length=4)]


def as_shares(frame: Frame, board: Board | None) -> list[list[float]] | None:
    if not board:
        return None
    shares: list[list[float]] = np.clip((np.array(board.corners) + 0.5) / frame.shape[1::-1], 0, 1).round(4).tolist()
    return shares


def match_on_board(table: Table) -> LiveMatch | None:
    """The table's match, if it is of a game that is played on the squares."""
    live = table.snapshot.live
    return live if live and live.match.game.board_rows(live.match.state) else None


def in_match_colours(calibration: Calibration, table: Table) -> Calibration:
    """The calibration in the match's colours, which it learns by itself only while frames are coming."""
    if not (live := table.snapshot.live):
        return calibration
    colours = live.match.outline.colours
    return calibration.named((colours["A"], colours["B"]))


def sides_of(calibration: Calibration, table: Table) -> dict[str, dict[str, str]]:
    """Each side's name, its colour as the camera has it, and how the camera came by that."""
    calibration, live = in_match_colours(calibration, table), table.snapshot.live
    return {
        side: {
            "name": live.match.outline.names[side] if live else name.capitalize(),
            "colour": colour.hex,
            "source": "shown" if name in calibration.shown else "named",
        }
        for side, name, colour in zip(SIDES, calibration.names, calibration.colours, strict=True)
    }


MIN_DECODER_BYTES = 24 * 2**20
"""The memory that a child needs to decode an ordinary JPEG. It checks for a costlier photo's itself."""
MAX_FRAMES, MAX_STILLS = 3, 64
"""A frame takes up to 6 MB. The stills that Turn and Place corners make of it share it."""


class _Adjustment(Struct):
    rows: CheckedRows | None = None
    """The reading as the players have corrected it so far."""


class _Outline(Corners):
    rows: CheckedRows | None = None


class _Correction(Struct):
    rows: CheckedRows


class _StillCache:
    """The stills that phones have open. When it is full, those of the least recently used frame are dropped."""

    def __init__(self) -> None:
        self._stills: dict[str, Still] = {}
        self._lock = threading.Lock()

    def put(self, still: Still) -> str:
        with self._lock:
            self._stills[name := secrets.token_hex(6)] = still
            while (
                len(self._stills) > MAX_STILLS or len({id(each.frame) for each in self._stills.values()}) > MAX_FRAMES
            ):
                del self._stills[next(iter(self._stills))]
        return name

    def get(self, name: str) -> Still:
        with self._lock:
            if name not in self._stills:
                raise NotFound("The table no longer has that picture. Take another.")
            still = self._stills[name] = self._stills.pop(name)
        return still


def blueprint(camera: LiveCamera, table: Table) -> Blueprint:
    routes = Blueprint("stills", __name__)
    cache = _StillCache()
    # A still is read here, as the camera's frames are, since a child would have to load OpenCV and the network again.
    one_at_a_time = threading.Lock()

    def expected() -> Rows | None:
        return live.match.game.board_rows(live.match.state) if (live := match_on_board(table)) else None

    def shown(still: Still, corrected: Rows | None = None) -> Response:
        name, reading = cache.put(still), still.reading
        described = {
            "path": url_for(".from_camera") + f"/{name}",
            "rows": reading and reading.rows,
            "corrected": corrected,
            "unsure": reading.unsure if reading else (),
            "corners": as_shares(still.frame, still.board),
            "advice": list(advice.picture_advice(still)),
            "sides": sides_of(camera.calibration, table),
            "match": match_on_board(table) is not None,
        }
        return json_response(described, 201)

    def adjusted(before: Still, after: Still, corrected: Rows | None) -> Response:
        return shown(after, after.carry_corrections(before, corrected) if corrected else None)

    @routes.post("/stills")
    def from_camera() -> Response:
        return shown(camera.freeze())

    @routes.post("/photos")
    @accepts(MAX_UPLOAD_BYTES)
    def from_phone() -> Response:
        with spooled_body(table.store) as path:
            frame = as_frame(*jobs.run(decode_upload, path, what="The photo", needs_bytes=MIN_DECODER_BYTES))
        colours = in_match_colours(camera.calibration, table).colours
        alike = bool((live := match_on_board(table)) and live.match.outline.alike)
        with one_at_a_time:
            return shown(Still.of_photo(frame, colours, expected(), alike))

    @routes.get("/stills/<name>/frame.jpg")
    def frame(name: str) -> Response:
        return jpeg_response(pictures.whole(cache.get(name)))

    @routes.get("/stills/<name>/board.jpg")
    def board(name: str) -> Response:
        if not (still := cache.get(name)).board:
            raise NotFound("No board was found in that picture.")
        return jpeg_response(pictures.from_above(still.frame, still.board))

    @routes.get("/stills/<name>/lineup")
    def lineup(name: str) -> Response:
        """The look and the face of each mini, from the left of the picture, and its nearest row first."""
        still = cache.get(name)
        still = still.turned(still.quarters_to_upright)
        if not (still.board and still.reading):
            raise Refused(still.trouble or "No board was found in that picture.")
        squares = sorted(np.argwhere(still.reading.letters != ".").tolist(), key=lambda square: -square[0])
        looks = np.rint(LOOK_SCALE * still.reading.looks).astype(int)
        return json_response(
            [
                {
                    "look": looks[row, column].tolist(),
                    "portrait": pictures.portrait(still.frame, still.board, row, column),
                }
                for row, column in squares
            ]
        )

    @routes.post("/stills/<name>/turn")
    def turn(name: str) -> Response:
        rows = json_body(_Adjustment, "The turn").rows if request.get_data() else None
        return adjusted(before := cache.get(name), before.turned(1), rows)

    @routes.post("/stills/<name>/corners")
    def corners(name: str) -> Response:
        outline = json_body(_Outline, "The outline")
        with one_at_a_time:
            return adjusted(before := cache.get(name), before.with_corners(outline.corners, expected()), outline.rows)

    @routes.post("/stills/<name>/case")
    def case(name: str) -> Response:
        folder = camera.cases.add(cache.get(name), json_body(_Correction, "The correction").rows)
        return json_response({"case": folder.name}, 201)

    return routes
