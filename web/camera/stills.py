"""A frame held still or a photo from the phone: checking its reading, and setting the match by it."""

import secrets
import shutil
import threading

from flask import Blueprint, Response, request, url_for
from msgspec import Struct, structs

from calibration.live import LiveCamera, advice, pictures
from calibration.live.still import Still, read_upload
from companion.child import run_in_child
from companion.errors import NotFound, Refused
from companion.games.teeny.arranging import Choice, arrange
from companion.games.teeny.setup import ATTACKS, SPEEDS
from companion.review.library.lenses.teeny import rows as position
from companion.table import Table
from web.bodies import accepts, json_body, json_response
from web.camera.shapes import Corners, Rows, as_shares, for_the_match, jpeg_response, sides_of, teeny_on

MAX_PHOTO_BYTES = 40 * 2**20
READER_BYTES = 70 * 2**20
"""The memory that a child process needs to read the smallest photo. It checks for a larger one's itself."""
MAX_FRAMES, MAX_STILLS = 3, 64
"""A frame takes up to 6 MB. The stills that Turn and Place corners make of it share it."""


class _Adjustment(Struct):
    rows: Rows | None = None
    """The reading as the players have corrected it so far."""


class _Outline(Corners):
    rows: Rows | None = None


class _Correction(Struct):
    rows: Rows


class _Position(Struct):
    rows: Rows
    chosen: dict[str, Choice] = {}


class _StillCache:
    """The stills that phones have open. Those of the frame that was used longest ago make way."""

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

    def expected() -> Rows | None:
        return position(sitting.match.state) if (sitting := teeny_on(table)) else None

    def shown(still: Still, corrected: Rows | None = None) -> Response:
        name, reading = cache.put(still), still.reading
        described = {
            "path": url_for(".from_camera") + f"/{name}",
            "rows": reading and reading.rows,
            "corrected": corrected,
            "unsure": reading.unsure if reading else (),
            "corners": as_shares(still.frame, still.board),
            "advice": list(advice.about_the_picture(still)),
            "sides": sides_of(camera.calibration, table),
            "match": teeny_on(table) is not None,
        }
        return json_response(described, 201)

    def adjusted(before: Still, after: Still, corrected: Rows | None) -> Response:
        return shown(after, after.carry_corrections(before, corrected) if corrected else None)

    @routes.post("/stills")
    def from_camera() -> Response:
        return shown(camera.held_still())

    @routes.post("/photos")
    @accepts(MAX_PHOTO_BYTES)
    def from_phone() -> Response:
        with table.store.scratch() as folder:
            with (path := folder / "photo").open("wb") as file:
                shutil.copyfileobj(request.stream, file)
            colours = for_the_match(camera.calibration, table).colours
            still = run_in_child(read_upload, path, colours, expected(), what="The photo", needs_bytes=READER_BYTES)
        return shown(still)

    @routes.get("/stills/<name>/frame.jpg")
    def frame(name: str) -> Response:
        return jpeg_response(pictures.whole(cache.get(name)))

    @routes.get("/stills/<name>/board.jpg")
    def board(name: str) -> Response:
        if not (still := cache.get(name)).board:
            raise NotFound("No board was found in that picture.")
        return jpeg_response(pictures.from_above(still.frame, still.board))

    @routes.post("/stills/<name>/turn")
    def turn(name: str) -> Response:
        rows = json_body(_Adjustment, "The turn").rows if request.get_data() else None
        return adjusted(before := cache.get(name), before.turned(1), rows)

    @routes.post("/stills/<name>/corners")
    def corners(name: str) -> Response:
        outline = json_body(_Outline, "The outline")
        before = cache.get(name)
        after = run_in_child(
            before.with_corners, outline.corners, expected(), what="The photo", needs_bytes=READER_BYTES
        )
        return adjusted(before, structs.replace(after, frame=before.frame), outline.rows)

    @routes.post("/stills/<name>/case")
    def case(name: str) -> Response:
        folder = camera.cases.add(cache.get(name), json_body(_Correction, "The correction").rows)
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
