""" "Follow my board": the page that leads from no camera to a table that is ready to play."""

from flask import Blueprint, Response, render_template

from calibration.live import LiveCamera
from web.bodies import json_response
from web.shell import Link, Place, add_link


def blueprint(camera: LiveCamera) -> Blueprint:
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
        """Names the two sides' colours from the minis in view. A match in play keeps its own."""
        still = camera.freeze()
        seen = "".join(still.reading.rows).upper() if still.reading else ""
        return json_response({"colours": camera.calibration.names if "A" in seen and "B" in seen else None})

    return routes
