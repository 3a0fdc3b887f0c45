"""Reads what is on each square of one picture: rectify, even out the light, learn the paint, detect and suppress."""

from collections.abc import Iterable
from typing import Self

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from calibration.board import Board, Frame
from calibration.colours import Colours
from calibration.reading.counters import Counters, are_counters
from calibration.reading.detections import Detection, Detector
from calibration.reading.dice import detect_die
from calibration.reading.edges import find_edges
from calibration.reading.evidence import Evidence
from calibration.reading.fallen import detect_fallen
from calibration.reading.illumination import FlatField, flatten
from calibration.reading.occlusion import find_occlusion
from calibration.reading.palette import Known, Palette, as_colour, learn_palette
from calibration.reading.parallax import leans
from calibration.reading.rectify import Floats, Mask, Square, rectify, to_pixels
from calibration.reading.rims import RimFinder, rim_tones
from calibration.reading.segmentation import novelty
from calibration.reading.standing import detect_standing
from calibration.reading.suppression import MAX_POSTURE_MARGIN, STATES, suppress

__all__ = ["MAX_LOG_ODDS", "STATES", "SURE", "Known", "Reading", "read_squares"]

SURE = 0.5
"""A square whose confidence is under this is worth asking about."""
SURE_LOG_ODDS, MAX_LOG_ODDS = 2.5, 8.0
"""What a margin of `SURE`, and one of 1, are worth: how much more often such a square is right than wrong."""
CLEAR_STRENGTH = 0.89
"""Neither a die nor a fingertip shows a rim this strong."""


class Reading(Struct, frozen=True):
    """Rows run from the top. `A` and `B` stand, `a` and `b` lie, `.` is empty."""

    rows: tuple[str, ...]
    confidence: tuple[tuple[float, ...], ...]
    """How sure it is of each square's side, or that it is empty, from 0 to 1."""
    seen: Known = (None, None)
    """Each side's bases as they look in this light; None for a side with none standing."""
    either_way: tuple[Square, ...] = ()
    """Where a mini may as well stand as lie."""
    scores: tuple[tuple[tuple[float, ...], ...], ...] = ()
    """By row and column, the log-likelihood of each of `STATES`, less the greatest. All are 0 where nothing is seen."""
    covered: tuple[Square, ...] = ()
    """The squares that something hides, such as an arm."""

    @classmethod
    def of(
        cls,
        letters: NDArray[np.str_],
        confidence: Floats,
        seen: Known,
        either_way: Iterable[Square] = (),
        scores: Floats | None = None,
        covered: Iterable[Square] = (),
    ) -> Self:
        """From arrays. With no `scores`, every state but a square's letter is as unlikely as its confidence says."""
        if scores is None:
            scores = _to_scores(confidence[..., None] * (letters[..., None] != list(STATES)))
        return cls(
            tuple(map("".join, letters)),
            tuple(map(tuple, confidence.tolist())),
            seen,
            tuple(either_way),
            tuple(tuple(map(tuple, row)) for row in scores.round(2).tolist()),
            tuple(covered),
        )

    @property
    def unsure(self) -> tuple[str, ...]:
        """The squares whose letter is only a best guess."""
        return tuple(
            f"{chr(ord('a') + column)}{len(self.rows) - row}"
            for row, confidences in enumerate(self.confidence)
            for column, confidence in enumerate(confidences)
            if confidence < SURE
        )


def read_squares(
    frame: Frame,
    board: Board,
    colours: Colours,
    empty: tuple[Frame, Board] | None = None,
    learned: Known = (None, None),
    only: Mask | None = None,
    hidden: Mask | None = None,
) -> Reading:
    """What is on each square. `empty` is the same board with nothing on it, and `learned` an earlier reading's `seen`.

    To save time, `only` may mark the squares that are wanted. `hidden` marks any that are known to be under an arm.
    The squares that are not read are given as empty, with no confidence.
    """
    image, everywhere = rectify(frame, board), np.ones((board.grid, board.grid), bool)
    hidden = ~everywhere if hidden is None else hidden
    wanted = (everywhere if only is None else only) & ~hidden
    occlusion = np.maximum(find_occlusion(image), hidden)
    flat = flatten(image, occlusion > SURE)
    novel = novelty(flat, flatten(rectify(*empty), ~everywhere)) if empty else np.ones_like(image[..., 0])
    detector = _choose_detector(flat, novel * ~to_pixels(hidden), leans(frame, board), colours, learned)
    near = cv2.dilate(wanted.astype(np.uint8), np.ones((3, 3), np.uint8))  # a neighbour's figure may lean or lie across

    letters, margins = np.full(wanted.shape, "."), np.zeros((*wanted.shape, len(STATES)))
    for square, verdict in suppress(detector, _squares((near > 0) & ~hidden)).items():
        if verdict.strength > CLEAR_STRENGTH:  # a wide piece can hide its own square's seams
            occlusion[square] = 0
        if wanted[square]:
            letters[square], margins[square] = verdict.letter, np.minimum(verdict.margins, 1 - occlusion[square])
    return _summarise(letters, margins, detector.palette, occlusion > SURE)


class _Minis(Evidence):
    """The `Detector` of minis, and of the dice that may be taken for them."""

    def detect(self, square: Square) -> list[Detection]:
        standing = detect_standing(self, square)
        if standing and standing.strength > CLEAR_STRENGTH:
            return [standing]
        return list(filter(None, [standing, detect_die(self, square)]))

    def detect_fallen(self, square: Square) -> list[Detection]:
        return list(filter(None, [detect_fallen(self, square)]))


def _choose_detector(flat: FlatField, novel: Floats, lean: Floats, colours: Colours, learned: Known) -> Detector:
    """Shape comes before colour: the rims say what kind of piece is in play, and where to learn its paint."""
    edges = find_edges(flat, novel)
    finder = RimFinder(edges)
    rims = finder.of_any_colour()
    if are_counters(flat, rims):
        return Counters(flat, finder, rims, colours, learned)
    palette = learn_palette(colours, learned, rim_tones(flat, edges, rims, lean))
    return _Minis(flat, edges, rims, lean, palette, novel)


def _summarise(letters: NDArray[np.str_], margins: Floats, palette: Palette, covered: Mask) -> Reading:
    """A square's confidence is its least margin over a state that is not the same side's."""
    own = letters[..., None] == list(STATES)
    same_side = np.strings.upper(letters)[..., None] == list(STATES.upper())
    confidence = np.where(same_side, 1, margins).min(axis=2).round(2)
    either_way = (same_side & ~own & (margins < MAX_POSTURE_MARGIN)).any(axis=2)
    paints = zip("AB", palette.paints, strict=True)
    a, b = (as_colour(paint) if side in letters[confidence >= SURE] else None for side, paint in paints)
    return Reading.of(letters, confidence, (a, b), _squares(either_way), _to_scores(margins), _squares(covered))


def _to_scores(margins: Floats) -> Floats:
    return np.asarray(np.interp(margins, (0, SURE, 1), (0, -SURE_LOG_ODDS, -MAX_LOG_ODDS)))


def _squares(mask: Mask) -> list[Square]:
    return [(row, column) for row, column in np.argwhere(mask).tolist()]
