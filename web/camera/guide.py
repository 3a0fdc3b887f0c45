""" "Follow my board": the page that leads from no camera to a table that is ready to play."""

from flask import Blueprint, Response, render_template

from calibration.live import LiveCamera
from calibration.live.bases import name_bases
from companion.table import Table
from web.bodies import json_response
from web.shell import Link, Place, add_link


def blueprint(camera: LiveCamera, table: Table) -> Blueprint:
    routes = Blueprint("guide", __name__, url_prefix="/guide")
    blurb = "Any phone can be the camera that follows your minis and reads your dice."
    places: tuple[Place, ...] = "home", "more"
    for place in places:
        add_link(routes, Link("Follow my board", "camera.guide.page", place, blurb, order=5, players_only=True))

    @routes.get("")
    def page() -> str:
        return render_template("camera/guide.html")

    @routes.post("/bases")
    def bases() -> Response:
        """The colours of the bases in view, as `name_bases` gives them, and how many minis it went by."""
        still = camera.freeze()
        if not (still.board and still.reading):
            return json_response({"colours": [], "minis": 0})
        minis = still.reading.letters != "."
        names, live = name_bases(still.frame, still.board, minis), table.snapshot.live
        if len(names) == 2 and (not live or live.match.outline.winner):  # so that the picture's badges agree
            camera.expect((names[0], names[1]), None)
        return json_response({"colours": names, "minis": int(minis.sum())})

    return routes
