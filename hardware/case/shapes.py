"""The few shapes that the parts are made of."""

from collections.abc import Iterable
from importlib.resources import files

import cv2
import numpy as np
from manifold3d import CrossSection, Manifold, OpType
from PIL import Image, ImageDraw, ImageFont

Point = tuple[float, float]
Span = tuple[float, float]

FIT = 0.3
"""The gap on each side of one thing that goes into another. Raise it if your printer's holes come out tight."""
SEGMENTS = 48
TRACING_PIXELS_PER_MM = 24
FONT = str(files("reportlab") / "fonts/VeraBd.ttf")


def box(x: Span, y: Span, z: Span) -> Manifold:
    return Manifold.cube((x[1] - x[0], y[1] - y[0], z[1] - z[0])).translate((x[0], y[0], z[0]))


def cylinder(at: Point, diameter: float, z: Span) -> Manifold:
    return prism(CrossSection.circle(diameter / 2, SEGMENTS).translate(at), z)


def prism(outline: CrossSection, z: Span) -> Manifold:
    return outline.extrude(z[1] - z[0]).translate((0, 0, z[0]))


def rectangle(middle: Point, size: Point, grown: float = 0) -> CrossSection:
    return CrossSection.square((size[0] + 2 * grown, size[1] + 2 * grown), center=True).translate(middle)


def rounded(x: Span, y: Span, radius: float) -> CrossSection:
    corners = [(a, b) for a in (x[0] + radius, x[1] - radius) for b in (y[0] + radius, y[1] - radius)]
    return CrossSection.batch_hull([CrossSection.circle(radius, SEGMENTS).translate(corner) for corner in corners])


def union(solids: Iterable[Manifold]) -> Manifold:
    return Manifold.batch_boolean(list(solids), OpType.Add)


def lettering(words: str, middle: Point, size: float) -> CrossSection:
    """Traces the outline of some words, in bold type of this size."""
    pixels = round(size * TRACING_PIXELS_PER_MM)
    paper = Image.new("1", (pixels * (len(words) + 1), 2 * pixels))
    centre = (paper.width / 2, paper.height / 2)
    ImageDraw.Draw(paper).text(centre, words, fill=1, font=ImageFont.truetype(FONT, pixels), anchor="mm")
    contours, _ = cv2.findContours(np.asarray(paper, np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    outlines = [(cv2.approxPolyDP(contour, 1, closed=True)[:, 0] - np.array(centre)) * (1, -1) for contour in contours]
    return CrossSection.even_odd(outlines).scale(1 / TRACING_PIXELS_PER_MM).translate(middle)
