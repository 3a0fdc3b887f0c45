"""Dice under the camera: the table's switch, those in view, the last throw, and a die that is tapped instead."""

import math
import threading
from collections import deque
from typing import Annotated

from flask import Blueprint, Response, url_for
from msgspec import Meta, Struct

from calibration.dice.throws import SeenThrow
from calibration.live import LiveCamera, pictures
from calibration.live.dice import dice_advice, find_dice
from companion.engine.errors import NotFound, Stale
from companion.engine.signals import BUTTONS, Press
from companion.table import Table
from web.bodies import jpeg_response, json_body, json_response

MAX_THROWS = 2
"""How many throws are kept, each with a frame. A player may still be correcting the one before the last."""
MIN_REPEAT_SECONDS = 0.5
"""The same face again within this time is a double tap, or both players tapping one die."""

Face = Annotated[int, Meta(ge=1, le=6)]


class _Switch(Struct):
    on: bool


class _Correction(Struct):
    values: list[Face | None]


class _Tap(Struct):
    match: str
    value: Face


def blueprint(camera: LiveCamera, table: Table) -> Blueprint:
    routes = Blueprint("dice", __name__, url_prefix="/dice")
    shown: deque[SeenThrow] = deque(maxlen=MAX_THROWS)
    looking, tapping = threading.Lock(), threading.Lock()
    picture, last_tap = b"", Press(-math.inf, "OK")

    def find_throw(name: int) -> SeenThrow:
        if throw := next((each for each in tuple(shown) if _name(each) == name), None):
            return throw
        raise NotFound("The table no longer has that throw.")

    @routes.get("")
    def status() -> Response:
        last = None
        if throw := camera.throws.last_throw:
            if not (shown and shown[-1] is throw):
                shown.append(throw)
            path = url_for(".throw_picture", name=_name(throw)).removesuffix(".jpg")
            last = {"path": path, "values": [die.value for die in throw.as_signal().dice]}
        return json_response({"on": table.reads_dice, "throw": last})

    @routes.post("")
    def switch() -> Response:
        table.set_reads_dice(json_body(_Switch, "The switch").on)
        return status()

    @routes.post("/taps")
    def tap() -> Response:
        """It counts as that digit's button. A tap's commands would fix what the die was for, which may not be known."""
        nonlocal last_tap
        tapped = json_body(_Tap, "The die")
        with tapping:
            live, press = table.snapshot.live, Press(table.clock(), BUTTONS[tapped.value - 1])
            if not (live and live.id == tapped.match):
                raise Stale("The camera is no longer following that match.")
            if press.button == last_tap.button and press.seconds - last_tap.seconds < MIN_REPEAT_SECONDS:
                raise Stale(f"That {tapped.value} is counted already. If you rolled another, tap it again.")
            last_tap = press
            table.on_signal(press)
        return Response(status=204)

    @routes.post("/look")
    def look() -> Response:
        nonlocal picture
        with looking:  # two phones at once would need the reader's memory twice
            still = camera.freeze()
            dice = find_dice(still)
            picture = pictures.with_dice(still.frame, dice)
        values = [die.value if die.sure else None for die in dice]
        return json_response({"values": values, "advice": list(dice_advice(still, dice))})

    @routes.get("/look.jpg")
    def look_picture() -> Response:
        return jpeg_response(picture) if picture else Response(status=204)

    @routes.get("/throws/<int:name>.jpg")
    def throw_picture(name: int) -> Response:
        return jpeg_response(find_throw(name).as_jpeg())

    @routes.post("/throws/<int:name>/case")
    def save_case(name: int) -> Response:
        values = json_body(_Correction, "The correction").values
        folder = camera.cases.add_throw(find_throw(name), camera.calibration.colours, values)
        return json_response({"case": folder.name}, 201)

    return routes


def _name(throw: SeenThrow) -> int:
    return round(throw.seconds * 1000)
