"""Everything that can be measured in one frame before anything is decided."""

import numpy as np

from calibration.board import Board, Frame
from calibration.colours import Colours
from calibration.reading.counters import are_counters, counter_tones
from calibration.reading.edges import find_edges
from calibration.reading.empty import novelty
from calibration.reading.palette import Known, learn_palette
from calibration.reading.parallax import leans
from calibration.reading.rectify import rectify
from calibration.reading.rims import RimFinder, rim_tones
from calibration.reading.segmentation import Segmentation


class Evidence:
    """Each step rests on those before it. Shape comes before colour, since the rims say where to learn the paint."""

    def __init__(
        self, frame: Frame, board: Board, colours: Colours, empty: tuple[Frame, Board] | None, learned: Known
    ) -> None:
        self.rectified = rectify(frame, board)
        self.leans = leans(frame, board)
        self.novel = novelty(self.rectified, rectify(*empty)) if empty else np.ones_like(self.rectified.ceiling)
        self.edges = find_edges(self.rectified, self.novel)
        finder = RimFinder(self.edges)
        self.rims = finder.of_any_colour()
        self.counters = counter_tones(self.rectified, self.rims) if are_counters(self.rectified, self.rims) else None
        """Each square's tone, if the pieces are plain discs."""
        if self.counters is None:
            bases = rim_tones(self.rectified, self.edges, self.rims, self.leans)
        else:
            bases = self.counters[self.rims.clear]
        self.palette = learn_palette(colours, learned, bases)
        self.segmentation = Segmentation(self.rectified, self.palette)
        self.painted_rims = [finder.of_colour(like, self.rims.radius) for like in self.segmentation.likes]
