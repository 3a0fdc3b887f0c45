"""The camera's pages: the guide to setting it up, calibration, dice, photos, and readings that were wrong."""

from typing import Annotated, Literal, Protocol

from flask import Blueprint, Response, render_template, request
from msgspec import Meta, Struct

from calibration.colours import parse_colour
from calibration.live import LiveCamera, pictures
from companion.engine.errors import Refused
from companion.engine.signals import View
from companion.engine.values import Name, Side
from companion.table import Table
from web.bodies import jpeg_response, json_body, json_response
from web.camera import dice, guide, phones, stills
from web.camera.stills import Corners, as_shares, match_on_board, sides_of
from web.certificate import Certificate
from web.shell import Link, add_link, add_panel

Visibility = Literal["none", "searching", "hidden", "clear"]


class _Paint(Struct):
    side: Side
    colour: Name


class _Turn(Struct):
    revision: int | None = None
    quarters: Annotated[int, Meta(ge=1, le=3)] = 1


class _Source(Struct):
    camera: str


class _Mirror(Struct):
    mirrored: bool


class Selector(phones.Phones, Protocol):
    """The cameras that the table could use, each known by an id."""

    chosen: str

    def find(self) -> dict[str, str]: ...
    def choose(self, camera: str) -> None: ...
    def settle(self) -> None: ...


def blueprint(
    camera: LiveCamera, table: Table, selector: Selector | None = None, certificate: Certificate | None = None
) -> Blueprint:
    """The camera's pages, which are for players only, since the camera may see more of the room than the board.

    With no `selector`, the settings have switched the camera off, and the page cannot switch one on.
    """
    pages = Blueprint("camera", __name__, url_prefix="/camera")
    blurb = "See what it reads and set it up, or read the board from a photo."
    add_link(pages, Link("Camera and photos", "camera.page", blurb=blurb, order=20, players_only=True))
    pages.register_blueprint(stills.blueprint(camera, table))
    pages.register_blueprint(dice.blueprint(camera, table))
    if selector and certificate:
        add_panel(pages, "camera/status.html")
        pages.register_blueprint(guide.blueprint(camera, table))
        pages.register_blueprint(phones.blueprint(selector, certificate))

    @pages.get("")
    def page() -> str:
        return render_template("camera/page.html")

    @pages.get("/status")
    def status() -> Response:
        still, calibration = camera.still, camera.calibration
        return json_response(
            {
                "sight": _visibility(camera),
                "advice": camera.advice(),
                "rows": still and still.reading and still.reading.rows,
                "unsure": still.reading.unsure if still and still.reading else (),
                "corners": as_shares(still.frame, still.board or calibration.board) if still else None,
                "sides": sides_of(calibration, table),
                "cases": len(camera.cases.all()),
                "camera": selector.chosen if selector else None,
                "mirrored": calibration.mirrored,
                "revision": camera.revision,
                "playing": bool((live := match_on_board(table)) and not live.match.outline.winner),
            }
        )

    @pages.get("/preview.jpg")
    def preview() -> Response:
        if not (still := camera.still):
            return Response(status=204)
        is_whole = "whole" in request.args
        return jpeg_response(pictures.whole(still, pictures.PREVIEW_PIXELS) if is_whole else pictures.preview(still))

    @pages.get("/thumbnail.jpg")
    def thumbnail() -> Response:
        return jpeg_response(pictures.thumbnail(still)) if (still := camera.still) else Response(status=204)

    @pages.get("/sources")
    def sources() -> Response:
        found = selector.find() if selector else {}
        return json_response([{"id": source, "name": name} for source, name in found.items()])

    @pages.post("/source")
    def choose_source() -> Response:
        if not selector:
            raise Refused("The camera is switched off in the settings.")
        selector.choose(json_body(_Source, "The choice").camera)
        return status()

    @pages.post("/mirror")
    def mirror() -> Response:
        camera.set_mirrored(json_body(_Mirror, "The switch").mirrored)
        return status()

    @pages.post("/turn")
    def turn() -> Response:
        asked = json_body(_Turn, "The turn") if request.get_data() else _Turn()
        camera.turn(asked.revision, asked.quarters)
        return status()

    @pages.post("/corners")
    def corners() -> Response:
        camera.place_corners(json_body(Corners, "The outline").corners)
        return status()

    @pages.post("/paint")
    def paint() -> Response:
        shown = json_body(_Paint, "The paint")
        camera.set_colour(shown.side, parse_colour(shown.colour))
        return status()

    @pages.delete("/calibration")
    def start_afresh() -> Response:
        camera.start_afresh()
        if selector:
            selector.settle()
        return status()

    @pages.get("/cases.zip")
    def download_cases() -> Response:
        headers = {"Content-Disposition": "attachment; filename=cases.zip"}
        return Response(camera.cases.pack(), mimetype="application/zip", headers=headers)

    @pages.delete("/cases")
    def delete_cases() -> Response:
        camera.cases.clear()
        return status()

    return pages


def _visibility(camera: LiveCamera) -> Visibility:
    still, signal = camera.still, camera.signal
    if not still:
        return "none"
    if not still.board:
        return "searching"
    return "hidden" if isinstance(signal, View) and not signal.is_settled else "clear"
