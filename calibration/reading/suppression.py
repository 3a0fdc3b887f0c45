"""Greedy non-maximum suppression: the strongest detection is kept first, and explains away its neighbours' evidence.

So a figure that leans over the next square is not a second mini. What is left decides how sure each square is.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from calibration.reading.detections import CONVINCING, DOUBTFUL, EVEN, MAX_FALLEN_STRENGTH, Detection, Detector
from calibration.reading.rectify import MM, SQUARE_MM, Floats, Square, middle, share

STATES = ".AaBb"
"""What a square can hold: nothing, or a side's mini standing or lying."""
CLEAR_LEAD = 0.14
"""A detection this much stronger than its rival leaves no doubt between them."""
CLEAR_OF_LINE_MM = 4.0
"""A piece whose centre is this far from a line leaves no doubt about which side of it it is on."""
MAX_POSTURE_MARGIN = 0.75
"""Even with no rival in sight, about one posture in 150 is mistaken."""


class Verdict(NamedTuple):
    letter: str
    margins: Floats
    """How far the letter leads each of `STATES`, from 0 for a toss-up to 1 for beyond doubt."""
    strength: float
    """Of the detection that was kept, or 0."""


def suppress(detector: Detector, squares: Iterable[Square]) -> dict[Square, Verdict]:
    """Keeps at most one detection on each square, and gives every square its verdict."""
    undecided = {square: _Candidates(detector, square) for square in squares}
    verdicts, pieces = {}, []
    while undecided and (best := max(undecided.values(), key=lambda it: it.bound)).bound > EVEN:
        if best.may_have_fallen and best.bound <= MAX_FALLEN_STRENGTH:
            best.look_for_fallen()
            continue
        kept = best.detections[0]
        verdicts[best.square] = undecided.pop(best.square).occupied()
        pieces += [kept] * kept.letter.isalpha()
        detector.explain_away(kept)
        for other in undecided.values():
            other.give_way(kept, best.square)
    return verdicts | {square: candidates.vacant(pieces) for square, candidates in undecided.items()}


class _Candidates:
    """The detections on one square, strongest first.

    A fallen mini is slow to look for, and easily imagined among its neighbours' figures. So the search is put off until
    nothing stronger is left to keep, and until then `bound` allows for the best that it could find.
    """

    def __init__(self, detector: Detector, square: Square) -> None:
        self.square, self._detector, self.may_have_fallen = square, detector, True
        self._rank(detector.detect(square))

    def look_for_fallen(self) -> None:
        self.may_have_fallen = False
        self._rank(self.detections + self._detector.detect_fallen(self.square))

    def give_way(self, kept: Detection, square: Square) -> None:
        """Drops what may have rested on evidence that now belongs to a neighbour."""
        if max(abs(square[0] - self.square[0]), abs(square[1] - self.square[1])) == 1:
            self.may_have_fallen |= any(it.letter.islower() and it.strength > DOUBTFUL for it in self.detections)
            self._rank(it for it in self.detections if not (it.letter.islower() or _collide(it, kept)))

    def occupied(self) -> Verdict:
        """The verdict for the strongest detection. A die leaves its square empty."""
        best = self.detections[0]
        margins = np.array([share(best.strength - self._strength(state), 0, CLEAR_LEAD) for state in STATES])
        present = share(best.strength, EVEN, 2 * CONVINCING - EVEN)
        for index, state in enumerate(STATES):
            if best.letter == ".":
                limit = present
            elif state == ".":
                limit = min(present, share(-self._outside_mm(best), 0, CLEAR_OF_LINE_MM))
            else:
                limit = MAX_POSTURE_MARGIN if state == best.letter.swapcase() else best.clarity
            margins[index] = min(margins[index], limit)
        return Verdict(best.letter, margins, best.strength)

    def vacant(self, pieces: list[Detection]) -> Verdict:
        """The verdict for a square with nothing kept on it. One of the other `pieces` may be nearly on it."""
        margins = np.array([share(self._strength(state), EVEN, 2 * DOUBTFUL - EVEN) for state in STATES])
        for piece in pieces:
            index = STATES.index(piece.letter)
            margins[index] = min(margins[index], share(self._outside_mm(piece), 0, CLEAR_OF_LINE_MM))
        return Verdict(".", np.minimum(margins, self._detector.bareness(self.square)) * [0, 1, 1, 1, 1], 0)

    def _strength(self, letter: str) -> float:
        return max((it.strength for it in self.detections if it.letter == letter), default=0)

    def _outside_mm(self, detection: Detection) -> float:
        """How far a detection's centre is outside this square. It is negative for one within."""
        return float(abs(detection.centre - middle(self.square)).max()) / MM - SQUARE_MM / 2

    def _rank(self, detections: Iterable[Detection]) -> None:
        self.detections = sorted(detections, key=lambda it: -it.strength)
        self.bound = max([MAX_FALLEN_STRENGTH * self.may_have_fallen, *(it.strength for it in self.detections)])


def _collide(a: Detection, b: Detection) -> bool:
    """Two bases cannot be in one place, so they are one, seen from both sides of a line."""
    first, second = a.shapes[0], b.shapes[0]
    return bool(np.linalg.norm(first.start - second.start) < (first.width + second.width) / 4)
