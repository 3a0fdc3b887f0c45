"""The table on a laptop: the OLED and the ten buttons, on the page."""

import zlib
from collections.abc import Callable
from typing import Protocol

import msgspec
from flask import Blueprint, Response, render_template, request, url_for
from msgspec import Struct

from companion.engine.errors import Refused
from companion.engine.screen import Screen
from companion.engine.signals import Button
from companion.panel import Panel
from web.auth import READING
from web.bodies import json_body, json_response
from web.shell import Link, add_link, add_panel


class _Press(Struct, frozen=True):
    button: Button


class Recording(Protocol):
    """What the demo has in place of players."""

    @property
    def match_id(self) -> str | None:
        """The match that it is playing, or None once a visitor has started another."""

    def rewind(self) -> None: ...


def blueprint(
    panel: Panel,
    press: Callable[[Button], None],
    as_png: Callable[[Screen], bytes],
    recording: Recording | None = None,
) -> Blueprint:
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

    if recording:
        _add_demo(pages, recording)
    return pages


def _add_demo(pages: Blueprint, recording: Recording) -> None:
    """Adds the demo's routes. The recording cannot answer a visitor's move, so its match can only be watched."""
    add_panel(pages, "panel/demo.html")

    @pages.app_context_processor
    def hide_controls() -> dict[str, bool]:
        return {"only_watching": request.endpoint == "home.table_page" and recording.match_id is not None}

    @pages.before_app_request
    def refuse_moves() -> None:
        if request.method in READING or not recording.match_id or request.endpoint == "api.rematch":
            return
        is_move = request.blueprint == "api" and (request.view_args or {}).get("match_id") == recording.match_id
        if is_move or request.endpoint == "panel.presses":
            raise Refused("The recording is playing this match. To play, start your own from New.")

    @pages.post("/again")
    def again() -> Response:
        recording.rewind()
        return Response(status=204)
