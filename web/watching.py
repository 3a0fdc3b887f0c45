"""The big screen: the match as a watcher sees it, with the camera's view of the board if the players allow it."""

from flask import Blueprint, current_app, g, redirect, request, url_for
from werkzeug import Response

from calibration.live import LiveCamera, pictures
from companion.library.seasons import Seasons
from companion.table import Table
from web.auth import CAMERA_IS_SHARED
from web.bodies import jpeg_response
from web.home import render_match
from web.seats import Seats
from web.shell import Link, add_link, add_panel


def blueprint(table: Table, camera: LiveCamera) -> Blueprint:
    """The big screen's routes. The camera is private again at each start: the table may be in another room by then."""
    watching = Blueprint("watching", __name__, url_prefix="/watch")
    blurb = "The match, or all of them, to fill a TV or a tablet on its side."
    add_link(watching, Link("Big screen", "watching.big_screen", blurb=blurb, order=15))
    add_panel(watching, "watching.html")

    @watching.app_template_global()
    def camera_is_shared() -> bool:
        return bool(current_app.config.get(CAMERA_IS_SHARED))

    @watching.get("")
    def big_screen() -> str | Response:
        """The table's match, unless it is a club night."""
        seasons, seats = Seasons(table.store.documents), Seats.of(table)
        key = next(filter(None, map(seasons.find_key, seats.in_play)), None)
        if key or not seats.is_table_alone:
            return redirect(url_for("seasons.big_screen", key=key))
        g.big_screen = True
        return render_match(table, table.snapshot.live)

    @watching.post("/camera")
    def share_camera() -> Response:
        current_app.config[CAMERA_IS_SHARED] = request.form.get("shared") == "yes"
        return redirect(url_for("joining.invite"), 303)

    @watching.get("/board.jpg")
    def board() -> Response:
        """Only the board, from above: the rest of the frame may show the room."""
        still = camera.still
        if not (camera_is_shared() and still and still.board):
            return Response(status=204)
        return jpeg_response(pictures.from_above(still.frame, still.board))

    return watching
