"""The camera's page: calibration, photos from a phone, and readings that were wrong."""

from tempfile import TemporaryFile
from typing import Literal

from flask import Blueprint, Response, render_template, send_file
from msgspec import Struct

from calibration.colours import parse_colour
from calibration.live import LiveCamera, pictures
from companion.games.words import Name, Side
from companion.signals import View
from companion.table import Table
from web.bodies import json_body, json_response
from web.camera import stills
from web.camera.shapes import Corners, as_shares, jpeg_response, sides_of
from web.gate import players_only
from web.shell import Link, add_link

Sight = Literal["none", "searching", "hidden", "clear"]


class _Paint(Struct):
    side: Side
    colour: Name


def blueprint(camera: LiveCamera, table: Table) -> Blueprint:
    """For players only, since the camera may see more of the room than the board."""
    pages = Blueprint("camera", __name__, url_prefix="/camera")
    blurb = "See what it reads and set it up, or read the board from a photo."
    add_link(pages, Link("Camera and photos", "camera.page", blurb=blurb, order=20, players_only=True))
    pages.register_blueprint(stills.blueprint(camera, table))

    @pages.get("")
    @players_only
    def page() -> str:
        return render_template("camera/page.html")

    @pages.get("/status")
    @players_only
    def status() -> Response:
        still, calibration = camera.still, camera.calibration
        return json_response(
            {
                "sight": _sight(camera),
                "advice": camera.advice(),
                "rows": still and still.reading and still.reading.rows,
                "unsure": still.reading.unsure if still and still.reading else (),
                "corners": as_shares(still.frame, still.board or calibration.board) if still else None,
                "sides": sides_of(calibration, table),
                "cases": len(camera.cases.all()),
            }
        )

    @pages.get("/preview.jpg")
    @players_only
    def preview() -> Response:
        return jpeg_response(pictures.preview(still)) if (still := camera.still) else Response(status=204)

    @pages.post("/turn")
    def turn() -> Response:
        camera.turn()
        return status()

    @pages.post("/corners")
    def corners() -> Response:
        camera.place_corners(json_body(Corners, "The outline").corners)
        return status()

    @pages.post("/paint")
    def paint() -> Response:
        shown = json_body(_Paint, "The paint")
        camera.show_paint(shown.side, parse_colour(shown.colour))
        return status()

    @pages.delete("/calibration")
    def start_afresh() -> Response:
        camera.start_afresh()
        return status()

    @pages.get("/cases.zip")
    @players_only
    def download_cases() -> Response:
        packed = TemporaryFile(dir=table.store.folder)  # noqa: SIM115 - the response closes it
        camera.cases.pack(packed)
        packed.seek(0)
        return send_file(packed, as_attachment=True, download_name="cases.zip")

    @pages.delete("/cases")
    def delete_cases() -> Response:
        camera.cases.clear()
        return status()

    return pages


def _sight(camera: LiveCamera) -> Sight:
    still, signal = camera.still, camera.signal
    if not still:
        return "none"
    if not still.board:
        return "searching"
    return "hidden" if isinstance(signal, View) and signal.rows is None else "clear"
