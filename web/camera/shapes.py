"""What the camera's routes share."""

from typing import Annotated

import numpy as np
from flask import Response
from msgspec import Meta, Struct

from calibration.board import Board, Frame
from calibration.live.calibration import Calibration
from companion.games import teeny
from companion.games.words import SIDES
from companion.table import Sitting, Table

Share = Annotated[float, Meta(ge=0, le=1)]
"""Of a picture's width or height, so that the page need not know its size."""
Rows = Annotated[tuple[Annotated[str, Meta(pattern=r"\A[.ABab]{6}\Z")], ...], Meta(min_length=6, max_length=6)]


class Corners(Struct):
    corners: Annotated[list[tuple[Share, Share]], Meta(min_length=4, max_length=4)]


def as_shares(frame: Frame, board: Board | None) -> list[list[float]] | None:
    if not board:
        return None
    shares: list[list[float]] = np.clip((np.array(board.corners) + 0.5) / frame.shape[1::-1], 0, 1).round(4).tolist()
    return shares


def jpeg_response(picture: bytes) -> Response:
    return Response(picture, mimetype="image/jpeg")


def teeny_on(table: Table) -> Sitting | None:
    """The table's match, if it is of the game that is played on the board."""
    sitting = table.snapshot.sitting
    return sitting if sitting and sitting.match.game is teeny.GAME else None


def for_the_match(calibration: Calibration, table: Table) -> Calibration:
    """The calibration in the match's colours, which it learns by itself only while frames are coming."""
    if not (sitting := table.snapshot.sitting):
        return calibration
    colours = sitting.match.outline.colours
    return calibration.named((colours["A"], colours["B"]))


def sides_of(calibration: Calibration, table: Table) -> dict[str, dict[str, str]]:
    """Each side's name, its colour as the camera has it, and how the camera came by that."""
    calibration, sitting = for_the_match(calibration, table), table.snapshot.sitting
    return {
        side: {
            "name": sitting.match.outline.names[side] if sitting else name.capitalize(),
            "colour": (seen or colour).hex,
            "source": "shown" if name in calibration.shown else "learned" if seen else "named",
        }
        for side, name, colour, seen in zip(
            SIDES, calibration.names, calibration.colours, calibration.known, strict=True
        )
    }
