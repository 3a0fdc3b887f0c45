"""Joins successive readings into one belief about each square. It knows the board's past, and nothing of the match."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from calibration.reading import SURE, Reading
from calibration.reading.rectify import Square
from calibration.watching.motion import Floats, Mask
from calibration.watching.texture import MIN_SHADE_TONE, Difference
from companion.engine.signals import LETTERS, MIN_SCORE, Scores, View

DOUBTFUL = 0.8 * SURE
"""The confidence of a letter that was read surely, but that something else speaks against."""
DOUBTFUL_SCORE = -1
PERSISTENCE_SCORE = 2
"""How much likelier it is, in nats, that a square holds the side that it surely held than that it has changed."""


class Belief(NamedTuple):
    """What one square holds."""

    letter: str
    confidence: float
    scores: Scores
    brightness: float
    """The square's tone when it was read."""

    @property
    def side(self) -> str:
        return self.letter.upper()

    @property
    def is_sure(self) -> bool:
        return self.confidence >= SURE

    @property
    def has_rival(self) -> bool:
        return sorted(self.scores)[-2] > MIN_SCORE

    def doubt(self, rival: str) -> "Belief":
        """The same guess, now unsure, with another letter nearly as likely."""
        scores = (
            max(score, DOUBTFUL_SCORE) if letter == rival else score
            for letter, score in zip(LETTERS, self.scores, strict=True)
        )
        return self._replace(confidence=min(self.confidence, DOUBTFUL), scores=tuple(scores))

    def favour(self, letter: str) -> "Belief":
        """The same evidence, with the past's weight on one letter's side, and that letter as the guess."""
        scores = [
            score + PERSISTENCE_SCORE * (each.upper() == letter.upper() and score > MIN_SCORE)
            for each, score in zip(LETTERS, self.scores, strict=True)
        ]
        scores[LETTERS.index(letter)] = best = max(scores)
        return self._replace(letter=letter, scores=tuple(max(score - best, MIN_SCORE) for score in scores))


class TemporalFilter:
    def __init__(self, first: Reading) -> None:
        self._shape = (len(first.rows), len(first.rows[0]))
        unlit = np.full(self._shape, -np.inf, np.float32)  # a camera's first frame is the worst that it gives
        self._beliefs = {(y, x): _believe(first, (y, x), unlit) for y, x in np.ndindex(self._shape)}
        self._before_hand = dict(self._beliefs)
        self._names = name_squares(np.ones(self._shape, bool))
        self._unconfirmed: Mask = np.zeros(self._shape, bool)
        """The squares that were last read with a hand about."""
        self.covered: Mask = np.zeros(self._shape, bool)
        """The squares on which the reader found neither board nor mini. Each keeps its last belief."""
        self.reading = first
        """The beliefs, in the form of a reading."""

    @property
    def unsure(self) -> Mask:
        return np.asarray((np.array(self.reading.confidence) < SURE) | self.covered)

    def find_brighter(self, difference: Difference) -> Mask:
        """The squares that are better lit than when they were read."""
        return np.asarray(self._measure_gain(difference) > MIN_SHADE_TONE)

    def find_stale(self, difference: Difference) -> Mask:
        """The squares that are worth a second reading, now that a hand has gone or the light has changed."""
        in_question = self._unconfirmed | (self.unsure & difference.is_relit)
        return np.asarray(in_question & (self._measure_gain(difference) > -MIN_SHADE_TONE))

    def update(self, fresh: Reading, squares: Mask, difference: Difference, shaded: Mask, hand: bool) -> None:
        """Takes in a reading of the marked squares. The `shaded` ones lie in a new light, and no hand has been near."""
        covered = np.zeros_like(squares)
        for square in fresh.covered:
            covered[square] = difference.touched[square] or self.covered[square]
        self.covered = np.where(squares, covered, self.covered)
        pairs = {
            (row, column): (self._beliefs[row, column], _believe(fresh, (row, column), difference.brightness))
            for row, column in np.argwhere(squares & ~covered).tolist()
        }
        touched = {square: pair for square, pair in pairs.items() if difference.touched[square]}
        vacated = any(old.letter != "." == new.letter for old, new in touched.values())
        for square, (old, new) in pairs.items():
            if square in fresh.either_way and old.side == new.side:
                new = new._replace(letter=old.letter)
            if square not in touched:
                belief = _weigh_second_opinion(old, new)
            elif not difference.replaced[square] and _is_darker(new, old):
                belief = old._replace(brightness=new.brightness)  # it is read again in better light
            else:
                belief = _distrust_change(old, new) if shaded[square] else _follow_change(old, new, vacated)
            self._beliefs[square] = belief.doubt(old.letter) if shaded[square] and belief.side != old.side else belief
        for square, doubted in self._doubt_half_made().items():
            # A base that has changed sides, while none of its new side has gone, is more likely a trick of the light.
            if square in touched and {touched[square][0].side, doubted.side} == {"A", "B"}:
                self._beliefs[square] = doubted
        self._unconfirmed = np.where(squares, hand & (difference.touched | self._unconfirmed), self._unconfirmed)
        letters = np.reshape([each.letter for each in self._beliefs.values()], self._shape)
        confidence = np.reshape([each.confidence for each in self._beliefs.values()], self._shape)
        scores = np.reshape([each.scores for each in self._beliefs.values()], (*self._shape, -1))
        self.reading = Reading.of(letters, confidence, fresh.seen, scores=scores)

    def report(self, seconds: float, hidden: Mask, hand: bool) -> View:
        """The view, in which each hidden square keeps its last letter."""
        if not hand:
            self._before_hand = dict(self._beliefs)
        beliefs = dict(zip(self._names, (self._beliefs | self._doubt_half_made()).values(), strict=True))
        covered = name_squares(hidden)
        unsure = tuple(name for name, belief in beliefs.items() if name in covered or not belief.is_sure)
        scores = {name: belief.scores for name, belief in beliefs.items() if belief.has_rival and name not in covered}
        return View(seconds, self.reading.rows, unsure, covered, hand, scores)

    def _doubt_half_made(self) -> dict[Square, Belief]:
        """While a hand is about, a change is sure only once both of its ends are seen.

        A mini that has only left may be in the hand and be put back, and one that has only come may be a fingertip.
        """
        now, before = self._beliefs, self._before_hand
        changed = [square for square in now if now[square].side != before[square].side]
        gains = Counter(now[square].side for square in changed)
        gains.subtract(before[square].side for square in changed)
        return {
            square: now[square].doubt(before[square].letter)
            for square in changed
            if (gains[before[square].side] < 0 if now[square].letter == "." else gains[now[square].side] > 0)
        }

    def _measure_gain(self, difference: Difference) -> Floats:
        when_read = np.reshape([each.brightness for each in self._beliefs.values()], self._shape)
        return np.asarray(difference.brightness - when_read, np.float32)


def name_squares(squares: Mask) -> tuple[str, ...]:
    """The marked squares' names, such as "c4", from the top left."""
    return tuple(f"{chr(ord('a') + column)}{len(squares) - row}" for row, column in np.argwhere(squares).tolist())


def _believe(reading: Reading, square: Square, brightness: Floats) -> Belief:
    row, column = square
    scores = tuple(max(round(score), MIN_SCORE) for score in reading.scores[row][column])
    return Belief(reading.rows[row][column], reading.confidence[row][column], scores, float(brightness[square]))


def _is_darker(belief: Belief, other: Belief) -> bool:
    return belief.brightness < other.brightness - MIN_SHADE_TONE


def _follow_change(old: Belief, new: Belief, vacated: bool) -> Belief:
    """For a square that was touched. The past may settle a doubt, but never overrules a change that is plainly seen.

    `vacated` says that some mini has left its square, so a square that is doubtfully empty may be where it went.
    """
    if new.is_sure or not old.is_sure:
        return new
    if new.side == old.side and not (vacated and new.letter == "."):
        return new.favour(new.letter)._replace(confidence=SURE)
    if new.letter.islower() and old.letter != ".":  # a fallen base shows little paint, but a mini falls where it stood
        return new.favour(old.letter.lower())._replace(confidence=SURE)
    return new


def _distrust_change(old: Belief, new: Belief) -> Belief:
    """For a square that looks different in a new light, though no hand was seen. Light turns no base's colour."""
    if _is_darker(old, new) or not old.is_sure:
        return _weigh_second_opinion(old, new)
    if new.side == old.side:
        return old
    if "." in (old.letter, new.letter) and new.is_sure:
        return new._replace(brightness=old.brightness)
    return old.doubt(new.letter) if new.is_sure else old


def _weigh_second_opinion(old: Belief, new: Belief) -> Belief:
    """For a square on which nothing has changed but the light. The better lit reading wins, and then the surer."""
    if old.side == new.side:
        best = old if old.is_sure or old.confidence >= new.confidence or _is_darker(new, old) else new
        return best._replace(brightness=max(old.brightness, new.brightness))
    if _is_darker(new, old):
        return old
    if _is_darker(old, new) and new.is_sure:
        return new.doubt(old.letter) if old.is_sure else new
    best, rival = (new, old) if new.confidence > old.confidence else (old, new)
    return (best.doubt(rival.letter) if rival.is_sure else best)._replace(brightness=new.brightness)
