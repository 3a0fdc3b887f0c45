"""Joins successive readings into one belief about each square. It knows the board's past, and nothing of the match."""

import numpy as np
from msgspec import structs

from calibration.board import Mask, name_squares
from calibration.reading import SURE, Reading
from companion.engine.signals import LETTERS, LOOK_SCALE, MIN_SCORE, View

UNTOUCHED_NATS, TOUCHED_NATS = 5.0, 1.0
"""How much likelier a square is to hold what it surely held than anything else: if nothing came near it, and if not."""


def revise(old: Reading, fresh: Reading, unread: Mask, touched: Mask) -> Reading:
    """The belief after a new reading. The past settles a doubt, but never overrules a change that is plainly seen.

    A doubtful past only keeps a guess from wavering, or the same doubt read three times would add up to a certainty.
    """
    memory = np.where(touched, TOUCHED_NATS, UNTOUCHED_NATS) * (old.confidence >= SURE)
    priors = np.maximum(old.scores, -memory[..., None])
    # A fallen mini's base is hard to see, but one that falls where a mini stood is that mini.
    stood_a, stood_b = ((old.letters == letter) & (memory > 0) & (not fresh.alike) for letter in "AB")
    priors[stood_a, LETTERS.index("b")] -= UNTOUCHED_NATS + TOUCHED_NATS
    priors[stood_b, LETTERS.index("a")] -= UNTOUCHED_NATS + TOUCHED_NATS
    wavers = (memory == 0) & ~touched & (fresh.letters != old.letters)
    priors[wavers] = TOUCHED_NATS * (old.letters[wavers, None] == list(LETTERS))
    odds = fresh.chances * np.exp(priors)
    chances = np.where(unread[..., None], old.chances, odds / odds.sum(axis=2, keepdims=True))
    revised = structs.replace(fresh, chances=chances)
    # A second look at a mini that has not been touched is no new evidence of which it is.
    same = unread | (~touched & (revised.letters == old.letters))
    return structs.replace(revised, looks=np.where(same[..., None], old.looks, fresh.looks))


def doubt_half_moves(now: Reading, before_hand: Reading) -> Reading:
    """While a hand is about, a change is sure only once both of its ends are seen.

    A mini that has only left may be in the hand and be put back, and one that has only come may be a fingertip.
    """
    if now is before_hand:
        return now
    sides, before = np.strings.upper(now.letters), np.strings.upper(before_hand.letters)
    doubted = np.zeros(sides.shape, bool)
    for side in "AB":
        come, gone = (sides == side) & (before != side), (before == side) & (sides == ".")
        gain = np.count_nonzero(sides == side) - np.count_nonzero(before == side)
        doubted |= come & (gain > 0) | gone & (gain < 0)
    return structs.replace(
        now, chances=np.where(doubted[..., None], (3 * now.chances + before_hand.chances) / 4, now.chances)
    )


def as_view(seconds: float, reading: Reading, hidden: Mask, hand: bool) -> View:
    """Each hidden square keeps its last letter, and gives no evidence."""
    scores = np.maximum(reading.scores.round(), MIN_SCORE).astype(int)
    rivalled, occupied = ~hidden & ((scores > MIN_SCORE).sum(axis=2) > 1), ~hidden & (reading.letters != ".")
    looks = np.rint(LOOK_SCALE * reading.looks[occupied]).astype(int)
    return View(
        seconds,
        reading.rows,
        name_squares(hidden | (reading.confidence < SURE)),
        name_squares(hidden),
        hand,
        dict(zip(name_squares(rivalled), map(tuple, scores[rivalled].tolist()), strict=True)),
        dict(zip(name_squares(occupied), map(tuple, looks.tolist()), strict=True)),
        reading.alike,
    )
