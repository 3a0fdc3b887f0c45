"""Pieces as they are drawn: round for side A and square for B, in the side's colour, with a face if they have one."""

import io
import re
from collections.abc import Mapping
from contextlib import suppress

from PIL import Image, ImageOps

from companion.engine.fonts import drawable
from companion.engine.values import SIDES, USUAL_COLOURS, Side
from companion.report.images.canvas import BLOOD, CARD, INK, LINE, Canvas, Point, around, rounded_mask
from companion.report.reporter import Piece

COLOURS = {
    "red": "#b9352f", "blue": "#2b55a8", "green": "#26773f", "yellow": "#f0cb3a", "white": "#f7f5ef",
    "black": "#242424", "orange": "#ee8a2b", "purple": "#7440a3", "pink": "#f09bbd", "brown": "#74492a",
}  # fmt: skip
"""The colours that have names, as the page paints them."""
FACE_PIXELS = 96


class PiecePainter:
    def __init__(self, colours: Mapping[Side, str], portraits: Mapping[str, bytes]) -> None:
        self.colours = {side: _hex(colours[side], usual) for side, usual in zip(SIDES, USUAL_COLOURS, strict=True)}
        self._faces: dict[str, Image.Image] = {}
        for piece, jpeg in portraits.items():
            with suppress(OSError), Image.open(io.BytesIO(jpeg)) as face:  # a damaged one is drawn as initials
                self._faces[piece] = ImageOps.fit(face.convert("RGB"), (FACE_PIXELS, FACE_PIXELS))

    def mark(self, canvas: Canvas, side: Side, centre: Point, half: int) -> None:
        """A side's shape, outlined so that a white one shows."""
        centre = round(centre[0]), round(centre[1])
        canvas.box(around(centre, half), INK, _radius(side, half))
        canvas.box(around(centre, half - 1), self.colours[side], _radius(side, half - 1))

    def draw(self, canvas: Canvas, piece: Piece, centre: Point, half: int) -> None:
        centre, inner = (round(centre[0]), round(centre[1])), half - max(2, half // 7)
        is_out, radius = piece.condition == "out", _radius(piece.side, inner)
        self.mark(canvas, piece.side, centre, half)
        if face := self._faces.get(piece.id):
            face = (ImageOps.grayscale(face) if is_out else face).resize((2 * inner, 2 * inner))
            canvas.image.paste(face, (centre[0] - inner, centre[1] - inner), rounded_mask(*face.size, radius))
        elif is_out:
            canvas.box(around(centre, inner), LINE, radius)
        else:
            ink = _ink_on(self.colours[piece.side])
            canvas.text(centre, _initials(piece.name), round(0.75 * half), 1.9 * half, ink, bold=True, anchor="mm")
        if is_out:
            _cross(canvas, centre, 0.5 * half)


def _cross(canvas: Canvas, centre: Point, half: float) -> None:
    left, top, right, bottom = around(centre, half)
    for colour, width in ((CARD, half / 3 + 2), (BLOOD, half / 3)):
        canvas.line([(left, top), (right, bottom)], colour, width)
        canvas.line([(left, bottom), (right, top)], colour, width)


def _radius(side: Side, half: float) -> float:
    return half if side == "A" else 0.35 * half


def _initials(name: str) -> str:
    words = re.findall(r"[^\W_]+", drawable(name))
    return "".join(word[0] for word in words[:1] + words[1:][-1:]).upper()


def _hex(colour: str, usual: str) -> str:
    colour = COLOURS.get(colour.lower(), colour)
    return colour if re.fullmatch("#[0-9a-fA-F]{6}", colour) else COLOURS[usual]


def _ink_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 140 else CARD
