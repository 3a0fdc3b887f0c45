"""The table on a laptop: the OLED and the ten buttons, on the page."""

import zlib
from collections.abc import Callable

import msgspec
from flask import Blueprint, Response, render_template, url_for
from msgspec import Struct

from companion.engine.screen import Screen
from companion.engine.signals import Button
from companion.panel import Panel
from web.bodies import json_body, json_response
from web.shell import Link, add_link


class _Press(Struct, frozen=True):
    button: Button


def blueprint(panel: Panel, press: Callable[[Button], None], as_png: Callable[[Screen], bytes]) -> Blueprint:
    """The OLED and its buttons on the page, for players only, since the OLED may be showing the join code."""
    pages = Blueprint("panel", __name__, url_prefix="/panel")
    blurb = "The display and the ten buttons, for a mouse or a keyboard."
    add_link(pages, Link("Buttons and OLED", "panel.page", blurb=blurb, order=40, players_only=True))

    @pages.get("")
    def page() -> str:
        return render_template("panel/page.html")

    @pages.get("/screen")
    def screen() -> Response:
        shown = panel.screen
        picture = url_for("panel.oled", of=zlib.crc32(msgspec.json.encode(shown)))  # new words, so a new address
        return json_response({"headline": shown.headline, "lines": shown.lines, "picture": picture})

    @pages.get("/oled.png")
    def oled() -> Response:
        return Response(as_png(panel.screen), mimetype="image/png")

    @pages.post("/presses")
    def presses() -> Response:
        press(json_body(_Press, "The press").button)
        return screen()

    return pages
