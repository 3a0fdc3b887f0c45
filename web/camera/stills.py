"""A frame held still or a photo from the phone: checking its reading, and setting the match by it."""

import secrets
import threading
from collections import deque

from flask import Blueprint, Response, request, url_for
from msgspec import Struct

from calibration.live import LiveCamera, advice, pictures
from calibration.live.still import Still
from calibration.photos import load_photo
from companion.errors import NotFound, Refused
from companion.games.teeny.arranging import Choice, arrange
from companion.games.teeny.setup import ATTACKS, SPEEDS
from companion.review.library.lenses.teeny import rows as position
from companion.table import Table
from web.bodies import accepts, json_body, json_response
from web.camera.shapes import Corners, Rows, as_shares, for_the_match, jpeg_response, sides_of, teeny_on
from web.gate import players_only

MOST_PHOTO_BYTES = 40 * 2**20
STILLS_HELD = 4


class _Correction(Struct):
    rows: Rows


class _Position(Struct):
    rows: Rows
    chosen: dict[str, Choice] = {}


class _Shelf:
    """The last few stills. Each is several megabytes, and is wanted only while a sheet is open."""

    def __init__(self) -> None:
        self._held: deque[tuple[str, Still]] = deque(maxlen=STILLS_HELD)

    def put(self, still: Still) -> str:
        self._held.append((name := secrets.token_hex(6), still))
        return name

    def get(self, name: str) -> Still:
        if still := dict(self._held.copy()).get(name):
            return still
        raise NotFound("The table no longer has that picture. Take another.")


def blueprint(camera: LiveCamera, table: Table) -> Blueprint:
    routes = Blueprint("stills", __name__)
    shelf = _Shelf()
    one_at_a_time = threading.Lock()  # decoding a large photo takes much of a Pi's memory

    def expected() -> Rows | None:
        return position(sitting.match.state) if (sitting := teeny_on(table)) else None

    def shown(still: Still) -> Response:
        name, reading = shelf.put(still), still.reading
        described = {
            "path": url_for(".from_camera") + f"/{name}",
            "rows": reading and reading.rows,
            "unsure": reading.unsure if reading else (),
            "corners": as_shares(still.frame, still.board),
            "advice": list(advice.about_the_picture(still)),
            "sides": sides_of(camera.calibration, table),
            "match": teeny_on(table) is not None,
        }
        return json_response(described, 201)

    @routes.post("/stills")
    def from_camera() -> Response:
        return shown(camera.held_still())

    @routes.post("/photos")
    @accepts(MOST_PHOTO_BYTES)
    def from_phone() -> Response:
        with one_at_a_time:
            frame = load_photo(request.get_data(cache=False)).frame
            return shown(Still.of_photo(frame, for_the_match(camera.calibration, table).colours, expected()))

    @routes.get("/stills/<name>/frame.jpg")
    @players_only
    def frame(name: str) -> Response:
        return jpeg_response(pictures.whole(shelf.get(name)))

    @routes.get("/stills/<name>/board.jpg")
    @players_only
    def board(name: str) -> Response:
        if not (still := shelf.get(name)).board:
            raise NotFound("No board was found in that picture.")
        return jpeg_response(pictures.from_above(still.frame, still.board))

    @routes.post("/stills/<name>/turn")
    def turn(name: str) -> Response:
        return shown(shelf.get(name).turned(1))

    @routes.post("/stills/<name>/corners")
    def corners(name: str) -> Response:
        return shown(shelf.get(name).with_corners(json_body(Corners, "The outline").corners, expected()))

    @routes.post("/stills/<name>/case")
    def case(name: str) -> Response:
        folder = camera.cases.add(shelf.get(name), json_body(_Correction, "The correction").rows)
        return json_response({"case": folder.name}, 201)

    @routes.post("/arrangement")
    def arrangement() -> Response:
        """Changes nothing. The page sends the commands as one tap, once the players have agreed to them."""
        wanted = json_body(_Position, "The position")
        if not (sitting := teeny_on(table)):
            raise Refused("There is no match of Teeny Tiny Skirmishing on the table.")
        proposal = arrange(sitting.match.state, wanted.rows, wanted.chosen)
        stats = {"attack": list(ATTACKS), "speed": list(SPEEDS)}
        return json_response(
            {"id": sitting.id, "revision": sitting.match.revision, "proposal": proposal, "stats": stats}
        )

    return routes
