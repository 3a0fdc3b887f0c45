"""The doctor's page, which `companion doctor` also asks while the table holds the devices; and the board to print."""

import math
from collections.abc import Sequence
from typing import Literal, Protocol

from flask import Blueprint, Response, render_template, request

from companion.engine.registry import handouts
from web.bodies import json_response
from web.shelf import attachment
from web.shell import Link, add_link


class Doctor(Protocol):
    """What it finds is sent on as JSON."""

    def findings(self, phone_time: float | None = None) -> Sequence[object]: ...
    def watch_buttons(self) -> Sequence[object]: ...
    def sound_buzzer(self) -> None: ...
    def set_chip(self, chip: Literal["ssd1306", "sh1106"]) -> None: ...


def blueprint(doctor: Doctor) -> Blueprint:
    routes = Blueprint("doctor", __name__, url_prefix="/doctor")
    blurb = "Check the wiring, disk and power, or print a board."
    add_link(routes, Link("Doctor", "doctor.page", "more", blurb, order=70, players_only=True))

    @routes.get("")
    def page() -> str:
        return render_template("doctor.html")

    @routes.get("/findings")
    def findings() -> Response:
        now = request.args.get("now", math.nan, float)
        return json_response(doctor.findings(now if math.isfinite(now) else None))

    @routes.post("/buttons")
    def buttons() -> Response:
        return json_response(doctor.watch_buttons())

    @routes.post("/buzzer")
    def buzzer() -> Response:
        doctor.sound_buzzer()
        return json_response({})

    @routes.post("/chip/<any(ssd1306, sh1106):name>")
    def chip(name: Literal["ssd1306", "sh1106"]) -> Response:
        doctor.set_chip(name)
        return json_response({})

    @routes.get("/board.pdf")
    def board() -> Response:
        # OpenCV and ReportLab are slow to load, and the table should not wait for them at every start.
        from calibration.colours import parse_colours
        from calibration.printable import printable_board

        colours = parse_colours(f"{request.args.get('a', 'red')},{request.args.get('b', 'blue')}")
        pdf = printable_board(colours, handouts([colour.hex for colour in colours]))
        return attachment(pdf, "board", "pdf", "application/pdf")

    return routes
