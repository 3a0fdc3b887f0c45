"""Reads an OLED's pixels as a player or a phone would: the words, and the QR code."""

from functools import cache

import cv2
import numpy as np
from PIL import Image

from hardware.oled.drawing import BESIDE_PICTURE
from hardware.oled.lettering import BODY, HUGE, LARGE, MEDIUM, SMALL

MARGIN = 4
ALPHABET = [chr(code) for code in range(32, 127)] + list("→…×·–’ÉéëñöøŁźóЖук")


def read_screen(picture):
    """The headline, and then each row."""
    pixels = np.array(picture)
    if pixels[:, 64].all():  # the edge of a QR code
        rows = ([(BODY, [baseline]), (SMALL, [baseline])] for baseline in range(22, 64, 10))
        return _rows(pixels[:, :60], [(LARGE, [11]), (MEDIUM, [11])], *rows)
    heads = [(HUGE, [16]), (LARGE, [16]), (MEDIUM, [16])]
    layouts = [(BODY, range(29, 64, 11)), (SMALL, range(27, 64, 9))]
    either_type = ([(BODY, [baseline]), (SMALL, [baseline])] for baseline in range(29, 64, 11))
    headline, beside = _rows(pixels[:, :126], heads), pixels[:, :BESIDE_PICTURE]
    readings = _rows(pixels[:, :126], layouts), _rows(beside, *either_type), _rows(beside, layouts)
    return headline + min(readings, key=lambda rows: "".join(rows).count("\ufffd"))


def read_qr(picture):
    """As a phone's camera would meet it: enlarged, a little blurred, and in the dark bezel."""
    pixels = np.pad(np.array(picture.convert("L")), 16)
    seen = cv2.GaussianBlur(cv2.resize(pixels, None, fx=5, fy=5, interpolation=cv2.INTER_NEAREST), (0, 0), 1)
    return cv2.QRCodeDetectorAruco().detectAndDecode(seen)[0]


def _rows(pixels, *parts):
    pixels, rows = np.pad(pixels, ((MARGIN, MARGIN), (0, 0))), []
    for layouts in parts:
        readings = [[_row(pixels, type_, baseline) for baseline in baselines] for type_, baselines in layouts]
        rows += min(readings, key=lambda reading: "".join(reading).count("\ufffd"))
    return [row for row in rows if row]


def _row(pixels, type_, baseline):
    top = MARGIN + baseline - type_.ascent
    band = pixels[top : top + type_.height]
    cells = (band[:, x : x + type_.width] for x in range(0, band.shape[1] - type_.width + 1, type_.width))
    return "".join(_letters(type_).get(cell.tobytes(), "\ufffd") for cell in cells).rstrip()


@cache
def _letters(type_):
    letters = {}
    for letter in reversed(ALPHABET):
        cell = Image.new("1", (type_.width, type_.height))
        type_.write(cell, 0, type_.ascent, letter)
        letters[np.array(cell).tobytes()] = letter
    return letters
