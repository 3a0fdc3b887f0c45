"""Settles the detections, strongest first. Each that is upheld takes its share of the evidence away from the rest."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from calibration.reading.detections import CONVINCING, DOUBTFUL, EVEN, Detection
from calibration.reading.dice import detect_die
from calibration.reading.evidence import Evidence
from calibration.reading.fallen import STRONGEST, detect_fallen
from calibration.reading.rectify import Square, share
from calibration.reading.residual import Residual
from calibration.reading.standing import detect_counter, detect_standing

SURE = 0.5
CLOSE_CALL = 0.07
"""Detections for different sides whose strengths differ by less than this are worth asking about."""
BEYOND_DICE = 0.89
"""No die shows a rim this strong."""


class Verdict(NamedTuple):
    letter: str
    confidence: float
    either_way: bool = False
    """Whether the mini may as well stand as lie."""


def judge(evidence: Evidence, squares: Iterable[Square]) -> dict[Square, Verdict]:
    residual = Residual(evidence)
    cases = {square: _Case(evidence, residual, square) for square in squares}
    verdicts = {}
    while cases and (case := max(cases.values(), key=lambda case: case.promise)).promise > EVEN:
        if case.may_have_fallen and case.promise <= STRONGEST:
            case.look_for_fallen()
            continue
        upheld = case.detections[0]
        verdicts[case.square] = cases.pop(case.square).occupied()
        residual.account_for(upheld)
        for other in cases.values():
            other.give_way(upheld, case.square)
    return verdicts | {square: case.vacant() for square, case in cases.items()}


class _Case:
    """The detections on one square, strongest first.

    A fallen mini is slow to look for, and easily imagined among its neighbours' figures. So it is taken to be there
    until nothing stronger is left to settle, and only then looked for.
    """

    def __init__(self, evidence: Evidence, residual: Residual, square: Square) -> None:
        self.square, self._evidence, self._residual = square, evidence, residual
        self.may_have_fallen = evidence.counters is None
        if evidence.counters is not None:
            self._keep(detect_counter(evidence, square, evidence.counters[square]))
        elif (standing := detect_standing(evidence, square)) and standing.strength > BEYOND_DICE:
            self._keep(standing)
        else:
            self._keep(standing, detect_die(evidence, residual, square))

    def look_for_fallen(self) -> None:
        self.may_have_fallen = False
        self._keep(*self.detections, detect_fallen(self._evidence, self._residual, self.square))

    def give_way(self, upheld: Detection, square: Square) -> None:
        """Drops what may have rested on evidence that now belongs to another square."""
        if max(abs(square[0] - self.square[0]), abs(square[1] - self.square[1])) == 1:
            self.may_have_fallen |= any(it.letter.islower() and it.strength > DOUBTFUL for it in self.detections)
            self._keep(*(it for it in self.detections if not (it.letter.islower() or _collide(it, upheld))))

    def occupied(self) -> Verdict:
        best = self.detections[0]
        rival = max(
            (it.strength for it in self.detections if it.letter.upper() != best.letter.upper()),
            default=0,
        )
        margin = share(best.strength - rival, 0, 2 * CLOSE_CALL)
        confidence = min(share(best.strength, EVEN, 2 * CONVINCING - EVEN), margin, best.clarity)
        close = [it.letter for it in self.detections if it.strength > max(best.strength - 2 * CLOSE_CALL, EVEN)]
        return Verdict(best.letter, confidence, best.letter.isalpha() and best.letter.swapcase() in close)

    def vacant(self) -> Verdict:
        strongest = max((it.strength for it in self.detections if it.letter != "."), default=0)
        bare = self._residual.bareness(self.square) if self._evidence.counters is None else 1
        return Verdict(".", min(share(strongest, EVEN, 2 * DOUBTFUL - EVEN), bare))

    def _keep(self, *detections: Detection | None) -> None:
        self.detections = sorted(filter(None, detections), key=lambda it: -it.strength)
        self.promise = max([STRONGEST * self.may_have_fallen, *(it.strength for it in self.detections)])


def _collide(a: Detection, b: Detection) -> bool:
    """Two bases cannot be in one place, so they are one, seen from both sides of a line."""
    first, second = a.shapes[0], b.shapes[0]
    return bool(np.linalg.norm(first.start - second.start) < (first.width + second.width) / 4)
