"""Names the colours of the two sides' bases, from minis that stand on the board before a match.

A figure hides most of its base, so the network is poor at saying a colour outright. It is good at choosing between two,
so it is asked about every pair.
"""

from itertools import combinations

import numpy as np

from calibration.board import Board, Floats, Frame, Mask
from calibration.colours import NAMED
from calibration.reading.network import examine

PRIORS = {
    **dict.fromkeys(("red", "blue", "green", "yellow", "white", "black"), 1.0),
    **dict.fromkeys(("orange", "purple", "pink", "brown"), 0.0),
}
"""In nats. Under a warm lamp yellow looks orange, but yellow bases are the commoner."""
MIN_GAP_NATS = 6.5
"""Bases that their two names part by less than this are alike."""


def name_bases(frame: Frame, board: Board, minis: Mask) -> list[str]:
    """The two colours, with the one nearer rank 1 first; only one if they are alike; none with fewer than two minis."""
    if minis.sum() < 2:
        return []
    names, log_odds = list(PRIORS), _compare_names(frame, board, minis)
    scores = log_odds.sum(axis=2) / (len(names) - 1) + list(PRIORS.values())
    a, b = max(combinations(range(len(names)), 2), key=lambda pair: scores[:, pair].max(axis=1).sum())
    is_a, rows = scores[:, a] > scores[:, b], np.nonzero(minis)[0]
    if len(set(is_a)) == 1 or log_odds[is_a, a, b].mean() - log_odds[~is_a, a, b].mean() < MIN_GAP_NATS:
        return [names[scores.sum(axis=0).argmax()]]
    return [names[a], names[b]] if rows[is_a].mean() >= rows[~is_a].mean() else [names[b], names[a]]


def _compare_names(frame: Frame, board: Board, minis: Mask) -> Floats:
    """For each mini and each two names, the log-odds that its base has the first rather than the second."""
    paints = [NAMED[name] for name in PRIORS]
    log_odds = np.zeros((minis.sum(), len(paints), len(paints)))
    for a, b in combinations(range(len(paints)), 2):
        chance = examine(frame, board, (paints[a], paints[b])).of_a[minis].clip(1e-6, 1 - 1e-6)
        log_odds[:, a, b] = np.log(chance / (1 - chance))
    return np.asarray(log_odds - log_odds.swapaxes(1, 2))
