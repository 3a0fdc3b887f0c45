"""Reads an OLED's pixels as a player or a phone would: the words, and the QR code."""

import re
from functools import cache, lru_cache
from itertools import product

import cv2
import numpy as np
from PIL import Image

from companion.engine.screen import DIE_FACES
from hardware.oled import drawing
from hardware.oled.lettering import BODY, HEADLINES, SMALL, VERDICTS

UNREAD = "\ufffd"
ALPHABET = [chr(code) for code in range(33, 127)] + list("→…×·–−’ÉéëñöøŁźóЖук山田太郎花子" + DIE_FACES)
MARGIN = 60


def read_screen(picture):
    """Each row from the top. A menu's chosen item gets its arrow back."""
    return [text for text, _ in read_rows(picture)]


def read_rows(picture):
    """Each row's text, with the type that it is set in."""
    pixels = np.array(picture.convert("L")) > 0
    if pixels[:, 64].all():  # the edge of a QR code
        beside = pixels[:, : drawing.BESIDE_QR]
        return _rows(beside, SMALL, drawing.QR_BASELINES)
    for style in VERDICTS:
        word = _rows(pixels[:40], style, [18 + style.size * 3 // 8])
        if word and word[0][0].replace(" ", "").isalpha() and len(word[0][0]) > 2:
            under = pixels.copy()
            under[:41] = False
            die = np.flatnonzero(under[41])  # only a die reaches so high
            under[:, : die[-1] + 5 if len(die) else 0] = False
            return word + _rows(under, BODY, [59])
    heads = product(HEADLINES, (drawing.PLAY_HEADLINE, drawing.CARD_HEADLINE))
    headline = _best([_rows(pixels, style, [baseline]) for style, baseline in heads])
    body = pixels.copy()
    body[:16] = False
    layouts = [(body[:57], BODY, drawing.PLAY_BASELINES), *((body, *each) for each in drawing.CARD_BASELINES.items())]
    layouts.append((body[:57, : drawing.BESIDE_PICTURE], BODY, drawing.PLAY_BASELINES))
    return headline + _best([_rows(*layout) for layout in layouts])


def read_qr(picture):
    """As a phone's camera would meet it: enlarged, a little blurred, and in the dark bezel."""
    pixels = np.pad(np.array(picture.convert("L")), 16)
    seen = cv2.GaussianBlur(cv2.resize(pixels, None, fx=5, fy=5, interpolation=cv2.INTER_NEAREST), (0, 0), 1)
    return cv2.QRCodeDetectorAruco().detectAndDecode(seen)[0]


def _best(readings):
    def score(reading):
        text = "".join(text for text, _ in reading)
        return sum(map(str.isalnum, text)) - 2 * text.count(UNREAD)

    return max(readings, key=score)


def _rows(pixels, style, baselines):
    """Reads the band of each baseline that no neighbouring row reaches into."""
    pixels, rows = np.pad(pixels, ((MARGIN, MARGIN), (0, 0))), []
    above, below = round(style.size * 0.72), 0 if style in VERDICTS else 2
    for baseline in baselines:
        band = pixels[MARGIN + baseline - above : MARGIN + baseline + below]
        is_chosen = band[:, 0].all() and band[:, -1].all() and band.mean() > 0.5
        if text := _spell((~band if is_chosen else band).T.tobytes(), style, above, below):
            rows.append((f"→ {text}" if is_chosen else text, style))
    return rows


@lru_cache(4096)  # most rows are read many times, as a test waits for a screen or the headline stays
def _spell(band, style, above, below):
    """Reads a band of pixels, which are given column by column."""
    height, letters = above + below, _letters(style, above, below)
    columns = [band[start : start + height] for start in range(0, len(band), height)]
    text, left, gap = "", 0, 0
    while left < len(columns):
        found = next((each for each in letters.get(columns[left], ()) if _stands_at(columns, left, each[1])), None)
        if not (found or any(columns[left])):
            left, gap = left + 1, gap + 1
            continue
        if left == len(columns) - 1 and gap > 1:  # the scroll bar
            break
        letter, shape = found or (UNREAD, [None])
        text += " " * (gap > style.size // 5) + letter
        left, gap = left + len(shape), 0
    return re.sub(r"(?<=[A-Z])l(?=[A-Z])|\bl(?=vy|s\b|ts?\b|f\b|n\b|[A-Z])", "I", text.strip())


def _stands_at(columns, left, shape):
    return columns[left : left + len(shape)] == shape and not any(b"".join(columns[left + len(shape) :][:1]))


@cache
def _letters(style, above, below):
    """Each letter's columns, by the first of them, the widest first. An I that looks like an l is read as one."""
    letters = {}
    for letter in sorted(ALPHABET, key=lambda letter: (-style.width(letter), letter != "l")):
        cell = Image.new("1", (style.width(letter), above + below))
        style.write(cell, 0, above, letter)
        if (pixels := np.array(cell.convert("L")) > 0).any():
            shape = [column.tobytes() for column in pixels.T]
            letters.setdefault(shape[0], []).append((letter, shape))
    return letters
