"""Dice on the camera's page: the table's switch, those in view, and the last throw, to be saved if it was misread."""

import threading
from collections import deque
from typing import Annotated

from flask import Blueprint, Response, url_for
from msgspec import Meta, Struct

from calibration.dice.throws import SeenThrow
from calibration.live import LiveCamera, pictures
from calibration.live.dice import dice_advice, find_dice
from companion.engine.errors import NotFound
from companion.table import Table
from web.bodies import jpeg_response, json_body, json_response

MAX_THROWS = 2
"""How many throws are kept, each with a frame. A player may still be correcting the one before the last."""


class _Switch(Struct):
    on: bool


class _Correction(Struct):
    values: list[Annotated[int, Meta(ge=1, le=6)] | None]


def blueprint(camera: LiveCamera, table: Table) -> Blueprint:
    routes = Blueprint("dice", __name__, url_prefix="/dice")
    shown: deque[SeenThrow] = deque(maxlen=MAX_THROWS)
    looking = threading.Lock()
    picture = b""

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
