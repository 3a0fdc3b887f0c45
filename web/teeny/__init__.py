"""Teeny on the phone: its set-up and its match page."""

import msgspec
from flask import Blueprint, Response, render_template

from companion.games.teeny import GAME
from companion.games.teeny.presets import PRESETS
from companion.games.teeny.setup import ATTACKS, MOST_MINIS, SPEEDS, Setup
from companion.record import FORMAT
from companion.review.balance import estimate
from web.bodies import json_body, json_response
from web.shell import GamePages, add_game


def blueprint() -> Blueprint:
    teeny = Blueprint("teeny", __name__)
    add_game(teeny, GamePages(GAME, "A handful of minis a side, on a 6×6 board.", "teeny.setup"))

    @teeny.app_template_global()
    def teeny_limits() -> dict[str, object]:
        return {"attacks": list(ATTACKS), "speeds": list(SPEEDS), "minis": MOST_MINIS}

    @teeny.get("/new/teeny")
    def setup() -> str:
        return render_template("teeny/setup.html", presets=msgspec.to_builtins(PRESETS), format=FORMAT)

    @teeny.post("/api/teeny/balance")
    def balance() -> Response:
        return json_response(estimate(json_body(Setup, "The setup")))

    return teeny
